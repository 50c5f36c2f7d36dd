// How a backlog begins: on which branch, and with which version of its file.
import { join } from "node:path";
import type { GoalEvent } from "../../../goal/events.ts";
import type { GoalState } from "../../../goal/state.ts";
import type { FileFacts, Tip } from "../../../goal/tasks/queue.ts";
import { GoalError, invalidParams } from "../../../protocol/errors.ts";
import { type ControllerContext, checkoutOf, withoutCancelling, workspaceOf } from "../../context.ts";
import type { TaskFile } from "../../ports/task-files.ts";
import type { Place } from "../../ports/workspace.ts";
import { filesOf } from "../../work/places.ts";
import { treesNoted } from "../../work/trees.ts";
import type { OnFailure, Opening } from "../mode.ts";
import { fileNameOf, idsAlsoIn, listing, parsedOrNone, readTaskFile, recordsOf } from "./backlog-list.ts";
import { archiveEarlierRun, notesBeside, notesFor, readNotes } from "./backlog-notes.ts";
import { assertUnclaimed } from "./claims.ts";

/** The task file as it is in the user's checkout. undefined if the backlog has none. */
export async function usersFile(
  context: ControllerContext,
  goal: Pick<GoalState, "spec">,
): Promise<TaskFile | undefined> {
  const name = fileNameOf(context, goal);
  if (name?.startsWith("../")) throw invalidParams("/backlog/file", "must lie inside the workspace");
  return name === undefined ? undefined : readTaskFile(context, join(context.ports.cwd, name));
}

export async function validateBacklog(context: ControllerContext, goal: GoalState): Promise<void> {
  const { git, snapshots } = context.ports;
  const checkout = checkoutOf(context);
  const file = await usersFile(context, goal);
  recordsOf(goal, file);
  if (!(await git.head(checkout))?.commit || !(await snapshots.isPossible(checkout))) {
    throw new GoalError("unavailable", "A backlog needs a git repository with a commit.");
  }
  await git.assertCanCommit(checkout, file?.branchName);
  await assertUnclaimed(context, goal, file?.branchName);
}

/** Whether a file holds work of the user's that HEAD lacks. Editors and git may differ on line ends. */
async function isUncommitted(context: ControllerContext, place: Place, name: string): Promise<boolean> {
  const plain = (text: string | undefined): string | undefined => text?.replaceAll("\r\n", "\n");
  const committed = await context.ports.branches.textAt(place, "HEAD", name);
  return plain(readNotes(context, join(place.cwd, name))) !== plain(committed);
}

/**
 * Makes a branch that only a remote has, and returns whether the checkout's file has gained tasks that the branch lacks.
 * If it has, and the branch was merged long ago, the branch catches up, since the new tasks are about today's code.
 */
async function prepareBranch(
  context: ControllerContext,
  name: string,
  file: TaskFile,
  onFailure: OnFailure,
): Promise<boolean> {
  const { git, branches } = context.ports;
  const [checkout, steady] = [checkoutOf(context), checkoutOf(withoutCancelling(context))];
  const branch = file.branchName;
  if (!branch) return false;
  const local = await git.commitNamed(checkout, `refs/heads/${branch}`);
  const remote = local ? undefined : await branches.onRemote(checkout, branch);
  const commit = local ?? remote?.commit;
  if (!commit) return false;
  if (remote) {
    onFailure(() => branches.set(steady, branch, undefined));
    await branches.set(checkout, branch, commit, remote.name);
  }
  const common = await branches.mergeBase(checkout, "HEAD", commit);
  if (common && (await branches.textAt(checkout, common, name)) === file.text) return false;
  const theirs = await parsedOrNone(context, name, await branches.textAt(checkout, commit, name));
  if (theirs && idsAlsoIn(theirs, file.tasks).length === file.tasks.length) return false;
  const head = await git.commitNamed(checkout, "HEAD");
  if (
    head &&
    head !== commit &&
    common === commit &&
    !(await branches.move(checkout, { branch, to: head, ownFiles: [] }))
  ) {
    onFailure(() => branches.set(steady, branch, commit));
  }
  return true;
}

