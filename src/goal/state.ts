import type {
  Criterion,
  Goal,
  Image,
  Outcome,
  Reason,
  RoleUsage,
  Stage,
  Usage,
  UsageByRole,
  Worker,
  Worktree,
} from "../protocol/types.ts";
import type { Progress } from "./progress.ts";
import { statusOf } from "./reasons.ts";
import type { Spec } from "./spec.ts";
import { type Queue, stagesView } from "./tasks/queue.ts";
import type { Result } from "./work.ts";

export type Role = keyof UsageByRole;

/**
 * Everything stored about a goal. This shape is the storage format: change it only with a migration.
 * Times are epoch milliseconds. A field that ends in `File` names a file beside the journal.
 */
export interface GoalState extends Progress {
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
  /** The first attempt that met as many criteria as any did. */
  best: { attempt: number; met: number } | null;

  /** The latest steers by number. Those from `steersRead` on have reached nobody yet. */
  steers: Record<string, string>;
  steersSent: number;
  steersRead: number;
  /** The latest things that the user said in chat while the goal ran, by number. */
  chat: Record<string, string>;
  /** What the user attached to the objective and to steers, oldest first. `chars` is the size in base64. */
  images: { file: string; mimeType: Image["mimeType"]; chars: number }[];
  /** What was asked on each reopening. It must be met as the objective must. */
  followUps: string[];
  /** The last of them came with no check of its own. */
  isFollowUpUnchecked: boolean;

  /** It was interrupted only to go on on another machine, so the next resume is nobody's decision to try afresh. */
  isHandedOver?: boolean;
  /** False if a pause ended the creation before the workspace was ready. Resuming then prepares it. */
  isPrepared: boolean;
  /** Whether the worktree's `setup` has succeeded. */
  isSetUp: boolean;
  /** HEAD when the goal began. null outside git, and before the first commit. */
  startCommit: string | null;
  /** Set for a goal in git that format 1 stored. `dirtyFile` holds the fingerprints of what was uncommitted at its start. */
  beforeSnapshots: { dirtyFile: string | null } | null;
  /** By a signal's key, who let it pass. */
  allowedSignals: Record<string, "user" | "evaluator">;
  result: Result | null;
  /** The results from before it was reopened or rolled back, oldest first. */
  earlierResults: Result[];
  /** `to` is in words, for the next attempt. */
  rolledBack: { to: string; afterAttempt: number } | null;
  /**
   * `atStopFile` holds the protected files that already differed when work last stopped.
   * `tree` has them as they must stay, so that a model can put them back.
   */
  protection: { baselineFile: string; atStopFile: string | null; tree?: string | undefined } | null;
  workspace: Worktree | null;
  /** The goal made it, and so may remove it. */
  ownsWorkspace: boolean;
  ownsBranch: boolean;

  /** A pipeline's. */
  stages: Stage[] | null;
  /** What the user is asked while the plan waits for their approval. */
  planQuestion: string | null;
  /** Files by artifact name. */
  artifacts: Record<string, string>;
  /** A backlog's tasks, or a team's. */
  queue: Queue | null;
  /** What format 1 knew of them: the tasks that a team had merged, and the backlog's files that held the user's work. */
  beforeQueue: { merged: string[]; uncommitted: string[] } | null;
  /** The project's own checks when a pipeline began, so that removing one does not pass it. */
  projectChecks: Criterion[];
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
export function isAsleep({ waitingFor }: Pick<GoalState, "waitingFor">): boolean {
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
  const stages = stagesView(goal);
  const { tasks: _, ...backlog } = spec.backlog ?? { maxParallel: 1 };
  return {
    id: goal.id,
    revision: goal.revision,
    ...spec,
    evaluator: spec.evaluator && { model, ...spec.evaluator },
    worker: { model, ...spec.worker },
    ...(goal.workspace && { workspace: goal.workspace }),
    ...(spec.backlog && { backlog }),
    ...(stages && { stages }),
    ...(goal.baseline && { baseline: goal.baseline.findings }),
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

const ANNOUNCED = [
  "key",
  "revision",
  "reason",
  "activity",
  "waitingFor",
  "verdict",
  "stages",
  "planQuestion",
  "attempts",
  "outcome",
] as const;

/** Whether hosts get a goal/updated for this change. */
export function isAnnounced(before: GoalState | null, after: GoalState | null): boolean {
  if (!before || !after) return before !== after;
  const hasNewBaseline = !before.baseline && !!after.baseline?.findings.length;
  const hasOtherTasks = before.queue?.tasks !== after.queue?.tasks;
  return hasNewBaseline || hasOtherTasks || ANNOUNCED.some((field) => before[field] !== after[field]);
}
