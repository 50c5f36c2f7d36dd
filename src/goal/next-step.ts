import type { Reason } from "../protocol/types.ts";
import { firstReason } from "./reasons.ts";
import { attemptBarrier, deadlineOf } from "./rules.ts";
import { setupOf } from "./spec.ts";
import { type GoalState, isAsleep } from "./state.ts";
import { hasTasksDue } from "./tasks/queue.ts";

const SAME_OBSTACLES = 3;

export type NextStep =
  | { kind: "stop"; reason: Reason }
  | { kind: "sleep"; until: number }
  | { kind: "setUp" }
  | { kind: "baseline" }
  /** The scheduler works a backlog's or a team's tasks, and asks `nextStep` for each of them. */
  | { kind: "tasks" }
  | { kind: "verify" }
  | { kind: "attempt" };

/** What an active goal does next. `hostLimit` is a reason of the host's own to begin no further attempt. */
export function nextStep(goal: GoalState, now: number, hostLimit?: Reason): NextStep {
  if (hasTasksDue(goal)) return { kind: "tasks" };
  if (goal.planQuestion) return { kind: "stop", reason: { code: "needs_input", message: goal.planQuestion } };
  const obstacle = goal.obstacle && goal.obstacle.times >= SAME_OBSTACLES ? goal.obstacle.reason : undefined;
  // Work that is done gets its checks even when a limit has been reached.
  const reason = goal.verificationPending ? undefined : firstReason(attemptBarrier(goal, now), obstacle, hostLimit);
  if (reason) return { kind: "stop", reason };
  if (setupOf(goal.spec) && !goal.isSetUp) return { kind: "setUp" };
  if (needsBaseline(goal)) return { kind: "baseline" };
  if (isAsleep(goal)) {
    return { kind: "sleep", until: Math.min(Date.parse(goal.waitingFor?.until ?? ""), deadlineOf(goal)) };
  }
  return { kind: goal.verificationPending ? "verify" : "attempt" };
}

/** A goal that gets its first check later needs the record of its dependencies then. */
function needsBaseline({ baseline, spec, projectChecks }: GoalState): boolean {
  return [...spec.criteria, ...projectChecks].some(({ check }) => check) && !baseline?.survey;
}
