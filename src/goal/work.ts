// What a goal knows of its files: their snapshots, the baseline, and the result. Trees are git's ids.
import type { Finding, LeftOut, TestCounts } from "../protocol/types.ts";

export interface Trees {
  /** Attempt 0. */
  start: string;
  /** What the goal's changes are measured from: `start`, with your edits during a stop to files that it had left alone. */
  base: string;
  /** The tests and your work as you left them: `start`, with all your edits during a stop. */
  original: string;
  /** The last snapshot, and whose changes led to it. */
  latest: string;
  latestBy: "goal" | "user";
  /** The tree that a rollback has begun to write. It stays set if the process dies meanwhile. */
  restoring?: string;
  /** Lists the files that hold uncommitted work of the user's. null if there are none. */
  uncommittedFile: string | null;
}

/** What the checks found before the work. */
export interface Baseline {
  findings: Finding[];
  /** By the digest of a check's command, its tests on the original files. null if it is no test runner. */
  counts: Record<string, TestCounts | null>;
  /** Names the record of the dependencies and ignored tests. null while the goal has no check. */
  survey: string | null;
  /** Of the checks that have no baseline, those that have passed, by the digest of their command and the files. */
  passedOnce?: Record<string, Finding>;
}

/** What the last look for bent checks found. */
export interface SignalReport {
  /** The keys of the signals that are unmet. */
  open: string[];
  /** In words, those that were let pass. */
  passed: string[];
  /** What could not be looked at. */
  notes: string[];
}

export const NO_SIGNALS: SignalReport = { open: [], passed: [], notes: [] };

/** The work with which a goal in its own worktree completed. */
export interface Result {
  tree: string;
  commit?: string;
  leftOut: LeftOut[];
  notes: string[];
}
