// The branch that follows a queue's landings, and on which the user may go on working.
import type { GoalEvent } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import { isBehind, queueOf } from "../../goal/tasks/queue.ts";
import { type ControllerContext, workspaceOf } from "../context.ts";
import { filesOf, hasOwnWorktree } from "./places.ts";
import { advanced, changedPaths, treesNoted } from "./trees.ts";

/** Holds the landed commits while the queue's branch lacks them. */
export const landingBranch = ({ key }: GoalState): string => `goal/${key}-tasks`;

export const revisionOf = (branch: string): string => (branch === "HEAD" ? branch : `refs/heads/${branch}`);

export async function isOnBranch(context: ControllerContext, goal: GoalState): Promise<boolean> {
  return (await context.ports.branches.current(workspaceOf(context, goal))) === queueOf(goal).branch;
}

/** Fast-forwards the branch to the tip. Returns why not, if git does not allow it. */
export async function followTip(
  context: ControllerContext,
  goal: GoalState,
  ownFiles: string[],
): Promise<string | undefined> {
  const queue = queueOf(goal);
  if (!isBehind(queue)) return undefined;
  const { branch, tip } = queue;
  const whyNot = await context.ports.branches.move(workspaceOf(context, goal), { branch, to: tip.commit, ownFiles });
  if (!whyNot) context.ledger.record([{ type: "branchFollowed", tip }]);
  return whyNot;
}

/**
 * Takes in what the user has committed on the branch, so that it can go on following.
 * While tasks run, that holds only in the workspace, since a worker could have moved a branch that is free.
 * After a stop, a branch that had every landing is believed wherever it stands.
 */
export async function usersCommits(
  context: ControllerContext,
  goal: GoalState,
  { afterStop = false } = {},
): Promise<GoalEvent[]> {
  const { branches, git, snapshots } = context.ports;
  const queue = queueOf(goal);
  const { tip, branch } = queue;
  const place = { ...filesOf(context, goal), coversRepository: true };
  const commit = await git.commitNamed(place, revisionOf(branch));
  if (!commit || commit === tip.commit || !goal.trees) return [];
  if ((!afterStop || branch === "HEAD") && !(await isOnBranch(context, goal))) return [];
  const isBelieved = afterStop && !isBehind(queue);
  if (!isBelieved && (await branches.mergeBase(place, commit, tip.commit)) !== tip.commit) return [];

  const tree = await branches.filesOf(place, commit, tip);
  const paths = await changedPaths(context, place, tip.tree, tree);
  const goals = new Set(await changedPaths(context, place, goal.trees.base, tip.tree));
  // As in other modes, what the user does in the goal's own worktree is part of its result.
  const apart = hasOwnWorktree(context, goal) ? [] : paths.filter((path) => !goals.has(path));
  const base = await snapshots.overlay(place, goal.trees.base, tree, apart);
  const original = await snapshots.overlay(place, goal.trees.original, tree, paths);
  return [
    { type: "branchMoved", tip: { commit, tree } },
    treesNoted({ ...advanced(goal.trees, tree, "user"), base, original }),
  ];
}
