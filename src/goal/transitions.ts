import type { Finding, Outcome, Reason, RoleUsage, WaitingFor } from "../protocol/types.ts";
import { OUTPUT_CHARS, truncate } from "../text/strings.ts";
import { attemptsSpent, turnsSpent } from "./rules.ts";
import type { Spec } from "./spec.ts";
import { activeStage } from "./stages.ts";
import { activeMsAt, type GoalState, type Role, roundCost, type Streaks } from "./state.ts";

const NO_STREAKS: Streaks = { noProgress: 0, sameBlocker: 0, onlyUnknown: 0, workerFailures: 0, providerFaults: 0 };
const NOTHING: RoleUsage = { tokens: 0, costUsd: 0 };
const STEERS_KEPT = 20;

export function created(
  identity: Pick<GoalState, "id" | "key" | "requestDigest" | "spec" | "sessionModel" | "needsPrices">,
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
    since: now,
    spent: { main: NOTHING, worker: NOTHING, evaluator: NOTHING },
    attempts: 0,
    turns: 0,
    activeMs: 0,
    allowanceFrom: { attempts: 0, turns: 0 },
    streaks: NO_STREAKS,
    blocker: null,
    owed: false,
    claimed: false,
    report: "",
    steers: {},
    steersSent: 0,
    steersRead: 0,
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
  const sameTask = spec.objective === goal.spec.objective && spec.criteria === goal.spec.criteria;
  return { ...goal, spec, revision: goal.revision + 1, ...(!sameTask && { claimed: false, streaks: NO_STREAKS }) };
}

export function stopped(goal: GoalState, reason: Reason, outcome: Outcome, now: number): GoalState {
  const since = goal.reason ? goal.since : now;
  return { ...goal, reason, outcome, activity: "idle", waitingFor: null, activeMs: activeMsAt(goal, now), since };
}

export function resumed(goal: GoalState, sessionModel: string, now: number): GoalState {
  const regrants = goal.reason?.code === "attempt_limit" || goal.reason?.code === "turn_limit";
  const { attempts, turns } = goal.allowanceFrom;
  return {
    ...goal,
    sessionModel,
    reason: null,
    outcome: null,
    activity: goal.owed ? "verifying" : "working",
    since: now,
    streaks: NO_STREAKS,
    allowanceFrom: {
      attempts: regrants && attemptsSpent(goal) ? goal.attempts : attempts,
      turns: regrants && turnsSpent(goal) ? goal.turns : turns,
    },
  };
}

/** `past` as it stood, but with all that `latest`, the same goal, has spent since. */
export function rewound(past: GoalState, latest: GoalState): GoalState {
  const { spent, attempts, turns, activeMs, since, allowanceFrom } = latest;
  // Files do not move with the session, so what is known of them stays too.
  const protectsTheSame = JSON.stringify(past.spec.protect) === JSON.stringify(latest.spec.protect);
  const { protection } = protectsTheSame ? latest : past;
  return { ...past, spent, attempts, turns, activeMs, since, allowanceFrom, protection };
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

/** Whether the goal sleeps until a set time, which a steer may bring forward. */
export function isAsleep({ waitingFor }: GoalState): boolean {
  return waitingFor?.kind === "model" || waitingFor?.kind === "provider";
}

export function woken(goal: GoalState): GoalState {
  return isAsleep(goal) ? busy(goal) : goal;
}

export function busy(goal: GoalState): GoalState {
  return { ...goal, activity: goal.owed ? "verifying" : "working", waitingFor: null };
}

export function attemptBegun(goal: GoalState): GoalState {
  const current = activeStage(goal);
  const stages = current && goal.stages?.map((s) => (s === current ? { ...s, attempts: s.attempts + 1 } : s));
  return busy({ ...goal, attempts: goal.attempts + 1, owed: false, claimed: false, stages: stages ?? goal.stages });
}

export function reported(goal: GoalState, report: string): GoalState {
  return report ? { ...goal, report: truncate(report, OUTPUT_CHARS) } : goal;
}

export function counted(goal: GoalState, counts: Partial<Streaks>): GoalState {
  return { ...goal, streaks: { ...goal.streaks, ...counts } };
}

export function plus(usage: RoleUsage, more: RoleUsage): RoleUsage {
  return { tokens: usage.tokens + more.tokens, costUsd: roundCost(usage.costUsd + more.costUsd) };
}

export function charged(goal: GoalState, role: Role, usage: RoleUsage): GoalState {
  return { ...goal, spent: { ...goal.spent, [role]: plus(goal.spent[role], usage) } };
}

export function withFindings(goal: GoalState, criteria: Finding[]): GoalState {
  const stage = activeStage(goal)?.id;
  const met = criteria.every(({ state }) => state === "met");
  return { ...goal, verdict: { attempt: goal.attempts, met, criteria, ...(stage !== undefined && { stage }) } };
}

export interface Judgement {
  findings: Finding[];
  blocker?: string | undefined;
}

/** Records a finished verification. `worked` is whether the attempt made a new call or changed a file. */
export function judged(goal: GoalState, { findings, blocker }: Judgement, worked: boolean): GoalState {
  const next = withFindings(goal, findings);
  if (next.verdict?.met) return { ...next, streaks: NO_STREAKS, blocker: null };
  const before = new Map(goal.verdict?.criteria.map(({ id, state }) => [id, state]));
  const gained = findings.some(({ id, state }) => state === "met" && (before.get(id) ?? "met") !== "met");
  const { noProgress, sameBlocker, onlyUnknown } = goal.streaks;
  const key = blocker?.trim().toLowerCase() || null;
  return counted(
    { ...next, owed: false, blocker: key },
    {
      noProgress: worked || gained ? 0 : noProgress + 1,
      sameBlocker: key === null ? 0 : key === goal.blocker ? sameBlocker + 1 : 1,
      onlyUnknown: findings.some(({ state }) => state === "unmet") ? 0 : onlyUnknown + 1,
    },
  );
}
