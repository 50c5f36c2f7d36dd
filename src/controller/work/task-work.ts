// Reads a task's work from its tree.
import type { GoalEvent } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import { begunTasks, type Tip } from "../../goal/tasks/queue.ts";
import type { ControllerContext } from "../context.ts";
import { orElse } from "../failures.ts";
import type { SnapshotPlace } from "../ports/snapshots.ts";
import { taskFilesOf } from "./places.ts";

/**
 * `tree`, with the earlier tasks' work put back if a worker has moved HEAD to before it, as `git reset --hard HEAD~1` does.
 * undefined if HEAD still builds on `from`.
 */
export async function withEarlierWork(
  { ports: { branches } }: ControllerContext,
  place: SnapshotPlace,
  from: Tip,
  tree: string,
): Promise<string | undefined> {
  const common = await branches.mergeBase(place, "HEAD", from.commit);
  if (!common || common === from.commit) return undefined;
  const base = await branches.filesOf(place, common, from);
  return (await branches.merge(place, { base, ours: from.tree, theirs: tree })).tree;
}

/** The event with which a task leaves its tree. A task must be able to leave one that cannot be read. */
export async function leaving(
  context: ControllerContext,
  goal: GoalState,
  [id, { from, path }]: ReturnType<typeof begunTasks>[number],
  at: number,
): Promise<GoalEvent> {
  const snapshot = async (cwd: string): Promise<string | undefined> => {
    const place = taskFilesOf(context, goal, cwd);
    // A worker may have put another repository in its place.
    if (!(await context.ports.snapshots.resolve(place, from.commit))) return undefined;
    const { tree } = await context.ports.snapshots.take(place);
    return (await withEarlierWork(context, place, from, tree)) ?? tree;
  };
  return { type: "taskLeft", id, tree: path ? await orElse(context.ports, snapshot(path), undefined) : undefined, at };
}

/** After a crash, the tasks' trees still hold what their last attempts had done. */
export function leavingAll(context: ControllerContext, goal: GoalState, at: number): Promise<GoalEvent[]> {
  const inTrees = begunTasks(goal).filter(([, { path }]) => path);
  return Promise.all(inTrees.map((task) => leaving(context, goal, task, at)));
}
