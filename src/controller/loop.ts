import { afterFault, RETRY_DELAYS_SEC } from "../goal/faults.ts";
import { because, firstReason } from "../goal/reasons.ts";
import {
  attemptBarrier,
  deadlineOf,
  hasUnreadSteer,
  owesSteer,
  requestBarrier,
  spentBudget,
  workerFailureReason,
} from "../goal/rules.ts";
import { activeStage, stageEnded } from "../goal/stages.ts";
import type { GoalState } from "../goal/state.ts";
import { attemptBegun, busy, counted, isAsleep, judged, waiting, woken } from "../goal/transitions.ts";
import { isGoalError, messageOf } from "../protocol/errors.ts";
import type { Reason } from "../protocol/types.ts";
import { courseOf, stagedMode } from "./modes/index.ts";
import type { StagedMode, StageStrategy } from "./modes/mode.ts";
import { mainAttempt } from "./runs/attempts.ts";
import { startTicker } from "./runs/ticker.ts";
import { type ControllerContext, type Interruption, Step, StepInterrupted } from "./step.ts";
import { waitForSubagents } from "./verification/subagent-wait.ts";
import type { WorkHistory } from "./work-history.ts";

/** attempt → verify → decide, for as long as one goal stays active. What comes next follows from the stored state. */
export class Loop {
  /** The reason to stop, or undefined if the loop was halted. Never rejects. */
  readonly ended: Promise<Reason | undefined>;
  /** The main agent's current run began while this loop ran, so it may become an attempt. */
  mayTakeOver = false;
  readonly #context: ControllerContext;
  readonly #history: WorkHistory;
  readonly #turnsBefore: number;
  #step: Step;
  #staged: StagedMode | undefined;
  #isAttempting = false;
  #takenOver: Promise<Reason | undefined> | undefined;
  #isOver = false;

  constructor(context: ControllerContext, history: WorkHistory, goal: GoalState) {
    this.#context = context;
    this.#history = history;
    this.#turnsBefore = goal.turns;
    this.#step = new Step(context, history, goal);
    this.ended = this.#run();
  }

  /** Whether the main agent's run is an attempt. */
  get hasMainAgent(): boolean {
    return this.#isAttempting && this.#step.goal.spec.mode === "solo";
  }

  /** Ends whatever is in flight. */
  async halt(): Promise<void> {
    this.#isOver = true;
    this.#step.abort();
    await this.ended;
  }

  /** The spec changed: a verdict being formed is void, and a wait looks at the deadline again. */
  reconsider(): void {
    if (!this.#isAttempting) this.#step.abort();
  }

  /** Makes the main agent's current run the next attempt, if one may begin. */
  takeOver(): boolean {
    const { goal } = this.#step;
    if (this.#isOver || this.#isAttempting || goal.spec.mode !== "solo" || this.#barrier(goal)) return false;
    this.#step.abort();
    const step = this.#nextStep();
    this.#takenOver = this.#guarded(step, () => this.#attempt(step, () => mainAttempt(step, true)));
    return true;
  }

  async #run(): Promise<Reason | undefined> {
    const stopTicker = startTicker(() => this.#step);
    let reason: Reason | undefined;
    while (!reason && (this.#takenOver || !this.#isOver)) {
      const takenOver = this.#takenOver;
      this.#takenOver = undefined;
      const step = takenOver ? this.#step : this.#nextStep();
      reason = await (takenOver ?? this.#guarded(step, () => this.#advance(step)));
      if (step.signal.aborted) reason = undefined;
    }
    this.#isOver = true;
    stopTicker();
    return reason;
  }

  #nextStep(): Step {
    this.#step = new Step(this.#context, this.#history, this.#step.goal);
    return this.#step;
  }

  async #advance(step: Step): Promise<Reason | undefined> {
    this.#staged ??= await stagedMode(step.goal);
    const barrier = step.goal.owed ? undefined : this.#barrier(step.goal);
    if (barrier) return barrier;
    if (isAsleep(step.goal)) return this.#sleep(step);
    const course = courseOf(step.goal, this.#staged);
    if (step.goal.owed) return this.#verify(step, course);
    if (step.goal.spec.mode === "solo") await step.mainAgentIdle();
    return this.#barrier(step.goal) ?? this.#attempt(step, () => course.attempt(step));
  }

  #barrier(goal: GoalState): Reason | undefined {
    const cap = this.#context.ports.turnCap();
    return firstReason(
      attemptBarrier(goal, Date.now()),
      goal.turns - this.#turnsBefore >= cap && {
        code: "turn_limit",
        message: `This headless run used its ${cap} turns. Resume it, or raise --goal-max-turns.`,
      },
    );
  }

  async #attempt(step: Step, work: () => Promise<void>): Promise<undefined> {
    step.decide(attemptBegun);
    this.#history.beginAttempt();
    this.#isAttempting = true;
    try {
      await work();
    } finally {
      this.#isAttempting = false;
    }
    const isHeld = step.workers.subagents().length > 0;
    step.decide((goal) => (isHeld ? { ...goal, owed: true } : busy({ ...goal, owed: true })));
  }

