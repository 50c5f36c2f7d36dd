// Format 1 had no queue. Its backlogs worked in the workspace, and its teams on a branch for each task.
import type { GoalEvent } from "../../../goal/events.ts";
import { reduceAll } from "../../../goal/reducer.ts";
import type { GoalState } from "../../../goal/state.ts";
import type { Tip } from "../../../goal/tasks/queue.ts";
import { digest } from "../../../text/strings.ts";
import { type ControllerContext, checkoutOf, withoutCancelling } from "../../context.ts";
import type { Change } from "../../ports/snapshots.ts";
import { filesOf, taskFilesOf } from "../../work/places.ts";
import type { OnFailure } from "../mode.ts";
import { fileNameOf, recordsOf, storedFile } from "./backlog-list.ts";
import { edits } from "./backlog-marks.ts";
import { notesBeside } from "./backlog-notes.ts";
import { queueOpening } from "./backlog-start.ts";

const withWork = (id: string, from: Tip, tree: string): GoalEvent[] => [
  { type: "taskStarted", id },
  { type: "taskPlaced", id, from, tree, path: null },
];

/** Takes a half-done story's files out of the workspace, where they would keep the branch from following. */
async function takeHalfDoneWork(
  context: ControllerContext,
  goal: GoalState,
  { tip, except }: { tip: Tip; except: string[] },
  onFailure: OnFailure,
): Promise<string> {
  const { snapshots, files } = context.ports;
  const place = filesOf(context, goal);
  const now = (await snapshots.take(place)).tree;
  const changes = (await snapshots.changes(place, tip.tree, now)).filter(({ path }) => !except.includes(path));
  const prints = await files.fingerprints(
    place,
    changes.map(({ path }) => path),
  );
  // A committed file that was edited after the goal stopped holds the user's work.
  const isGoals = ({ path, status }: Change): boolean =>
    (goal.outcome?.changedFiles?.includes(path) ?? false) &&
    (status !== "modified" || (prints[path]?.changedAt ?? 0) <= goal.statusChangedAt);
  const paths = changes.filter(isGoals).map(({ path }) => path);
  const tree = await snapshots.overlay(place, tip.tree, now, paths);
  onFailure(() => snapshots.restore(filesOf(withoutCancelling(context), goal), now, paths));
  await snapshots.restore(place, tip.tree, paths);
  return tree;
}

export async function queueOfFormat1Backlog(
  context: ControllerContext,
  goal: GoalState,
  onFailure: OnFailure,
): Promise<GoalEvent[]> {
  const [name = "", file] = [fileNameOf(context, goal), await storedFile(context, goal)];
  if (file?.branchName) onFailure(await context.ports.git.switchTo(filesOf(context, goal), file.branchName));
  const users = goal.beforeQueue?.uncommitted ?? [];
  const notes = users.includes(notesBeside(name)) ? "draft" : "committed";
  const { tip, events } = await queueOpening(context, goal, { isDraft: users.includes(name), notes, archive: [] });

  const stages = new Map(goal.stages?.map((stage) => [stage.id, stage]));
  const tasks = recordsOf(goal, file).map((task) => {
    const { state, attempts = 0 } = stages.get(task.id) ?? {};
    return { ...task, attempts, ...(state === "skipped" && { state }) };
  });
  events.push({ type: "attemptClosed", at: goal.statusChangedAt }, { type: "tasksListed", tasks });
  const tree = await takeHalfDoneWork(context, goal, { tip, except: [name, notesBeside(name), ...users] }, onFailure);
  const active = goal.stages?.find(({ state }) => state === "active");
  if (tree !== tip.tree) events.push(...withWork(active?.id ?? "", tip, tree));
  return [...events, ...(await edits(context, reduceAll(goal, events), { mayReopen: true }))];
}

/** The work that a team's unmerged task has in its old worktree. That worktree is left as it is. */
export async function workOfFormat1Task(
  context: ControllerContext,
  goal: GoalState,
  id: string,
  tip: Tip,
): Promise<GoalEvent[]> {
  const { git, worktrees, branches, snapshots } = context.ports;
  const checkout = checkoutOf(context);
  const branch = `goal/${goal.key}-task-${digest(id).slice(0, 6)}`;
  const head = await git.commitNamed(checkout, `refs/heads/${branch}`);
  const commit = head && (await branches.mergeBase(checkout, head, tip.commit));
  if (!commit) return [];
  const { worktree } = await worktrees.open(checkout, { branch, commit });
  const place = taskFilesOf(context, goal, worktree.path);
  return withWork(id, { commit, tree: await branches.filesOf(place, commit) }, (await snapshots.take(place)).tree);
}
