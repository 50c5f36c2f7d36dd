// What the controller needs from the folders around it.
import type { Criterion, Finding, RunnerName, Settings } from "../../protocol/types.ts";
import type { MainAgent, ModelInfo, Runner, Spend } from "./agents.ts";
import type { Branches } from "./branches.ts";
import type { History } from "./history.ts";
import type { Integrity } from "./integrity.ts";
import type { Snapshots } from "./snapshots.ts";
import type { Store } from "./store.ts";
import type { TaskFiles } from "./task-files.ts";
import type { Files, Git, Place } from "./workspace.ts";
import type { Worktrees } from "./worktrees.ts";

export interface CheckOptions {
  /** Where each check's output is saved. Without it there are no logs. */
  logFolder?: string | undefined;
  /** The time, in epoch milliseconds, at which a running check is ended and no other is started. */
  endBy?: number | undefined;
  /** Applied to each command and to each value of the environment. */
  rewrite?: ((text: string) => string) | undefined;
  onStart?: ((criterion: Criterion) => void) | undefined;
  onEnd?: ((finding: Finding) => void) | undefined;
}

/** What works on the user's files. None of it needs a Pi. */
export interface WorkspacePorts {
  files: Files;
  git: Git;
  snapshots: Snapshots;
  worktrees: Worktrees;
  integrity: Integrity;
  branches: Branches;
  taskFiles: TaskFiles;
  runChecks(place: Place, criteria: Criterion[], options?: CheckOptions): Promise<Finding[]>;
  /** The project's own build, lint and test commands. */
  projectChecks(cwd: string): Criterion[];
  /** Starts the user's `onStop` command with `input`. It may outlive this process. */
  tellOfStop(command: string, cwd: string, input: string): void;
}

export interface Ports extends WorkspacePorts {
  cwd: string;
  store: Store;
  history: History;
  main: MainAgent;
  runners: Record<RunnerName, Runner>;
  /** A model that Pi has credentials for. Without a name, the session's. */
  model(name?: string): ModelInfo | undefined;
  /** Throws `unavailable` with the name of a bad value. */
  settings(): Settings;
  /** The text of the `workerPrompt` setting's file. */
  workerTemplate(): string | undefined;
  /** Shows a job's usage in Pi's own totals. */
  reportSpend(role: string, model: string, spend: Spend): void;
  /** Ends every process that a job left behind. */
  sweep(jobId: string): void;
  /** Whether a pi-subagents run outlived the last Pi. If so, it is followed to its end. */
  subagentSurvives(id: string, pid: number): boolean;
  /** Throws `unavailable` for a version of Pi that cannot run goals, or if the claim needs a tool that is off. */
  assertPiCanRun(needs: { needsClaim: boolean }): void;
  /** Headless runs stop between attempts once they have used this many turns. */
  turnCap(): number;
  /** Writes a bug of ours, with its stack, to a log. Returns the log's path. */
  logBug(error: unknown): string;
}
