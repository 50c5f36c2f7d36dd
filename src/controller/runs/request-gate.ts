import { firstReason } from "../../goal/reasons.ts";
import { requestBarrier, stuckReason } from "../../goal/rules.ts";
import { StepInterrupted } from "../interruption.ts";
import type { Step } from "../step.ts";
import type { LoopDetector } from "./loop-detector.ts";
import type { Meter } from "./meter.ts";

/** Decides whether one run may send its next model request. Once it has refused, it stays shut. */
export class RequestGate {
  /** What to throw for the refusal, once the run has ended. */
  refusal: unknown;
  lastReplyWasCut = false;
  readonly #step: Step;
  readonly #meter: Meter;
  readonly #loops: LoopDetector;

  constructor(step: Step, meter: Meter, loops: LoopDetector) {
    this.#step = step;
    this.#meter = meter;
    this.#loops = loops;
  }

  get hasRefused(): boolean {
    return this.refusal !== undefined;
  }

  /** Why the next request would be refused. */
  objection(now = Date.now()): StepInterrupted | undefined {
    const limit = requestBarrier(this.#step.goal, now);
    const reason = firstReason(limit, stuckReason(this.#loops.stuckTurns, this.lastReplyWasCut));
    return reason && new StepInterrupted({ kind: limit ? "limit" : "stop", reason });
  }

  /** Counts the turn if it may begin. */
  admit(): boolean {
    this.refusal ??= this.objection();
    try {
      if (!this.hasRefused) this.#meter.countTurn();
    } catch (error) {
      this.refusal = error;
    }
    return !this.hasRefused;
  }

  /** The watchdog ended the run at a limit. */
  shut(now: number): void {
    this.refusal ??= this.objection(now);
  }
}
