import type { Fault } from "../goal/faults.ts";
import { deadlineOf } from "../goal/rules.ts";
import type { GoalState } from "../goal/state.ts";
import type { Reason } from "../protocol/types.ts";
import type { Ledger } from "./ledger.ts";
import type { Ports } from "./ports/index.ts";
import type { Supervision } from "./runs/run.ts";
import type { WorkHistory } from "./work-history.ts";
import type { WorkerRegistry } from "./worker-registry.ts";

/** What all parts of one session's controller share. */
export interface ControllerContext {
  ports: Ports;
  ledger: Ledger;
  workers: WorkerRegistry;
}

export function workspaceOf(goal: GoalState, ports: Ports): string {
  return goal.workspace?.path ?? ports.cwd;
}

/** One pass of the loop: an attempt, a verification or a wait. Once aborted it can decide nothing more. */
export class Step implements ControllerContext {
  readonly ports: Ports;
  readonly ledger: Ledger;
  readonly workers: WorkerRegistry;
  readonly history: WorkHistory;
  /** The runs that are going. */
  readonly runs = new Set<Supervision>();
  readonly #abort = new AbortController();
  readonly #first: GoalState;

  constructor({ ports, ledger, workers }: ControllerContext, history: WorkHistory, goal: GoalState) {
    this.ports = ports;
    this.ledger = ledger;
    this.workers = workers;
    this.history = history;
    this.#first = goal;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get goal(): GoalState {
    return this.#isCurrent() ? (this.ledger.goal ?? this.#first) : this.#first;
  }

  get cwd(): string {
    return workspaceOf(this.goal, this.ports);
  }

  abort(): void {
    this.#abort.abort();
    for (const run of this.runs) run.cancel();
  }

  /** Waits until the main agent is free, or the deadline has come. */
  mainAgentIdle(): Promise<void> {
    return this.ports.main.idle(this.signal, deadlineOf(this.goal) - Date.now());
  }

  decide(change: (goal: GoalState) => GoalState): void {
    this.signal.throwIfAborted();
    this.ledger.commit(change(this.goal));
  }

  /** For what has happened whether or not the step goes on. */
  record(change: (goal: GoalState) => GoalState): void {
    if (this.#isCurrent()) this.ledger.record(change(this.goal));
  }

  #isCurrent(): boolean {
    return this.ledger.goal?.key === this.#first.key;
  }
}

export type Interruption =
  /** The goal must stop. */
  | { kind: "stop"; reason: Reason }
  /** A limit refused a request. */
  | { kind: "limit"; reason: Reason }
  | { kind: "waiting"; seconds: number; note: string | null }
  | ({ kind: "fault" } & Fault)
  /** A worker crashed or stalled. */
  | { kind: "failed"; error: string }
  /** The stages changed, so the next step is another. */
  | { kind: "replanned" }
  /** The main agent stalled. */
  | { kind: "stalled" };

/** Thrown from anywhere in a step that cannot go on. The loop decides what follows. */
export class StepInterrupted extends Error {
  override readonly cause: Interruption;

  constructor(cause: Interruption) {
    super(cause.kind);
    this.cause = cause;
  }

  static stop(code: Reason["code"], message: string): StepInterrupted {
    return new StepInterrupted({ kind: "stop", reason: { code, message } });
  }
}
