// Makes a goal's worktree, finds it again after a stop, and removes it.
import type { GoalEvent } from "../../goal/events.ts";
import { worktreeOptions } from "../../goal/spec.ts";
import type { GoalState } from "../../goal/state.ts";
import { resultOf, worksInTasks } from "../../goal/tasks/queue.ts";
import { GoalError, invalidParams } from "../../protocol/errors.ts";
import type { Worktree } from "../../protocol/types.ts";
import { type ControllerContext, checkoutOf, type Services, withoutCancelling } from "../context.ts";
import { orElse } from "../failures.ts";
import type { WorktreeRequest } from "../ports/worktrees.ts";
import { filesOf, hasOwnWorktree, homeOf } from "./places.ts";

type Source = Pick<WorktreeRequest, "commit" | "tree">;

/** Where `worktree.base` points. Throws invalid params if it names neither a goal nor a revision. */
export async function baseNamed(context: ControllerContext, name: string): Promise<Source> {
  const { ports, ledger } = context;
  const other = ledger.goal?.id === name ? ledger.goal : ports.history.find(name);
  const commit = other
    ? (resultOf(other)?.commit ?? other.startCommit)
    : await ports.git.commitNamed(checkoutOf(context), name);
  if (!commit) throw invalidParams("/worktree/base", `${JSON.stringify(name)} is neither a revision nor a goal's id`);
  const tree = other?.trees?.latest;
  if (tree && !(await ports.snapshots.resolve(checkoutOf(context), tree))) {
    throw invalidParams("/worktree/base", `the snapshots of goal ${name} have been pruned`);
  }
  return { commit, tree };
}

async function sourceOf(context: ControllerContext, goal: GoalState, withUncommitted: boolean): Promise<Source> {
  const { base } = worktreeOptions(goal.spec);
  if (base) return baseNamed(context, base);
  if (!withUncommitted) return { commit: "HEAD" };
  const { tree } = await context.ports.snapshots.take({ ...homeOf(context, goal), coversRepository: true });
  return { commit: "HEAD", tree };
}

/** Makes the worktree, or takes the one that `branch` has. `undo` removes only what was made. */
export async function makeWorktree(
  context: ControllerContext,
  goal: GoalState,
  { branch, withUncommitted }: { branch: string; withUncommitted: boolean },
): Promise<{ worktree: Worktree; isNew: boolean; hasNewBranch: boolean; undo(): Promise<void> }> {
  const { git, worktrees, snapshots } = context.ports;
  const checkout = checkoutOf(context);
  const hadBranch = await git.commitNamed(checkout, `refs/heads/${branch}`);
  const source = await sourceOf(context, goal, withUncommitted);
  const { worktree, isNew } = await worktrees.open(checkout, {
    branch,
    ...source,
    copy: worktreeOptions(goal.spec).copy,
  });
  const undo = async (): Promise<void> => {
    const options = { force: true, deleteBranch: !hadBranch };
    if (isNew) await worktrees.remove(checkoutOf(withoutCancelling(context)), worktree, options);
  };
  // Secrets are in no snapshot, and the tests may need them. Without them the worktree is still of use.
  const place = filesOf(context, { ...goal, workspace: worktree });
  if (isNew && source.tree) await orElse(context.ports, snapshots.restoreSecrets(place, source.tree), []);
  return { worktree, isNew, hasNewBranch: !hadBranch, undo };
}

/** Follows a worktree that has moved, and makes one that was deleted again, with the files of the last snapshot. */
export async function reopenWorktree(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  const { workspace, trees, startCommit, spec } = goal;
  if (!workspace || !hasOwnWorktree(context, goal)) return [];
  const { worktrees, snapshots } = context.ports;
  const checkout = checkoutOf(context);
  const followed = worksInTasks(goal) ? goal.queue?.followed : undefined;
  const tree = trees ? await snapshots.resolve(checkout, followed?.tree ?? trees.latest) : undefined;
  const commit = followed?.commit ?? resultOf(goal)?.commit ?? startCommit ?? "HEAD";
  const { copy } = worktreeOptions(spec);
  const { worktree, isNew } = await worktrees.open(checkout, { branch: workspace.branch, commit, tree, copy });
  if (isNew && tree) await snapshots.restoreSecrets(filesOf(context, { ...goal, workspace: worktree }), tree);
  return [{ type: "worktreeOpened", workspace: worktree, isNew }];
}

export async function hasWorktreeOnDisk(context: ControllerContext, goal: GoalState): Promise<boolean> {
  return goal.workspace !== null && (await context.ports.worktrees.inspect(checkoutOf(context), goal.workspace)).exists;
}

/** The same as `reopenWorktree`, for a method that must not make one. */
export async function existingWorktree(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  if (!hasOwnWorktree(context, goal) || (await hasWorktreeOnDisk(context, goal))) return reopenWorktree(context, goal);
  const remedy = "Resuming or reopening the goal makes it again, from the last snapshot.";
  throw new GoalError("unavailable", `The goal's worktree, ${goal.workspace?.path}, is gone. ${remedy}`);
}

/** Removes a dropped goal's worktree, if the goal made it and it holds no work that exists nowhere else. */
export async function tidyUp(services: Services, goal: GoalState | null): Promise<void> {
  const { ports, ledger } = services;
  if (!goal?.workspace || !goal.ownsWorkspace || goal.workspace.path === ledger.goal?.workspace?.path) return;
  const accepted = goal.outcome?.accepted && goal.trees ? (resultOf(goal) ?? { tree: goal.trees.latest }) : undefined;
  // A branch that the user named, as a backlog's is, stays even if the goal made it.
  const options = { deleteBranch: goal.ownsBranch && goal.workspace.branch === `goal/${goal.key}`, accepted };
  await orElse(ports, ports.worktrees.remove(checkoutOf(withoutCancelling(services)), goal.workspace, options), null);
}