/** Writes a file in the workspace, and puts it back should the request fail. */
function writeFile(context: ControllerContext, path: string, text: string, onFailure: OnFailure): void {
  const before = readNotes(context, path);
  if (before === text) return;
  onFailure(async () => context.ports.taskFiles.write(path, before));
  context.ports.taskFiles.write(path, text);
}

async function beginNotes(
  context: ControllerContext,
  place: Place,
  { taskFile, branch }: { taskFile: string; branch: string | undefined },
  onFailure: OnFailure,
): Promise<Omit<FileFacts, "isDraft">> {
  if (!branch) return { notes: "none", archive: [] };
  const name = notesBeside(taskFile);
  const archive = await archiveEarlierRun(context, place, { taskFile, branch }, onFailure);
  const isDraft = (await isUncommitted(context, place, name)) || (await context.ports.branches.isIgnored(place, name));
  if (!isDraft) return { notes: "committed", archive };
  const path = join(place.cwd, name);
  writeFile(context, path, notesFor(branch, readNotes(context, path), archive.length > 0), onFailure);
  return { notes: "draft", archive: [] };
}

/** A queue at the workspace's HEAD. A backlog starts from its branch alone, so the user's uncommitted work is not in it. */
export async function queueOpening(
  context: ControllerContext,
  goal: GoalState,
  file: FileFacts | null,
): Promise<{ tip: Tip; events: GoalEvent[] }> {
  const { branches, git } = context.ports;
  const place = filesOf(context, goal);
  const commit = (await git.head(place))?.commit;
  if (!commit) throw new GoalError("unavailable", "A backlog needs a git repository with a commit.");
  const tip = { commit, tree: await branches.filesOf(place, commit) };
  const isResumed = goal.startCommit && goal.startCommit !== commit && (await git.commitNamed(place, goal.startCommit));
  const start = isResumed ? await branches.filesOf(place, isResumed, tip) : tip.tree;
  const trees = {
    start,
    base: start,
    original: tip.tree,
    latest: tip.tree,
    latestBy: "goal",
    uncommittedFile: null,
  } as const;
  return {
    tip,
    events: [{ type: "queueOpened", tip, branch: await branches.current(place), file }, treesNoted(trees)],
  };
}

export async function openBacklog(context: ControllerContext, goal: GoalState, onFailure: OnFailure): Promise<Opening> {
  const { taskFiles } = context.ports;
  const [name, mine] = [fileNameOf(context, goal), await usersFile(context, goal)];
  if (!name || !mine) {
    const begin = async (placed: GoalState): Promise<GoalEvent[]> => [
      ...(await queueOpening(context, placed, null)).events,
      ...listing(context, placed, undefined),
    ];
    return { isFromBranchAlone: true, begin };
  }
  const isDraft = await isUncommitted(context, checkoutOf(context), name);
  const isNewer = await prepareBranch(context, name, mine, onFailure);

  const begin = async (placed: GoalState): Promise<GoalEvent[]> => {
    const place = workspaceOf(context, placed);
    const path = join(place.cwd, name);
    const there = await parsedOrNone(context, name, readNotes(context, path));
    let file = there ?? mine;
    if (isDraft || isNewer || !there) {
      const done = idsAlsoIn(mine, there?.tasks.filter(({ state }) => state === "complete") ?? []);
      file = await taskFiles.parse(path, mine.marked(done));
      writeFile(context, path, file.text, onFailure);
    }
    const notes = await beginNotes(context, place, { taskFile: name, branch: mine.branchName }, onFailure);
    return [...(await queueOpening(context, placed, { isDraft, ...notes })).events, ...listing(context, placed, file)];
  };
  return { branch: mine.branchName, isFromBranchAlone: true, begin };
}
