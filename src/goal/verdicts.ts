// What a verdict does to a goal's state.

import type { Finding } from "../protocol/types.ts";
import type { Judgement } from "./events.ts";
import { NO_STREAKS } from "./progress.ts";
import { activeStage } from "./stages.ts";
import type { GoalState } from "./state.ts";
import { withStreaks } from "./transitions.ts";
import { NO_SIGNALS } from "./work.ts";

export function withFindings(goal: GoalState, criteria: Finding[], tree?: string): GoalState {
  const stage = activeStage(goal)?.id;
  const met = criteria.every(({ state }) => state === "met");
  const about = { ...(stage !== undefined && { stage }), ...(tree && { tree }) };
  return { ...goal, verdict: { attempt: goal.attempts, met, criteria, ...about } };
}

/** How many of the goal's own criteria its verdict finds met. What was met by bending a check does not count. */
function criteriaMet({ verdict, spec }: GoalState): number {
  if (!verdict || verdict.stage !== undefined) return 0;
  const isBent = verdict.criteria.some(({ by, state }) => state !== "met" && (by === "integrity" || by === "protect"));
  const met = new Set(verdict.criteria.filter(({ state }) => state === "met").map(({ id }) => id));
  return isBent ? 0 : spec.criteria.filter(({ id }) => met.has(id)).length;
}

/** An earlier attempt that met more criteria than the last one that was verified. */
export function betterAttempt(goal: GoalState): GoalState["best"] {
  const { best, verdict } = goal;
  return best && verdict && best.attempt < verdict.attempt && best.met > criteriaMet(goal) ? best : null;
}

/** A met verdict leaves the verification pending, so that a goal which stops before it completes is verified again. */
export function judged(goal: GoalState, judgement: Judgement): GoalState {
  const { findings, blocker, tree, signals = NO_SIGNALS, obstacle } = judgement;
  const next = { ...withFindings(goal, findings, tree), signals };
  if (next.verdict?.met) return { ...next, streaks: NO_STREAKS, blocker: null, obstacle: null };

  const before = new Map(goal.verdict?.criteria.map(({ id, state }) => [id, state]));
  const gained = findings.some(({ id, state }) => state === "met" && (before.get(id) ?? "met") !== "met");
  const { noProgress, sameBlocker, onlyUnknown } = goal.streaks;
  const key = blocker?.trim().toLowerCase() || null;
  const met = criteriaMet(next);
  return withStreaks(
    {
      ...next,
      verificationPending: false,
      blocker: key,
      obstacle: obstacle
        ? { ...obstacle, times: obstacle.key === goal.obstacle?.key ? goal.obstacle.times + 1 : 1 }
        : null,
      best: met > (goal.best?.met ?? 0) ? { attempt: goal.attempts, met } : goal.best,
    },
    {
      noProgress: goal.madeProgress || gained ? 0 : noProgress + 1,
      sameBlocker: key === null ? 0 : key === goal.blocker ? sameBlocker + 1 : 1,
      onlyUnknown: findings.some(({ state }) => state === "unmet") ? 0 : onlyUnknown + 1,
    },
  );
}
