import type { GoalState } from "../goal/state.ts";
import type { Reason } from "../protocol/types.ts";
import { afterInterruption } from "./after-interruption.ts";
import { reasonFor } from "./failures.ts";
import { StepInterrupted } from "./interruption.ts";
import type { Step } from "./step.ts";

/** A step's reason to stop, or undefined to go on. */
export type StepResult = Promise<Reason | undefined>;

/** A reason of the host's own to begin no further attempt. */
export type HostLimit = (goal: GoalState) => Reason | undefined;

/** Whatever goes wrong in a step becomes a next state, or a reason to stop. Never rejects. */
export function settled(step: Step, result: StepResult, hostLimit: HostLimit): StepResult {
  return result
    .catch((error: unknown) => {
      if (error instanceof StepInterrupted) return afterInterruption(step, error.cause, hostLimit(step.goal));
      throw error;
    })
    .catch((error: unknown) => (step.signal.aborted ? undefined : reasonFor(step.ports, error)));
}
