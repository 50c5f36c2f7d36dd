// What the workflow, its activity and goalctl tell each other. All of it may enter a workflow's history, so none of
// it holds a check's output, a diff or a model's words. Running workflows store these shapes: only add to them.
import type { GoalProgress, GoalRow, GoalSpec, Params } from "../../protocol/types.ts";

export const WORKFLOW_TYPE = "goalWorkflow";
export const TASK_QUEUE = "goalctl";
export const COMMAND_SIGNAL = "command";
export const HEARTBEAT_SEC = 30;
/** The type of the failure with which a workflow ends if its goal cannot be created. Its detail is the RpcError. */
export const REFUSED = "GoalRefused";

export interface GoalOrder {
  /** The goal always gets a worktree, so the mode `solo` becomes `worker`. */
  spec: GoalSpec;
  /** The git repository, as a URL that the workers can fetch from and push to. */
  remote: string;
  /** The branch or tag of the remote to start from. Without it, the snapshot that goalctl has pushed for `id`. */
  from?: string | undefined;
  /** The goal's id. Default: a new one. */
  id?: string | undefined;
  /** The folder to work in, from the top of the repository. */
  folder?: string | undefined;
  /** As `provider/id`. Default: the worker's. */
  model?: string | undefined;
  /** Whose commits they are. Default: the worker's git identity. */
  author?: { name: string; email: string } | undefined;
  /** How soon a dead worker is noticed. */
  heartbeatSec?: number | undefined;
  /** End the workflow when the goal stops short too. Otherwise it waits to be resumed. */
  endWhenStopped?: boolean | undefined;
}

type CommandMethod = "goal/pause" | "goal/resume" | "goal/steer";

/** A request for the goal. Its `id` makes it apply once, however many workers see it. */
export type GoalCommand = { [M in CommandMethod]: { id: string; method: M; params: Params<M> } }[CommandMethod];

/** Where a goal's snapshots and sealed state are, and what opens them. */
export interface Whereabouts {
  id: string;
  remote: string;
  key: string;
}

/** One stretch of work on one worker, from when it takes the goal until the goal rests. */
export interface Shift extends Whereabouts {
  order: GoalOrder;
  number: number;
}

export interface GoalSummary extends GoalRow {
  /** The head of `branch` on the remote, once the goal is complete. */
  commit: string | null;
}

export interface ShiftEnd {
  summary: GoalSummary;
  /** The commit on the remote that holds the goal's state. */
  saved: string;
  answered: string[];
  /** When a goal that waits must go on, in epoch milliseconds. */
  wakeAt?: number | undefined;
}

/** The details of a heartbeat. The next worker gets the last ones. */
export interface Beat {
  summary?: GoalSummary;
  saved?: string;
  progress?: GoalProgress;
  /** Why the state cannot be pushed just now. */
  trouble?: string | undefined;
}

/** The workflow's memo `goal`, which the server gives out with no worker's help. */
export interface Notice extends Whereabouts {
  objective: string;
  inbox: GoalCommand[];
  summary?: GoalSummary | undefined;
  saved?: string | undefined;
}

export interface GoalActivities {
  newGoalKey(): Promise<string>;
  workOnGoal(shift: Shift): Promise<ShiftEnd>;
}

export function inWorktree(spec: GoalSpec): GoalSpec {
  const mode = !spec.mode || spec.mode === "solo" ? "worker" : spec.mode;
  return { ...spec, mode, worktree: spec.worktree || true };
}
