import type { GoalEvent } from "../goal/events.ts";
import type { NextStep } from "../goal/next-step.ts";
import { deadlineOf } from "../goal/rules.ts";
import type { GoalState } from "../goal/state.ts";
import type { Criterion, Finding, Running } from "../protocol/types.ts";
import { type ControllerContext, type Services, workspaceOf } from "./context.ts";
import type { Ledger } from "./ledger.ts";
import type { Ports } from "./ports/index.ts";
import type { WorkHistory } from "./work-history.ts";
import type { WorkerRegistry } from "./worker-registry.ts";

/** The best that a run's successful calls were: new to the goal, made before, or none at all. */
export type Effort = "new" | "repeated" | "none";

/** What a step knows of an agent's run in it. */
export interface StepRun {
  readonly isGoing: boolean;
  readonly currentTool: string | null;
  readonly running: Running | undefined;
  readonly workerId: string | undefined;
  readonly effort: Effort;
  checkClock(now: number): void;
}

/** One pass of the loop: an attempt, a verification or a wait. Once aborted it can decide nothing more. */
export class Step implements ControllerContext {
  readonly ports: Ports;
  readonly ledger: Ledger;
  readonly workers: WorkerRegistry;
  readonly history: WorkHistory;
  /** `queue` is the wait for the main agent to be free for an attempt. */
  readonly kind: NextStep["kind"] | "queue";
  readonly startedAt = Date.now();
  readonly runs: StepRun[] = [];
  /** The steps that the scheduler's tasks are taking now. */
  readonly children = new Set<Step>();
  /** The goal as it was when the step began. */
  readonly initial: GoalState;
  readonly #abort = new AbortController();
  #runningCheck: Running | undefined;

  constructor({ ports, ledger, workers }: Services, history: WorkHistory, goal: GoalState, kind: Step["kind"]) {
    this.ports = ports;
    this.ledger = ledger;
    this.workers = workers;
    this.history = history;
    this.initial = goal;
    this.kind = kind;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get goal(): GoalState {
    return this.#isCurrent() ? (this.ledger.goal ?? this.initial) : this.initial;
  }

  get cwd(): string {
    return workspaceOf(this, this.goal).cwd;
  }

  get goingRuns(): StepRun[] {
    return [...this.runs.filter(({ isGoing }) => isGoing), ...[...this.children].flatMap((child) => child.goingRuns)];
  }

  /** The shell command of the controller's own that runs now: a check, or a worktree's set-up. */
  get runningCheck(): Running | undefined {
    return this.#runningCheck ?? [...this.children].find((child) => child.runningCheck)?.runningCheck;
  }

  set runningCheck(running: Running | undefined) {
    this.#runningCheck = running;
  }

  abort(): void {
    this.#abort.abort();
    for (const child of this.children) child.abort();
  }

  /** The spec changed: a verdict being formed is void, and a wait looks at the deadline again. */
  reconsider(): void {
    if (this.kind === "tasks") for (const child of this.children) child.reconsider();
    else if (this.kind !== "attempt" && this.kind !== "setUp") this.abort();
  }

  /** Every run of shell commands goes through here, so that tasks can take turns. */
  runInTurn(checks: Criterion[], run: (checks: Criterion[]) => Promise<Finding[]>): Promise<Finding[]> {
    return run(checks);
  }

  /** A command or an environment value, as it must read in this step's folder. */
  localized(text: string): string {
    return text;
  }

  /** Waits until the main agent is free, or the deadline has come. */
  mainAgentIdle(): Promise<void> {
    return this.ports.main.idle(this.signal, deadlineOf(this.goal) - Date.now());
  }

  /** Throws, and changes nothing, if the step was aborted or the events cannot be stored. */
  decide(...events: GoalEvent[]): void {
    this.signal.throwIfAborted();
    this.ledger.commit(events);
  }

  /** For what has happened whether or not the step goes on. */
  record(...events: GoalEvent[]): void {
    if (this.#isCurrent()) this.ledger.record(events);
  }

  #isCurrent(): boolean {
    return this.ledger.goal?.key === this.initial.key;
  }
}
