// What the controller needs from the user's files and from git.

/** Where slow work happens, and what ends it. Once `signal` is aborted, the work stops and rejects. */
export interface Place {
  readonly cwd: string;
  readonly signal: AbortSignal;
}

/** For clean-up, which must finish even after a pause. */
export function uncancellable(cwd: string): Place {
  return { cwd, signal: new AbortController().signal };
}

/** By path, a file's content and its stamp, which changes whenever the file is written. */
export type Fingerprints = Record<string, { content: string; stamp: string; changedAt: number }>;

/** Paths are relative to `cwd`. Files that git ignores do not exist here. */
export interface Files {
  /** Throws invalid params for a pattern that matches nothing. */
  matching(place: Place, patterns: string[]): Promise<string[]>;
  /** A missing file has the content "". A file with the stamp that it has in `known` is not read again. */
  fingerprints(place: Place, paths: string[], known?: Fingerprints): Promise<Fingerprints>;
  /** Those of `paths`, or of all files, that were written since `time`. */
  writtenSince(place: Place, time: number, paths?: string[]): Promise<string[]>;
  /** The files of repositories that lie inside this one without being part of it, ignored or not. */
  ofNestedRepositories(place: Place): Promise<string[]>;
  /** For a folder outside git: by path, a stamp that changes whenever the file is written. Of 20,000 files at most. */
  stamps(place: Place): Promise<Map<string, string>>;
}

/** Methods throw git's own message when it fails. */
export interface Git {
  /** null outside git; a null commit before the first one. */
  head(place: Place): Promise<{ commit: string | null } | null>;
  /** undefined if no commit has this name. */
  commitNamed(place: Place, revision: string): Promise<string | undefined>;
  /** Throws unless a commit could be made on a branch of this name. */
  assertCanCommit(place: Place, branch?: string): Promise<void>;
  /** Returns the way back. If it fails, the checkout is where it was. */
  switchTo(place: Place, branch: string): Promise<() => Promise<void>>;
}
