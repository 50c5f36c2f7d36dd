import { onFirstUse } from "../async/lazy.ts";
import { usesSessionAgent } from "../goal/modes.ts";
import { type NextStep, nextStep } from "../goal/next-step.ts";
import type { GoalState } from "../goal/state.ts";
import type { Reason } from "../protocol/types.ts";
import type { Services } from "./context.ts";
import { takeBaselineStartingWorker } from "./early-start.ts";
import { mainAttempt } from "./runs/attempts.ts";
import { startTicker } from "./runs/ticker.ts";
import { type HostLimit, type StepResult, settled } from "./settle.ts";
import { Step } from "./step.ts";
import { attempt, sleep, verifyAndDecide } from "./steps.ts";
import { setUp, takeBaseline } from "./verification/baseline.ts";
import type { WorkHistory } from "./work-history.ts";

const loadScheduler = onFirstUse(() => import("./tasks/scheduler.ts"));

async function workTasks(step: Step, hostLimit: HostLimit): StepResult {
  return (await loadScheduler()).workTasks(step, hostLimit);
}

/** attempt → verify → decide, for as long as one goal stays active. `nextStep` says which comes next. */
export class Loop {
  /** The reason to stop, or undefined if the loop was halted. Never rejects. */
  readonly ended: Promise<Reason | undefined>;
  readonly #services: Services;
  readonly #history: WorkHistory;
  readonly #turnsBefore: number;
  #step: Step;
  #result: StepResult = Promise.resolve(undefined);
  #isOver = false;

  constructor(services: Services, history: WorkHistory, goal: GoalState) {
    this.#services = services;
    this.#history = history;
    this.#turnsBefore = goal.turns;
    this.#step = new Step(services, history, goal, "queue");
    this.ended = this.#run();
  }

  /** Whether the main agent's run is an attempt. */
  get hasMainAgent(): boolean {
    return this.#isAttempting && usesSessionAgent(this.#step.goal.spec);
  }

  get #isAttempting(): boolean {
    return this.#step.kind === "attempt" && !this.#isOver;
  }

  /** Ends whatever is in flight. */
  async halt(): Promise<void> {
    this.#isOver = true;
    this.#step.abort();
    await this.ended;
  }

  /** The spec changed. */
  reconsider(): void {
    this.#step.reconsider();
  }

  /** Makes the main agent's current run the next attempt, if one may begin. */
  takeOver(): boolean {
    const { goal } = this.#step;
    const mayAttempt = this.#plan({ ...goal, verificationPending: false }).kind !== "stop";
    if (this.#isOver || this.#isAttempting || !usesSessionAgent(goal.spec) || !mayAttempt) return false;
    this.#step.abort();
    this.#begin("attempt", (step) => attempt(step, () => mainAttempt(step, true)));
    return true;
  }

  async #run(): Promise<Reason | undefined> {
    const stopTicker = startTicker(() => this.#step);
    let reason: Reason | undefined;
    while (!reason && !this.#isOver) {
      reason = await this.#advance();
    }
    this.#isOver = true;
    stopTicker();
    return reason;
  }

  async #advance(): StepResult {
    const { goal } = this.#step;
    const next = this.#plan(goal);
    if (next.kind === "stop") return next.reason;
    if (next.kind === "sleep") this.#begin("sleep", (step) => sleep(step, next.until));
    else if (next.kind === "setUp") this.#begin("setUp", setUp);
    else if (next.kind === "baseline")
      this.#begin("baseline", goal.spec.mode === "worker" ? takeBaselineStartingWorker : takeBaseline);
    else if (next.kind === "tasks") this.#begin("tasks", (step) => workTasks(step, (now) => this.#hostLimit(now)));
    else if (next.kind === "verify") this.#begin("verify", verifyAndDecide);
    else if (usesSessionAgent(goal.spec)) this.#begin("queue", (step) => this.#attemptWhenFree(step));
    else this.#begin("attempt", attempt);
    return this.#lastResult();
  }

  #plan(goal: GoalState): NextStep {
    return nextStep(goal, Date.now(), this.#hostLimit(goal));
  }

  #hostLimit(goal: GoalState): Reason | undefined {
    const cap = this.#services.ports.turnCap();
    if (goal.turns - this.#turnsBefore < cap) return undefined;
    const message = `This headless run used its ${cap} turns. Resume it, or raise --goal-max-turns.`;
    return { code: "turn_limit", message };
  }

  async #attemptWhenFree(step: Step): Promise<undefined> {
    await step.mainAgentIdle();
    // The user's own run may have spent the budget meanwhile.
    if (!step.signal.aborted && this.#plan(step.goal).kind === "attempt") this.#begin("attempt", attempt);
  }

  /** Starts a step at once. */
  #begin(kind: Step["kind"], action: (step: Step) => StepResult): void {
    const step = new Step(this.#services, this.#history, this.#step.goal, kind);
    this.#step = step;
    this.#result = settled(step, action(step), (goal) => this.#hostLimit(goal));
  }

  /** Waits for the step that runs, and for any that takes over from it. */
  async #lastResult(): StepResult {
    const step = this.#step;
    const reason = await this.#result;
    if (this.#step !== step) return this.#lastResult();
    return step.signal.aborted ? undefined : reason;
  }
}
