// What the controller needs to record a goal's work. A snapshot is a git tree of the whole work tree.
import type { ChangedFile, LeftOut } from "../../protocol/types.ts";
import type { Place } from "./workspace.ts";

/** The goal that snapshots are kept for. */
export interface SnapshotOwner {
  /** Its refs are under `refs/goalctl/<key>/`. */
  key: string;
  /** Its private folder, which exists. */
  folder: string;
}

export interface SnapshotPlace extends Place {
  owner: SnapshotOwner;
  /** Whether changes outside `cwd` count too, as they do in a worktree that the goal made. */
  coversRepository: boolean;
}

export interface Snapshot {
  tree: string;
  leftOut: LeftOut[];
}

export type Change = Pick<ChangedFile, "path" | "status">;

export interface FileDiff extends ChangedFile {
  /** This file's part of the unified diff, header included. */
  patch: string;
  isCut: boolean;
}

export interface DiffOptions {
  /** Files or folders, taken literally. Default: all. */
  paths?: string[] | undefined;
  /** The most bytes of patch for one file, and for all of them together. Every file is still listed. */
  maxFileBytes: number;
  maxBytes: number;
}

/**
 * Paths are relative to `cwd`, and without `coversRepository` those outside it are never listed.
 * Every tree that a method returns is kept from `git gc`. A failure is `unavailable`, with its cause.
 */
export interface Snapshots {
  /** False outside git, and in a folder that an outer repository ignores. */
  isPossible(place: Place): Promise<boolean>;
  /** Fails if the snapshot `earlier` is gone. */
  take(place: SnapshotPlace, earlier?: string): Promise<Snapshot>;
  /**
   * Called right after checks have run. The untracked files that appeared since the last snapshot are their output.
   * Each stays out of later snapshots for as long as only checks write it.
   */
  setAsideCheckOutput(place: SnapshotPlace): Promise<void>;
  /** The full id of the tree that `name`, a whole or shortened object id, stands for. undefined if it is not there. */
  resolve(place: Place, name: string): Promise<string | undefined>;
  changes(place: SnapshotPlace, from: string, to: string): Promise<Change[]>;
  /** The changed paths for each pair of trees, from one run of git. */
  changesOfEach(place: SnapshotPlace, pairs: [from: string, to: string][]): Promise<string[][]>;
  diff(place: SnapshotPlace, from: string, to: string, options: DiffOptions): Promise<FileDiff[]>;
  /** `tree`, with `paths` as they are in `source`. One that `source` lacks is removed. */
  overlay(place: SnapshotPlace, tree: string, source: string, paths: string[]): Promise<string>;
  /**
   * Gives `paths` on disk the bytes and modes that they have in `tree`, and removes those that it lacks.
   * Each file is replaced in one step. If it fails, what it had changed is put back.
   */
  restore(place: SnapshotPlace, tree: string, paths: string[]): Promise<void>;
  /** A shell command, for `cwd`, with which a model does the same as `restore`. */
  restoreCommand(place: SnapshotPlace, tree: string, paths: string[]): Promise<string>;
  /** Brings the secrets that were set aside with `tree` back, where they are missing or differ. Returns their paths. */
  restoreSecrets(place: SnapshotPlace, tree: string, except?: string[]): Promise<string[]>;
  /** The files of a snapshot just taken that hold work which HEAD lacks. */
  uncommitted(place: SnapshotPlace, tree: string): Promise<string[]>;
  /**
   * Which of `paths`, uncommitted in `start`, have lost that work in `now`, where no commit or stash has it either.
   * A file that was edited further has not lost it. `commit` was HEAD at the start.
   */
  thrownAway(
    place: SnapshotPlace,
    work: { commit: string | null; start: string; now: string; paths: string[] },
  ): Promise<string[]>;
  /** Deletes the goal's refs. */
  forget(place: Place, key: string): Promise<void>;
}
