// What the controller needs to land tasks on a line of commits, and to have a branch follow it.
import type { Tip } from "../../goal/tasks/queue.ts";
import type { SnapshotPlace } from "./snapshots.ts";
import type { Place } from "./workspace.ts";

export interface BranchMove {
  /** A branch's name, or HEAD if that is detached. */
  branch: string;
  to: string;
  /** Lets it move other than forward, if it stands at this commit. */
  backFrom?: string | undefined;
  /** The controller's own files. The user's edits to them stay on disk, and do not hold the branch back. */
  ownFiles: string[];
}

/** Paths are relative to `cwd`. No hook runs. A failure of git or of the disk is `unavailable`. */
export interface Branches {
  /** The branch that is checked out, or HEAD if none is. */
  current(place: Place): Promise<string>;
  /** The commit of a branch that only a remote has, origin's first. */
  onRemote(place: Place, branch: string): Promise<{ commit: string; name: string } | undefined>;
  /** Points a branch that nobody has checked out at `commit`, or deletes it. It then pulls from `upstream`. */
  set(place: Place, branch: string, commit: string | undefined, upstream?: string): Promise<void>;
  /** Moves the branch, and its files if it is checked out here. Returns why not, if git does not allow it. */
  move(place: Place, move: BranchMove): Promise<string | undefined>;
  mergeBase(place: Place, one: string, other: string): Promise<string | undefined>;
  /** A file's text as a checkout of `revision` would write it. undefined if that lacks it. */
  textAt(place: Place, revision: string, path: string): Promise<string | undefined>;
  isIgnored(place: Place, path: string): Promise<boolean>;
  /** The snapshot of a checkout of `commit`. With `like`, it is that snapshot with the changes between the commits. */
  filesOf(place: SnapshotPlace, commit: string, like?: Tip): Promise<string>;
  /** Merges snapshots three ways. A text file in conflict gets markers; any other stays as in `ours`. */
  merge(
    place: SnapshotPlace,
    trees: { base: string; ours: string; theirs: string },
  ): Promise<{ tree: string; conflicts: string[] }>;
  /** The files of `to` that have gained one of `merge`'s markers since `from`. */
  withMarkers(place: Place, from: string, to: string): Promise<string[]>;
  /** Detaches a scratch tree's HEAD at `commit`, with nothing staged or in progress. No file changes. */
  standAt(place: Place, commit: string): Promise<void>;
  /** The goal of a live process that has claimed one of `names` in this repository. */
  claimant(place: Place, names: string[]): Promise<Claimant | undefined>;
  /** Claims all of `names` until the result is called or this process ends. If one is taken, returns who has it. */
  claim(place: Place, names: string[], by: Claimant): Promise<Claimant | (() => void)>;
}

export interface Claimant {
  key: string;
  id: string;
}
