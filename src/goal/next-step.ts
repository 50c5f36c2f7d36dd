import type { Reason } from "../protocol/types.ts";
import { firstReason } from "./reasons.ts";
import { attemptBarrier, deadlineOf } from "./rules.ts";
import { type GoalState, isAsleep } from "./state.ts";

export type NextStep =
  { kind: "stop"; reason: Reason } | { kind: "sleep"; until: number } | { kind: "verify" } | { kind: "attempt" };

/** What an active goal does next. `hostLimit` is a reason of the host's own to begin no further attempt. */
export function nextStep(goal: GoalState, now: number, hostLimit?: Reason): NextStep {
  // Work that is done gets its checks even when a limit has been reached.
  const reason = goal.verificationPending ? undefined : firstReason(attemptBarrier(goal, now), hostLimit);
  if (reason) return { kind: "stop", reason };
  if (isAsleep(goal)) {
    return { kind: "sleep", until: Math.min(Date.parse(goal.waitingFor?.until ?? ""), deadlineOf(goal)) };
  }
  return { kind: goal.verificationPending ? "verify" : "attempt" };
}
