// What the controller needs from the folders around it.
import type { SessionState } from "../goal/state.ts";
import type {
  BacklogFile,
  Criterion,
  Finding,
  NumberedEvent,
  RunnerName,
  Settings,
  Worker,
  WorkerEvent,
  Worktree,
} from "../protocol/types.ts";
import type { MainAgent, Runner, Spend } from "./agents.ts";

export type Notice = { method: "goal/updated" } | { method: WorkerEvent["method"]; worker: Worker };

/** Every method throws `storage_failed` if the disk does. */
export interface Store {
  readonly seq: number;
  readonly state: SessionState;
  /** The last moment at which a crashed writer's work may have changed files. */
  readonly lastBusyAt: number;
  exists(): boolean;
  /** False while another live process holds the lock. */
  lock(): boolean;
  unlock(): void;
  markBusyUntil(time: number): void;
  /** Catches up with what another process wrote. */
  load(): void;
  /** Stores `state`, and numbers the notice. `durable` also waits for the disk. */
  append(state: SessionState, notice: Notice | undefined, durable: boolean): NumberedEvent | undefined;
  events(after: number): Iterable<NumberedEvent>;
  endedWorkers(): Worker[];
  writeFile(name: string, text: string): void;
  readFile(name: string): string | undefined;
  pathOf(name: string): string | null;
}

/** By path, a file's content and its stamp, which changes whenever the file is written. */
export type Fingerprints = Record<string, { content: string; stamp: string; changedAt: number }>;

/** Paths are relative to `cwd`. Files that git ignores do not exist here. */
export interface Files {
  /** Throws invalid params for a pattern that matches nothing. */
  matching(cwd: string, patterns: string[]): Promise<string[]>;
  /** A missing file has the content "". A file with the stamp that it has in `known` is not read again. */
  fingerprints(cwd: string, paths: string[], known?: Fingerprints): Promise<Fingerprints>;
  /** Files written since `time`. In git, only those that differ from `commit`. */
  writtenSince(cwd: string, time: number, commit?: string | null): Promise<string[]>;
}

/** Methods throw git's own message when it fails. */
export interface Git {
  /** null outside git; a null commit before the first one. */
  head(cwd: string): Promise<{ commit: string | null } | null>;
  /** Files that differ from `commit`, untracked ones included. */
  changedFrom(cwd: string, commit: string | null): Promise<string[]>;
  /** The same against HEAD, over the whole repository. */
  uncommitted(cwd: string): Promise<string[]>;
  diff(cwd: string, commit: string | null): Promise<string>;
  /** Throws unless a commit could be made on a branch of this name. */
  assertCanCommit(cwd: string, branch?: string): Promise<void>;
  switchTo(cwd: string, branch: string): Promise<void>;
  /** Commits every change but those to `except`. Does nothing if there is none. */
  commit(cwd: string, message: string, signal: AbortSignal, except?: string[]): Promise<void>;
  /** Merges `branch` in. Returns the files left in conflict. */
  merge(cwd: string, branch: string): Promise<string[]>;
  /** Files of an unfinished merge that still hold conflict markers. */
  conflicts(cwd: string): Promise<string[]>;
  /** The linked worktree that `cwd` lies in, if it does. */
  enclosingWorktree(cwd: string): Promise<Worktree | null>;
  /** The worktree for `branch` under `<repo>-worktrees/`, made from HEAD if it is not there. */
  openWorktree(cwd: string, branch: string): Promise<{ tree: Worktree; isNew: boolean }>;
  /** Removes it, unless it holds work that `cwd` lacks. Files that git ignores count as work unless `isScratch`. */
  dropWorktree(cwd: string, worktree: Worktree, isScratch?: boolean): Promise<void>;
}

export interface Backlogs {
  /** Throws the place and the cause of a fault. */
  read(path: string): { text: string; backlog: BacklogFile };
  parse(text: string): BacklogFile;
  /** `text` with this story's `passes` set, and nothing else changed. */
  passing(text: string, storyId: string): string;
  /** Makes each `passes` in the file what it is in `text`. A file that is no backlog any more is replaced, once `save` has its text. */
  sync(path: string, text: string, save: (displaced: string) => void): void;
  exists(path: string): boolean;
  copy(from: string, to: string): void;
  notesPath(path: string): string;
  readNotes(path: string): string;
  appendNotes(path: string, heading: string, text: string): void;
  /** Starts the notes for this branch, and archives a run on another. Returns the archive's folder, if it made one. */
  beginRun(path: string, branch: string): Promise<string | undefined>;
}

export interface ModelInfo {
  name: string;
  contextWindow: number;
  hasPrices: boolean;
}

export interface Ports {
  cwd: string;
  store: Store;
  main: MainAgent;
  runners: Record<RunnerName, Runner>;
  files: Files;
  git: Git;
  backlogs: Backlogs;
  runChecks(cwd: string, criteria: Criterion[], signal: AbortSignal): Promise<Finding[]>;
  /** The project's own build, lint and test commands. */
  projectChecks(cwd: string): Criterion[];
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
  /** Headless runs stop between attempts once they have used this many turns. */
  turnCap(): number;
}