  async #sleep(step: Step): Promise<undefined> {
    const wakeAt = Math.min(Date.parse(step.goal.waitingFor?.until ?? ""), deadlineOf(step.goal));
    // Subagents and chat spend meanwhile.
    const isOver = (): boolean => !isAsleep(step.goal) || requestBarrier(step.goal, Date.now()) !== undefined;
    await step.ledger.changes.until(isOver, wakeAt - Date.now(), step.signal);
    step.decide(woken);
  }

  async #verify(step: Step, course: StageStrategy): Promise<Reason | undefined> {
    await waitForSubagents(step);
    if (step.goal.activity !== "verifying") step.decide(busy);
    const judgement = await course.verify(step);
    const worked = await this.#madeEffort(step);
    const stage = activeStage(step.goal);
    step.decide((goal) => judged(goal, judgement, worked));
    if (!step.goal.verdict?.met) return undefined;
    if (!stage && owesSteer(step.goal, Date.now())) {
      step.decide((goal) => ({ ...goal, owed: false }));
      return undefined;
    }
    if (!stage) return because(judgement.findings.some(({ by }) => by === "model") ? "claimed" : "verified");
    this.#history.effort.newCall = true;
    step.decide((goal) => stageEnded(goal, judgement.findings.length > 0 ? "complete" : "skipped"));
    return undefined;
  }

  async #madeEffort(step: Step): Promise<boolean> {
    const { newCall, repeatedCall, since } = this.#history.effort;
    if (newCall || step.goal.spec.limits.noProgress === null) return true;
    return repeatedCall && this.#history.changedAFile(step, since);
  }

  /** Turns whatever goes wrong in a step into a next state, or a reason to stop. */
  async #guarded(step: Step, action: () => Promise<Reason | undefined>): Promise<Reason | undefined> {
    try {
      return await action().catch((error: unknown) => {
        if (error instanceof StepInterrupted) return this.#afterSetback(step, error.cause);
        throw error;
      });
    } catch (error) {
      const code = isGoalError(error, "storage_failed") ? "storage_error" : "worker_error";
      return { code, message: `${messageOf(error)} Fix the cause, then resume.` };
    }
  }

  async #afterSetback(step: Step, cause: Interruption): Promise<Reason | undefined> {
    const now = Date.now();
    switch (cause.kind) {
      case "stop":
        return firstReason(cause.reason, spentBudget(step.goal, now));
      case "limit":
        // The checks still run on the work done. What needs a model stays owed.
        if (step.goal.owed) return requestBarrier(step.goal, now);
        step.decide((goal) => busy({ ...goal, owed: true }));
        return undefined;
      case "replanned":
        return undefined;
      case "waiting":
        if (hasUnreadSteer(step.goal)) return undefined;
        step.decide((goal) => waiting(goal, "model", now + cause.seconds * 1000, cause.note));
        return undefined;
      case "fault": {
        const delays = step.ports.settings().goal?.retryDelaysSec ?? RETRY_DELAYS_SEC;
        const next = afterFault(step.goal, cause, delays, now);
        if (typeof next !== "number") return firstReason(next, requestBarrier(step.goal, now));
        const providerFaults = step.goal.streaks.providerFaults + 1;
        step.decide((goal) => waiting(counted(goal, { providerFaults }), "provider", next, cause.error.slice(0, 200)));
        return undefined;
      }
      case "failed": {
        step.decide((goal) => counted(goal, { workerFailures: goal.streaks.workerFailures + 1 }));
        const reason = workerFailureReason(step.goal, cause.error);
        return reason && firstReason(reason, this.#barrier(step.goal));
      }
      case "stalled": {
        const worked = await this.#madeEffort(step);
        step.decide((goal) => counted(goal, { noProgress: worked ? 0 : goal.streaks.noProgress + 1 }));
        return undefined;
      }
    }
  }
}
