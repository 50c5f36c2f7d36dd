// What the controller needs to give a goal a work tree of its own, to commit the result and to bring it home.
import type { LeftOut, Worktree } from "../../protocol/types.ts";
import type { SnapshotPlace } from "./snapshots.ts";
import type { Place } from "./workspace.ts";

export interface WorktreeRequest {
  branch: string;
  /** Where the branch starts, if it does not exist yet. */
  commit: string;
  /** A snapshot, which is laid over the branch as uncommitted work. */
  tree?: string | undefined;
  /** More ignored files to copy, in gitignore syntax, from the top of the repository. */
  copy?: string[] | undefined;
}

/** A throwaway work tree. The signal of the place that it was made from ends its work, but never its removal. */
export interface Scratch {
  /** The folder that stands where `cwd` does in its own tree. */
  readonly path: string;
  /** Replaces the path of the tree that it was made from with its own, in a command or an environment value. */
  rewrite(text: string): string;
  /** Gives it the files of another snapshot, and removes what runs left behind. */
  switchTo(tree: string): Promise<void>;
  /** Leaves no trace of it. It may be called twice. */
  remove(): Promise<void>;
}

/** A snapshot of a goal's work, and the commit that was made of it, if one was. */
export interface WorkResult {
  tree: string;
  commit?: string | undefined;
}

/** The goal's changes are those from the snapshot `startTree` to the snapshot `tree`. */
export interface GoalWork {
  startCommit: string;
  startTree: string;
  tree: string;
  /** The results with which the goal completed before it was reopened, oldest first. */
  earlier?: WorkResult[] | undefined;
}

export interface CommitTitle {
  /** What was done, in the user's words. It is cut to one line and fitted to the repository's convention. */
  title: string;
  /** The whole message, used in place of the convention. `{{title}}` and `{{id}}` are filled in. */
  template?: string | undefined;
  id?: string | undefined;
}

/** An edit inside a submodule is in `leftOut` as `repository`. It stays in the worktree, and an accept brings it. */
export type CommitResult =
  | { kind: "committed"; commit: string; leftOut: LeftOut[]; userWorkBeneath: boolean }
  | { kind: "nothing"; leftOut: LeftOut[] }
  | { kind: "hook_refused"; output: string }
  | { kind: "title_refused"; title: string; output: string }
  | { kind: "cannot_commit"; cause: "identity" | "signing"; output: string };

export interface AcceptableWork extends GoalWork {
  /** The commit that was made of `tree`, if one was. */
  commit?: string | undefined;
}

export interface ReadyAccept {
  kind: "ready";
  work: AcceptableWork;
  /** The checkout's commit now. */
  head: string;
  /** The checkout's snapshot now, and as it will be. */
  before: string;
  merged: string;
  /** Whether the checkout has changes that the goal never saw, so that the checks must pass on `merged` first. */
  hasMoved: boolean;
}

export type AcceptPlan =
  | ReadyAccept
  | { kind: "conflict"; paths: string[] }
  /** The merge would delete or revert the user's uncommitted work in these files. */
  | { kind: "undoes"; paths: string[] }
  /** `commit` is the one that brought the work, or null if the work was left uncommitted. */
  | { kind: "accepted"; commit: string | null };

export interface Accepted {
  /** null if every file was left uncommitted, or the goal changed nothing. */
  commit: string | null;
  /** Files that were written but not committed: they hold the user's work too, or lie in a submodule. */
  uncommitted: string[];
  /** What stayed behind in the goal's worktree. */
  leftOut: LeftOut[];
}

/** What would be lost with a worktree and its branch. Our copies, dependencies and caches never count. */
export interface WorktreeContents {
  exists: boolean;
  /** Whether it has commits that no other branch or tag has. */
  hasUnmergedCommits: boolean;
  /** Uncommitted files that are neither in the checkout nor as they were given to it. */
  uncommitted: string[];
  ignored: string[];
}

export interface RemoveOptions {
  force?: boolean | undefined;
  deleteBranch?: boolean | undefined;
  /** A result that was accepted, and so is no loss. */
  accepted?: WorkResult | undefined;
}

/**
 * `place` is the user's checkout unless a method says otherwise. Paths in results are relative to its `cwd`.
 * A failure of git or of the disk is `unavailable`, with its cause.
 */
export interface Worktrees {
  /** The linked worktree that `cwd` lies in, or null. A submodule is not one. */
  enclosing(place: Place): Promise<Worktree | null>;
  /**
   * The worktree for `branch`, with submodules and dependencies, under `<repository>-worktrees/`.
   * One that is finished keeps its files, and is repaired if it or the project was moved, so call this on each resume.
   * One that is missing or half made is made again, and `isNew` says so. A failure leaves nothing behind.
   */
  open(place: Place, request: WorktreeRequest): Promise<{ worktree: Worktree; isNew: boolean }>;
  /**
   * A work tree with the files of `tree` and the dependencies of `place`, which may be a worktree. No hook runs.
   * Given a goal's private folder, the ignored files that are made in it are moved there when it is removed.
   */
  scratch(place: Place, tree: string, copy?: string[], goalFolder?: string): Promise<Scratch>;
  /** The folder with those files, if there are any. */
  savedFiles(goalFolder: string): Promise<string | undefined>;
  /**
   * In the goal's worktree, commits exactly the goal's changes on `branch` and leaves HEAD there. The parent is
   * `startCommit`, or the last commit in `earlier`, so a second call replaces the commit of the first.
   * Hooks run. What they change stays on disk and out of the commit, so take a snapshot afterwards.
   * Without `branch`, as in a task's tree, HEAD is left detached.
   */
  commit(place: SnapshotPlace, work: GoalWork & CommitTitle & { branch?: string }): Promise<CommitResult>;
  /**
   * Merges the goal's changes with the checkout's files, and changes nothing. It needs no worktree.
   * A held index lock, or a merge or rebase in progress, is `invalid_state`.
   */
  planAccept(place: SnapshotPlace, work: AcceptableWork): Promise<AcceptPlan>;
  /**
   * Writes the merged files and commits the goal's changes on the current branch. No hook runs again.
   * If the checkout has changed since the plan, that is `stale`. After any failure the checkout is as it was.
   * After a crash, a new plan and a second call finish the job.
   */
  applyAccept(place: SnapshotPlace, plan: ReadyAccept, title: CommitTitle): Promise<Accepted>;
  /** Says whether the worktree is there, and what it holds that exists nowhere else. */
  inspect(place: Place, worktree: Worktree, accepted?: WorkResult): Promise<WorktreeContents>;
  /** Removes the worktree. Without `force`, one that holds anything unique stays, and `kept` says what that is. */
  remove(place: Place, worktree: Worktree, options?: RemoveOptions): Promise<{ kept: WorktreeContents | null }>;
}
