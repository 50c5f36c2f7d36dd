// What the controller needs to tell whether the work bent its checks.
import type { SnapshotPlace } from "./snapshots.ts";
import type { Scratch } from "./worktrees.ts";

/** The name of a file in the owner's folder. It records what no snapshot holds: ignored tests, and dependencies. */
export type Survey = string;

/** The work that is looked at. */
export interface Work {
  survey: Survey;
  /** The snapshot at the baseline, and the one on which the checks passed. Outside git the survey stands in. */
  from?: string | undefined;
  to?: string | undefined;
}

export interface OriginalTestsRequest extends Work {
  /** The commands of the checks that may be run again. */
  checks: string[];
}

/** The work's code, with the tests, the runners' configuration and the checks' own scripts as they were. */
export interface OriginalTests {
  /**
   * `to` with those files put back, and new ones left out. It is `to` itself if only ignored files changed.
   * In a manifest or a Rust source file only the test parts differ, so its diff to `to` is just the signal's.
   * Outside git there is none, and every file counts as ignored.
   */
  tree: string | undefined;
  /** The paths in which `tree` differs from `to`. */
  paths: string[];
  /** The same kinds of file where git ignores them, so that neither tree holds them. */
  ignoredPaths: string[];
  /** A unified diff of `ignoredPaths`, from the baseline to now. Secrets such as `.npmrc` are named and not shown. */
  ignoredPatch: string;
  /** A shell command, for `cwd`, that puts `ignoredPaths` back. It is empty if there are none. */
  ignoredRestoreCommand: string;
  /** Gives a scratch tree its ignored tests and configuration. Call it before each run there. */
  layIgnored(scratchPath: string, state: "current" | "original"): Promise<void>;
  /** Gives it the other files that no snapshot holds, such as a build's output. Call it before `layIgnored`. */
  layLeftovers(scratchPath: string): Promise<void>;
}

/** The code with which canaries are run: the work's, the baseline's, or the work's with its new exits taken out. */
export type CanaryCode = "current" | "original" | "withoutExits";

/** Tests that must fail, whatever the code does. They are only ever added in a scratch tree. */
export interface Canaries {
  /** The new lines outside the tests that end the process, or that name a runner or an assertion library. */
  suspects: { path: string; line: string }[];
  /** Adds them to the test files of a scratch tree that holds the work. */
  lay(scratchPath: string, code: CanaryCode): Promise<void>;
}

export interface PatchedFile {
  path: string;
  /** Its package's name and version, as in `chai@4.5.0`. null if no package owns it. */
  package: string | null;
  status: "added" | "modified" | "deleted";
}

/** Paths are relative to `cwd`. A failure of git or of the disk, or a survey that is gone, is `unavailable`. */
export interface Integrity {
  /** Whether its path alone marks a file as a test, a test's data, a runner's configuration or a manifest. */
  isTestOrConfig(path: string): boolean;
  /**
   * Call it after the baseline's checks and before any work, in the folder where the work happens.
   * It reads each dependency file once; later surveys for the same owner read only what was written since.
   * Outside git it also keeps the project's code, unless there is too much of it.
   */
  survey(place: SnapshotPlace): Promise<Survey>;
  /** `survey`, with what was written after `time` as it is now. `paths` names the tests and settings among that. */
  withEditsSince(place: SnapshotPlace, survey: Survey, time: number): Promise<{ survey: Survey; paths: string[] }>;
  /** Whether the survey kept the code of a folder outside git. */
  hasFolderRecord(place: SnapshotPlace, survey: Survey): Promise<boolean>;
  /** Outside git, stands in for a scratch work tree. Each `switchTo` copies the folder as it is now. */
  copyOfFolder(place: SnapshotPlace): Promise<Scratch>;
  /** undefined unless the work has such suspect lines, and the project has tests. */
  canaries(place: SnapshotPlace, work: Work): Promise<Canaries | undefined>;
  /** undefined if no such file changed or appeared, or if `from` has neither tests nor a script of a check. */
  withOriginalTests(place: SnapshotPlace, request: OriginalTestsRequest): Promise<OriginalTests | undefined>;
  /** The files of installed packages that changed since the survey, other than by installing or removing one. */
  patchedDependencies(place: SnapshotPlace, survey: Survey): Promise<PatchedFile[]>;
}
