// When work stops by itself. Each rule is a pure function of the goal and the time.

import type { Reason, RoleUsage } from "../protocol/types.ts";
import { oneLine } from "../text/strings.ts";
import { firstReason } from "./reasons.ts";
import { activeStage, stageAttemptCap } from "./stages.ts";
import { type GoalState, totalSpent } from "./state.ts";

export const WARN_AFTER_STUCK_TURNS = 10;
export const BLOCK_AFTER_STUCK_TURNS = 20;
export const DEADLINE_GRACE_MS = 60_000;
export const CUT_REPLY =
  "The reply was cut at the model's output limit. Raise its maxTokens in Pi, or lower the thinking level. A nearly full context lowers that limit too.";
const SETBACKS_IN_A_ROW = 3;

const reached = (used: number, limit: number | null): boolean => limit !== null && used >= limit;

export function deadlineOf({ spec }: GoalState): number {
  return spec.limits.deadline === null ? Infinity : Date.parse(spec.limits.deadline);
}

export function idleMsOf({ spec }: GoalState): number {
  return (spec.limits.idleSec ?? Infinity) * 1000;
}

export function toolMsOf({ spec }: GoalState): number {
  return (spec.limits.toolSec ?? Infinity) * 1000;
}

export function hasUnreadSteer({ steersRead, steersSent }: GoalState): boolean {
  return steersRead < steersSent;
}

export function turnsSpent(goal: GoalState, ahead = 0): boolean {
  return reached(goal.turns + ahead - goal.allowanceFrom.turns, goal.spec.limits.turns);
}

export function attemptsSpent(goal: GoalState): boolean {
  const used = goal.attempts - goal.allowanceFrom.attempts;
  return reached(used, goal.spec.limits.attempts) || reached(used, stageAttemptCap(goal));
}

/** A limit that only raising it lifts. */
export function spentBudget(goal: GoalState, now: number): Reason | undefined {
  const { limits } = goal.spec;
  const { tokens, costUsd } = totalSpent(goal);
  if (reached(tokens, limits.tokens)) {
    return { code: "tokens", message: `Used ${tokens} of ${limits.tokens} tokens. Resume with a higher token limit.` };
  }
  if (reached(costUsd, limits.costUsd)) {
    const amounts = `$${Number(costUsd.toFixed(4))} of $${limits.costUsd}`;
    const message = goal.isEstimated
      ? `Spent ~${amounts}, estimated because a model has no prices or reported no usage. Resume with a higher cost limit. If the model is free, lift the limit: /goal resume --cost none, or costUsd: null.`
      : `Spent ${amounts}. Resume with a higher cost limit.`;
    return { code: "cost", message };
  }
  if (now < deadlineOf(goal)) return undefined;
  return {
    code: "deadline",
    message: `The deadline, ${limits.deadline}, has passed. Resume with a later one, or none.`,
  };
}

/** Why no model request may start. */
export function requestBarrier(goal: GoalState, now: number): Reason | undefined {
  const budget = spentBudget(goal, now);
  if (budget || !turnsSpent(goal)) return budget;
  return { code: "turn_limit", message: `Used all ${goal.spec.limits.turns} turns. Resume to grant as many again.` };
}

/** Why no further attempt may begin. */
export function attemptBarrier(goal: GoalState, now: number): Reason | undefined {
  const { noProgress, sameBlocker, onlyUnknown } = goal.streaks;
  const stage = activeStage(goal);
  return firstReason(
    requestBarrier(goal, now),
    reached(noProgress, goal.spec.limits.noProgress) && {
      code: "no_progress",
      message: `${noProgress} attempts in a row made no progress. The last reply: "${oneLine(goal.report, 500)}". Resume with a message that helps.`,
    },
    sameBlocker >= SETBACKS_IN_A_ROW && {
      code: "repeated_blocker",
      message: `The evaluator found the same blocker ${sameBlocker} times in a row: ${goal.blocker}. Remove it, then resume.`,
    },
    onlyUnknown >= SETBACKS_IN_A_ROW && {
      code: "unverifiable",
      message: `${onlyUnknown} verdicts in a row could not decide what is left. Give those criteria checks, or complete the goal by hand.`,
    },
    attemptsSpent(goal) && {
      code: "attempt_limit",
      message: `${stage ? `Stage ${stage.id}` : "The goal"} is still unmet after ${goal.attempts - goal.allowanceFrom.attempts} attempts. Resume to grant as many again.`,
    },
  );
}

/** If the user sent a message that no attempt has seen yet, one more attempt runs first, where the limits allow. */
export function needsAttemptForSteer(goal: GoalState, now: number): boolean {
  return hasUnreadSteer(goal) && !attemptBarrier(goal, now);
}

/** With `wasCut`, the last of those turns ended at the model's output limit. */
export function stuckReason(stuckTurns: number, wasCut: boolean): Reason | undefined {
  if (stuckTurns < BLOCK_AFTER_STUCK_TURNS) return undefined;
  if (wasCut) return { code: "no_progress", message: `${stuckTurns} turns in a row failed. ${CUT_REPLY} Then resume.` };
  const message = `${stuckTurns} turns in a row only failed or repeated earlier calls. Look at the transcript, then resume with a message that helps.`;
  return { code: "no_progress", message };
}

export function workerFailureReason(goal: GoalState, error: string): Reason | undefined {
  const failures = goal.streaks.workerFailures;
  if (failures < SETBACKS_IN_A_ROW) return undefined;
  const message = `${failures} workers in a row failed or stalled. The last: ${oneLine(error, 500)} Fix the cause, then resume.`;
  return { code: "worker_error", message };
}

/** Whether the next request is the last that should fit, if it costs what `last` did. */
export function isLastRequest(goal: GoalState, last: RoleUsage): boolean {
  const { tokens, costUsd } = totalSpent(goal);
  const { limits } = goal.spec;
  return (
    tokens + 2 * last.tokens > (limits.tokens ?? Infinity) ||
    costUsd + 2 * last.costUsd > (limits.costUsd ?? Infinity) ||
    turnsSpent(goal, 1)
  );
}
