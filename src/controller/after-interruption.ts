// What follows a step that could not go on.
import { afterFault, RETRY_DELAYS_SEC } from "../goal/faults.ts";
import { firstReason } from "../goal/reasons.ts";
import { attemptBarrier, hasUnreadSteer, requestBarrier, spentBudget, workerFailureReason } from "../goal/rules.ts";
import type { Reason } from "../protocol/types.ts";
import type { Interruption } from "./interruption.ts";
import type { Step } from "./step.ts";
import { endAttempt, hasMadeProgress } from "./steps.ts";

const FAULT_NOTE_CHARS = 200;

export async function afterInterruption(
  step: Step,
  cause: Interruption,
  hostLimit?: Reason,
): Promise<Reason | undefined> {
  const now = Date.now();
  switch (cause.kind) {
    case "stop":
      return firstReason(cause.reason, spentBudget(step.goal, now));
    case "limit":
      // The checks still run on the work done. What needs a model waits for a resume.
      if (step.goal.verificationPending) return requestBarrier(step.goal, now);
      await endAttempt(step);
      return undefined;
    case "replanned":
      return undefined;
    case "waiting":
      if (hasUnreadSteer(step.goal)) return undefined;
      step.decide({ type: "waitBegan", kind: "model", until: now + cause.seconds * 1000, note: cause.note });
      return undefined;
    case "fault": {
      const delays = step.ports.settings().goal?.retryDelaysSec ?? RETRY_DELAYS_SEC;
      const next = afterFault(step.goal, cause, delays, now);
      if (typeof next !== "number") return firstReason(next, requestBarrier(step.goal, now));
      step.decide({ type: "providerFailed", retryAt: next, note: cause.error.slice(0, FAULT_NOTE_CHARS) });
      return undefined;
    }
    case "failed": {
      step.decide({ type: "workerFailed" });
      const reason = workerFailureReason(step.goal, cause.error);
      return reason && firstReason(reason, attemptBarrier(step.goal, now), hostLimit);
    }
    case "stalled":
      step.decide({ type: "attemptStalled", madeProgress: await hasMadeProgress(step) });
      return undefined;
  }
}
