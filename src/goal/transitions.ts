// The first state of a goal, and the reducer's longer cases.
import type { Finding, Outcome, Reason, RoleUsage, WaitingFor } from "../protocol/types.ts";
import type { Judgement } from "./events.ts";
import { attemptsSpent, turnsSpent } from "./rules.ts";
import type { Spec } from "./spec.ts";
import { activeStage, withPipelineStages } from "./stages.ts";
import { activeMsAt, type GoalState, isAsleep, type Streaks } from "./state.ts";

const NO_STREAKS: Streaks = { noProgress: 0, sameBlocker: 0, onlyUnknown: 0, workerFailures: 0, providerFaults: 0 };
const NOTHING: RoleUsage = { tokens: 0, costUsd: 0 };
const STEERS_KEPT = 20;

export function created(
  identity: Pick<GoalState, "id" | "key" | "requestDigest" | "spec" | "sessionModel">,
  now: number,
): GoalState {
  return {
    ...identity,
    revision: 1,
    reason: null,
    activity: "working",
    waitingFor: null,
    verdict: null,
    outcome: null,
    createdAt: now,
    updatedAt: now,
    statusChangedAt: now,
    spent: { main: NOTHING, worker: NOTHING, evaluator: NOTHING },
    isEstimated: false,
    attempts: 0,
    turns: 0,
    activeMs: 0,
    allowanceFrom: { attempts: 0, turns: 0 },
    streaks: NO_STREAKS,
    blocker: null,
    verificationPending: false,
    madeProgress: true,
    claimed: false,
    report: "",
    steers: {},
    steersSent: 0,
    steersRead: 0,
    isPrepared: false,
    base: null,
    protection: null,
    workspace: null,
    ownsWorkspace: false,
    stages: null,
    artifacts: {},
    mergedTasks: [],
    projectChecks: [],
    uncommitted: [],
  };
}

export function revised(goal: GoalState, spec: Spec): GoalState {
  if (spec === goal.spec) return goal;
  const sameTask = spec.objective === goal.spec.objective && spec.criteria === goal.spec.criteria;
  const next = {
    ...goal,
    spec,
    revision: goal.revision + 1,
    ...(!sameTask && { claimed: false, streaks: NO_STREAKS }),
  };
  return spec.pipeline === goal.spec.pipeline ? next : withPipelineStages(next);
}

export function stopped(goal: GoalState, reason: Reason, outcome: Outcome, now: number): GoalState {
  return {
    ...goal,
    reason,
    outcome,
    activity: "idle",
    waitingFor: null,
    activeMs: activeMsAt(goal, now),
    statusChangedAt: goal.reason ? goal.statusChangedAt : now,
  };
}

export function resumed(goal: GoalState, sessionModel: string, now: number): GoalState {
  const regrants = goal.reason?.code === "attempt_limit" || goal.reason?.code === "turn_limit";
  const { attempts, turns } = goal.allowanceFrom;
  return {
    ...goal,
    sessionModel,
    reason: null,
    outcome: null,
    activity: goal.verificationPending ? "verifying" : "working",
    statusChangedAt: now,
    streaks: NO_STREAKS,
    allowanceFrom: {
      attempts: regrants && attemptsSpent(goal) ? goal.attempts : attempts,
      turns: regrants && turnsSpent(goal) ? goal.turns : turns,
    },
  };
}

/** `past` as it stood, but with all that `latest`, the same goal, has spent since. */
export function rewound(past: GoalState, latest: GoalState): GoalState {
  const { spent, isEstimated, attempts, turns, activeMs, statusChangedAt, allowanceFrom } = latest;
  // Files do not move with the session, so what is known of them stays too.
  const protectsTheSame = JSON.stringify(past.spec.protect) === JSON.stringify(latest.spec.protect);
  const { protection } = protectsTheSame ? latest : past;
  return { ...past, spent, isEstimated, attempts, turns, activeMs, statusChangedAt, allowanceFrom, protection };
}

export function steered(goal: GoalState, message: string): GoalState {
  const oldestKept = Math.min(goal.steersRead, goal.steersSent + 1 - STEERS_KEPT);
  const kept = Object.entries(goal.steers).filter(([number]) => Number(number) >= oldestKept);
  const steers = Object.fromEntries([...kept, [goal.steersSent, message]]);
  return woken({ ...goal, steers, steersSent: goal.steersSent + 1 });
}

export function waiting(
  goal: GoalState,
  kind: WaitingFor["kind"],
  until: number | null,
  note: string | null,
): GoalState {
  const waitingFor = { kind, until: until === null ? null : new Date(until).toISOString(), note };
  return { ...goal, activity: "waiting", waitingFor };
}

export function woken(goal: GoalState): GoalState {
  return isAsleep(goal) ? busy(goal) : goal;
}

export function busy(goal: GoalState): GoalState {
  return { ...goal, activity: goal.verificationPending ? "verifying" : "working", waitingFor: null };
}

export function attemptBegun(goal: GoalState): GoalState {
  const current = activeStage(goal);
  const stages = current && goal.stages?.map((s) => (s === current ? { ...s, attempts: s.attempts + 1 } : s));
  return busy({
    ...goal,
    attempts: goal.attempts + 1,
    verificationPending: false,
    claimed: false,
    stages: stages ?? goal.stages,
  });
}

export function withStreaks(goal: GoalState, counts: Partial<Streaks>): GoalState {
  return { ...goal, streaks: { ...goal.streaks, ...counts } };
}

export function withFindings(goal: GoalState, criteria: Finding[]): GoalState {
  const stage = activeStage(goal)?.id;
  const met = criteria.every(({ state }) => state === "met");
  return { ...goal, verdict: { attempt: goal.attempts, met, criteria, ...(stage !== undefined && { stage }) } };
}

/** A met verdict leaves the verification pending, so that a goal which stops before it completes is verified again. */
export function judged(goal: GoalState, { findings, blocker }: Judgement): GoalState {
  const next = withFindings(goal, findings);
  if (next.verdict?.met) return { ...next, streaks: NO_STREAKS, blocker: null };
  const before = new Map(goal.verdict?.criteria.map(({ id, state }) => [id, state]));
  const gained = findings.some(({ id, state }) => state === "met" && (before.get(id) ?? "met") !== "met");
  const { noProgress, sameBlocker, onlyUnknown } = goal.streaks;
  const key = blocker?.trim().toLowerCase() || null;
  return withStreaks(
    { ...next, verificationPending: false, blocker: key },
    {
      noProgress: goal.madeProgress || gained ? 0 : noProgress + 1,
      sameBlocker: key === null ? 0 : key === goal.blocker ? sameBlocker + 1 : 1,
      onlyUnknown: findings.some(({ state }) => state === "unmet") ? 0 : onlyUnknown + 1,
    },
  );
}
