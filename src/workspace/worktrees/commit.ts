// Commits a goal's changes in its worktree, apart from the user's uncommitted work and through the repository's hooks.
import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Snapshot, SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { uncancellable } from "../../controller/ports/workspace.ts";
import type { CommitResult, CommitTitle, GoalWork } from "../../controller/ports/worktrees.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { LeftOut } from "../../protocol/types.ts";
import { tryGit } from "../git/run.ts";
import { snapshots } from "../snapshots/index.ts";
import { within } from "../snapshots/names.ts";
import { named, sortChanges } from "./committable.ts";
import { asCommitted } from "./filters.ts";
import { ask, commitOf, git, type Repository, refreshIndex, repositoryOf, treeOf } from "./git.ts";
import { records, type TreeRecord } from "./registry.ts";
import { commitTree, missingIdentity } from "./sign.ts";
import { commitMessage, usesConventionalCommits } from "./title.ts";
import { mergeTrees, pathsOf } from "./trees.ts";

const USER_WORK_TITLE = "Keep the uncommitted work that the goal started from";
const USER_WORK_TRAILER = "Goalctl-Uncommitted-Work: true";

type Request = GoalWork & CommitTitle & { branch?: string | undefined };
type Refusal = Exclude<CommitResult, { kind: "committed" | "nothing" }>;

interface Layers {
  /** The tree of the goal's commit. */
  tree: string;
  /** The tree of a commit that must be made beneath it, for the user's work. */
  beneath?: string;
  userWorkBeneath: boolean;
}

const refOf = (branch: string | undefined): string => (branch ? `refs/heads/${branch}` : "HEAD");

function recordAt(repository: Repository): TreeRecord | undefined {
  return records(repository).find(({ root }) => root === repository.cwd);
}

async function layersOf(repository: Repository, work: GoalWork, parent: string, paths: Set<string>): Promise<Layers> {
  const { startCommit, startTree, tree } = work;
  const search = [
    "rev-list",
    "-1",
    "--fixed-strings",
    `--grep=${USER_WORK_TRAILER}`,
    `${startCommit}..${parent}`,
    "--",
  ];
  const hasUserWork = (await git(repository, search)) !== "";
  if (!hasUserWork) {
    const base = await asCommitted(repository, startCommit, startTree, paths);
    const theirs = await asCommitted(repository, startCommit, tree, paths);
    const parted = await mergeTrees(repository, { base, ours: startCommit, theirs });
    if (parted.conflicts.length === 0) return { tree: parted.tree, userWorkBeneath: false };
  }
  const userChanges = await sortChanges(repository, startCommit, startCommit, startTree);
  const userTree = await asCommitted(repository, startCommit, startTree, pathsOf(userChanges.committable));
  const whole = { tree: await asCommitted(repository, userTree, tree, paths), userWorkBeneath: true };
  if (hasUserWork) return whole;
  return {
    ...whole,
    beneath: (await mergeTrees(repository, { base: startCommit, ours: parent, theirs: userTree })).tree,
  };
}

/** Puts HEAD at `commit`, on `branch` or detached, with `tree` staged and nothing in progress. No file changes. */
export async function standOn(
  repository: Repository,
  branch: string | undefined,
  commit: string,
  tree = commit,
): Promise<void> {
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(repository.gitDir, name)));
  // No worker runs now, so a lock in a work tree that we made is left from a crash.
  if (recordAt(repository)) rmSync(join(repository.gitDir, "index.lock"), { force: true });
  if (has("rebase-apply/applying")) await ask(repository, ["am", "--quit"]);
  if (has("rebase-apply", "rebase-merge")) await ask(repository, ["rebase", "--quit"]);
  if (has("sequencer", "CHERRY_PICK_HEAD", "REVERT_HEAD")) await ask(repository, ["cherry-pick", "--quit"]);
  if (has("MERGE_HEAD", "MERGE_MSG")) await git(repository, ["merge", "--quit"]);
  await git(repository, ["read-tree", "--reset", "--no-recurse-submodules", tree]);
  await git(repository, ["update-ref", "--no-deref", "-m", "goalctl: commit", refOf(branch), commit]);
  if (branch) await git(repository, ["symbolic-ref", "HEAD", refOf(branch)]);
  await refreshIndex(repository);
}

async function hasHook(repository: Repository, ...names: string[]): Promise<boolean> {
  const hooks = await tryGit(repository, ["rev-parse", "--git-path", "hooks"]);
  return names.some((name) => existsSync(resolve(repository.cwd, hooks.stdout.trimEnd(), name)));
}

