import type {
  Criterion,
  Goal,
  Outcome,
  Reason,
  RoleUsage,
  Stage,
  Usage,
  UsageByRole,
  Verdict,
  WaitingFor,
  Worker,
  Worktree,
} from "../protocol/types.ts";
import { statusOf } from "./reasons.ts";
import type { Spec } from "./spec.ts";

export type Role = keyof UsageByRole;

/** How many of each setback came in a row. */
export interface Streaks {
  noProgress: number;
  sameBlocker: number;
  onlyUnknown: number;
  workerFailures: number;
  providerFaults: number;
}

/**
 * Everything stored about a goal. This shape is the storage format: change it only with a migration.
 * Times are epoch milliseconds. A field that ends in `File` names a file beside the journal.
 */
export interface GoalState {
  id: string;
  /** Tells goals apart even where a host reuses an id. */
  key: string;
  /** Recognises a repeated goal/create. */
  requestDigest: string;
  revision: number;
  spec: Spec;
  /** The session's model when work last began. */
  sessionModel: string;
  /** null while active. */
  reason: Reason | null;
  activity: Goal["activity"];
  waitingFor: WaitingFor | null;
  verdict: Verdict | null;
  outcome: Outcome | null;
  createdAt: number;
  updatedAt: number;
  /** When the goal last became active, or stopped being so. */
  statusChangedAt: number;

  spent: UsageByRole;
  /** Some of `spent` is an estimate. */
  isEstimated: boolean;
  attempts: number;
  turns: number;
  /** Without the stretch that began at `statusChangedAt`. */
  activeMs: number;
  /** The counts from which the attempt and turn limits are measured. */
  allowanceFrom: { attempts: number; turns: number };
  streaks: Streaks;
  blocker: string | null;

  /** A verification comes before any further attempt. */
  verificationPending: boolean;
  /** The last attempt made a call that was new to the goal, or changed a file. */
  madeProgress: boolean;
  /** The last attempt reported `complete` for the current spec. */
  claimed: boolean;
  report: string;
  /** The latest steers by number. Those from `steersRead` on have reached nobody yet. */
  steers: Record<string, string>;
  steersSent: number;
  steersRead: number;

  /** False if a pause ended the creation before the workspace was ready. Resuming then prepares it. */
  isPrepared: boolean;
  /** null outside git. `dirtyFile` holds the fingerprints of what was uncommitted at the start. */
  base: { commit: string | null; dirtyFile: string | null } | null;
  /** `atStopFile` holds the protected files that already differed when work last stopped. */
  protection: { baselineFile: string; atStopFile: string | null } | null;
  workspace: Worktree | null;
  /** The goal made it, and so may remove it. */
  ownsWorkspace: boolean;

  stages: Stage[] | null;
  /** Files by artifact name. */
  artifacts: Record<string, string>;
  /** The ids of the plan's tasks that a team has merged. */
  mergedTasks: string[];
  /** The project's own checks when a pipeline began, so that removing one does not pass it. */
  projectChecks: Criterion[];
  /** Backlog files that held uncommitted work of the user's, and so stay out of the goal's commits. */
  uncommitted: string[];
}

export interface SessionState {
  goal: GoalState | null;
  /** Only those that run. */
  workers: Record<string, Worker>;
}

export const EMPTY_SESSION: SessionState = { goal: null, workers: {} };

export function isActive(goal: GoalState | null): goal is GoalState & { reason: null } {
  return goal !== null && goal.reason === null;
}

export function isComplete(goal: GoalState): boolean {
  return statusOf(goal.reason) === "complete";
}

/** Whether the goal sleeps until a set time, which a steer may bring forward. */
export function isAsleep({ waitingFor }: GoalState): boolean {
  return waitingFor?.kind === "model" || waitingFor?.kind === "provider";
}

export function addUsage(usage: RoleUsage, more: RoleUsage): RoleUsage {
  return { tokens: usage.tokens + more.tokens, costUsd: roundCost(usage.costUsd + more.costUsd) };
}

export function totalSpent({ spent: { main, worker, evaluator } }: GoalState): RoleUsage {
  return {
    tokens: main.tokens + worker.tokens + evaluator.tokens,
    costUsd: roundCost(main.costUsd + worker.costUsd + evaluator.costUsd),
  };
}

/** Keeps sums of prices exact enough that a limit is reached when it should be. */
export function roundCost(costUsd: number): number {
  return Math.round(costUsd * 1e9) / 1e9;
}

export function activeMsAt(goal: GoalState, now: number): number {
  return goal.activeMs + (goal.reason ? 0 : Math.max(0, now - goal.statusChangedAt));
}

export function usageOf(goal: GoalState, now: number): Usage {
  const { attempts, turns, spent } = goal;
  const activeSec = activeMsAt(goal, now) / 1000;
  return { ...totalSpent(goal), attempts, turns, activeSec, byRole: spent, estimated: goal.isEstimated };
}

/** The goal as hosts see it. */
export function viewOf(goal: GoalState, now: number): Goal {
  const { spec, sessionModel: model } = goal;
  return {
    id: goal.id,
    revision: goal.revision,
    ...spec,
    evaluator: spec.evaluator && { model, ...spec.evaluator },
    worker: { model, ...spec.worker },
    ...(goal.workspace && { workspace: goal.workspace }),
    ...(goal.stages && { stages: goal.stages }),
    status: statusOf(goal.reason),
    reason: goal.reason,
    activity: goal.activity,
    waitingFor: goal.waitingFor,
    usage: usageOf(goal, now),
    verdict: goal.verdict,
    outcome: goal.outcome,
    createdAt: new Date(goal.createdAt).toISOString(),
    updatedAt: new Date(goal.updatedAt).toISOString(),
  };
}

const ANNOUNCED = ["key", "revision", "reason", "activity", "waitingFor", "verdict", "stages", "attempts"] as const;

/** Whether hosts get a goal/updated for this change. */
export function isAnnounced(before: GoalState | null, after: GoalState | null): boolean {
  return before && after ? ANNOUNCED.some((field) => before[field] !== after[field]) : before !== after;
}
