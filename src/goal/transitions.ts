// The first state of a goal, and the reducer's longer cases.

import type { Outcome, Reason, RoleUsage, WaitingFor } from "../protocol/types.ts";
import { NO_STREAKS, type Streaks } from "./progress.ts";
import { attemptsSpent, turnsSpent } from "./rules.ts";
import type { Spec } from "./spec.ts";
import { activeStage, withPipelineStages } from "./stages.ts";
import { activeMsAt, type GoalState, isAsleep } from "./state.ts";
import { tasksHandedOver, tasksReopened, tasksResumed, tasksWoken } from "./tasks/control.ts";
import { NO_SIGNALS } from "./work.ts";

const NOTHING: RoleUsage = { tokens: 0, costUsd: 0 };
const MESSAGES_KEPT = 20;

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
    obstacle: null,
    best: null,
    attemptEndedAt: now,
    verificationPending: false,
    madeProgress: true,
    claimed: false,
    report: "",
    steers: {},
    steersSent: 0,
    steersRead: 0,
    chat: {},
    images: [],
    followUps: [],
    isFollowUpUnchecked: false,
    isPrepared: false,
    isSetUp: false,
    startCommit: null,
    trees: null,
    beforeSnapshots: null,
    baseline: null,
    signals: NO_SIGNALS,
    allowedSignals: {},
    result: null,
    earlierResults: [],
    rolledBack: null,
    protection: null,
    workspace: null,
    ownsWorkspace: false,
    ownsBranch: false,
    stages: null,
    artifacts: {},
    planQuestion: null,
    queue: null,
    beforeQueue: null,
    projectChecks: [],
  };
}

/** Without the findings whose id now stands for another check, or for none. */
function baselineFor({ baseline, spec: old }: GoalState, spec: Spec): GoalState["baseline"] {
  if (!baseline || spec.criteria === old.criteria) return baseline;
  const checkOf = ({ criteria }: Spec, id: string): string | undefined => criteria.find((one) => one.id === id)?.check;
  return { ...baseline, findings: baseline.findings.filter(({ id }) => checkOf(spec, id) === checkOf(old, id)) };
}

export function revised(goal: GoalState, spec: Spec): GoalState {
  if (spec === goal.spec) return goal;
  const sameTask = spec.objective === goal.spec.objective && spec.criteria === goal.spec.criteria;
  const next = {
    ...goal,
    spec,
    revision: goal.revision + 1,
    ...(!sameTask && { claimed: false, streaks: NO_STREAKS, obstacle: null, best: null }),
    baseline: baselineFor(goal, spec),
    // The evaluator allowed those for what the user had asked then.
    ...(spec.objective !== goal.spec.objective && {
      allowedSignals: Object.fromEntries(Object.entries(goal.allowedSignals).filter(([, by]) => by === "user")),
    }),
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

export function resumed({ isHandedOver, ...goal }: GoalState, sessionModel: string, now: number): GoalState {
  const activity = goal.verificationPending ? "verifying" : "working";
  const active = { sessionModel, reason: null, outcome: null, activity, statusChangedAt: now } as const;
  if (isHandedOver && goal.reason?.code === "interrupted") return { ...tasksHandedOver(goal), ...active };
  const regrants = goal.reason?.code === "attempt_limit" || goal.reason?.code === "turn_limit";
  const { attempts, turns } = goal.allowanceFrom;
  return {
    ...tasksResumed(goal, goal.reason?.code === "attempt_limit"),
    ...active,
    streaks: NO_STREAKS,
    obstacle: null,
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
  const { trees, beforeSnapshots, attemptEndedAt, workspace, result, earlierResults } = latest;
  const files = past.isPrepared && { trees, beforeSnapshots, attemptEndedAt, workspace, result, earlierResults };
  // Nor do commits, so a task that has landed is not worked again.
  const { queue, beforeQueue, stages, artifacts, planQuestion } = latest;
  const tasks = queue && { queue, beforeQueue, stages, artifacts, planQuestion, isPrepared: true, trees, workspace };
  const spec = latest.spec.backlog ? { ...past.spec, backlog: latest.spec.backlog } : past.spec;
  const baseline = past.baseline ?? latest.baseline;
  const counts = { spent, isEstimated, attempts, turns, activeMs, statusChangedAt, allowanceFrom };
  return { ...past, ...counts, ...files, ...tasks, spec, baseline, protection };
}

/** The goal's result is no longer its last word. It stays as the parent of the next commit. */
function withoutResult(goal: GoalState): GoalState {
  const earlierResults = goal.result ? [...goal.earlierResults, goal.result] : goal.earlierResults;
  return { ...goal, result: null, earlierResults, claimed: false };
}

export function reopened(goal: GoalState, message: string, hasCheck: boolean): GoalState {
  return {
    ...steered(tasksReopened(withoutResult(goal)), message),
    followUps: [...goal.followUps, message],
    isFollowUpUnchecked: !hasCheck,
    verdict: null,
    best: null,
    verificationPending: false,
    allowanceFrom: { attempts: goal.attempts, turns: goal.turns },
  };
}

/** The last verdict was about other files, so a resume verifies these first. */
export function rolledBack(goal: GoalState, to: string): GoalState {
  return {
    ...withoutResult(goal),
    verdict: null,
    signals: NO_SIGNALS,
    verificationPending: goal.attempts > 0,
    madeProgress: true,
    rolledBack: { to, afterAttempt: goal.attempts },
  };
}

export function accepted(goal: GoalState): GoalState {
  return goal.outcome && !goal.outcome.accepted ? { ...goal, outcome: { ...goal.outcome, accepted: true } } : goal;
}

/** `messages` by number, with one more, and without those that are too old to keep. */
export function withLatest(messages: Record<string, string>, message: string): Record<string, string> {
  const kept = Object.entries(messages).slice(1 - MESSAGES_KEPT);
  return Object.fromEntries([...kept, [Number(kept.at(-1)?.[0] ?? -1) + 1, message]]);
}

export function steered(goal: GoalState, message: string): GoalState {
  const oldestKept = Math.min(goal.steersRead, goal.steersSent + 1 - MESSAGES_KEPT);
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
  return tasksWoken(isAsleep(goal) ? busy(goal) : goal);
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
    attemptEndedAt: null,
    verificationPending: false,
    claimed: false,
    stages: stages ?? goal.stages,
  });
}

export function withStreaks(goal: GoalState, counts: Partial<Streaks>): GoalState {
  return { ...goal, streaks: { ...goal.streaks, ...counts } };
}