/** Commits the index. Git writes the message file after pre-commit and before commit-msg, which tells who refused. */
async function commitWithHooks(
  repository: Repository,
  tree: string,
  parent: string,
  message: string,
): Promise<string | Refusal> {
  const messageFile = join(repository.gitDir, "COMMIT_EDITMSG");
  rmSync(messageFile, { force: true });
  const args = ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"];
  const { ok, message: output } = await tryGit(repository, args, { input: message });
  if (ok) {
    if ((await treeOf(repository, "HEAD")) === tree) return git(repository, ["rev-parse", "HEAD"]);
    // A hook has staged something. That has not been checked, and may be the user's work or a secret.
    const finalMessage = await git(repository, ["log", "-1", "--no-show-signature", "--format=%B"]);
    return commitTree(repository, tree, parent, finalMessage);
  }
  if (!existsSync(messageFile)) {
    if (await hasHook(repository, "pre-commit")) return { kind: "hook_refused", output };
  } else {
    const withoutHooks = await commitTree(repository, tree, parent, message);
    if (typeof withoutHooks !== "string") return withoutHooks;
    // The commit is not to blame on its title if the branch could not be moved.
    await git(repository, ["update-ref", "HEAD", parent]);
    if (await hasHook(repository, "commit-msg", "prepare-commit-msg"))
      return { kind: "title_refused", title: message.split("\n")[0] ?? "", output };
  }
  throw new GoalError("unavailable", `git commit failed: ${output}`);
}

async function commitLayers(
  repository: Repository,
  request: Request,
  parent: string,
  layers: Layers,
): Promise<string | Refusal> {
  const anonymous = await missingIdentity(repository);
  if (anonymous) return anonymous;
  const isConventional = await usesConventionalCommits(repository, request.startCommit);
  let below = parent;
  if (layers.beneath) {
    const title = isConventional ? `chore: ${USER_WORK_TITLE.toLowerCase()}` : USER_WORK_TITLE;
    const made = await commitTree(repository, layers.beneath, parent, `${title}\n\n${USER_WORK_TRAILER}`);
    if (typeof made !== "string") return made;
    below = made;
  }
  const commitAs = async (message: string): Promise<string | Refusal> => {
    await standOn(repository, request.branch, below, layers.tree);
    return commitWithHooks(repository, layers.tree, below, message);
  };
  const [message, conventional] = [commitMessage(request, isConventional), commitMessage(request, true)];
  const made = await commitAs(message);
  if (typeof made === "string" || made.kind !== "title_refused" || message === conventional) return made;
  // A hook may want conventional titles where the history does not show them yet.
  const again = await commitAs(conventional);
  return typeof again === "string" ? again : made;
}

/** What no snapshot holds, apart from the copies that we put there. */
function outsideSnapshots({ leftOut }: Snapshot, repository: Repository): LeftOut[] {
  const isCopy = within(recordAt(repository)?.copies ?? []);
  return leftOut
    .map(({ path, why }) => ({ path: join(repository.subfolder, path), why }))
    .filter(({ path }) => !isCopy(path));
}

/** lint-staged hides unstaged lines while it runs. Left so after a pause, the goal would seem to have removed them. */
async function undoHook(paused: SnapshotPlace, before: string): Promise<void> {
  const place = { ...paused, ...uncancellable(paused.cwd) };
  const changes = await snapshots.changes(place, before, (await snapshots.take(place)).tree);
  await snapshots.restore(place, before, [...pathsOf(changes.filter(({ status }) => status !== "added"))]);
}

export async function commit(place: SnapshotPlace, request: Request): Promise<CommitResult> {
  const { branch, startCommit, startTree, tree, earlier = [] } = request;
  const repository = await repositoryOf(place);
  const onDisk = await snapshots.take(place);
  const changes = await sortChanges(repository, startCommit, startTree, tree);
  const leftOut = named(repository, [
    ...outsideSnapshots(onDisk, repository),
    ...changes.leftOut,
    ...changes.inSubmodules.map(({ path }): LeftOut => ({ path, why: "repository" })),
  ]);
  const parent = earlier.findLast((result) => result.commit)?.commit ?? startCommit;
  const layers = await layersOf(repository, request, parent, pathsOf(changes.committable));
  const { userWorkBeneath } = layers;

  // Unless a commit is made, the branch ends where it was.
  let tip = (branch && (await commitOf(repository, refOf(branch)))) || parent;
  try {
    const isUnchanged = layers.tree === (await treeOf(repository, parent));
    const made = isUnchanged ? parent : await commitLayers(repository, request, parent, layers);
    if (typeof made !== "string") return made;
    tip = made;
    return made === startCommit
      ? { kind: "nothing", leftOut }
      : { kind: "committed", commit: made, leftOut, userWorkBeneath };
  } catch (error) {
    if (place.signal.aborted) await undoHook(place, onDisk.tree);
    throw error;
  } finally {
    await standOn({ ...repository, ...uncancellable(repository.cwd) }, branch, tip);
  }
}
