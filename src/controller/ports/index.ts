// What the controller needs from the folders around it.
import type { Criterion, Finding, RunnerName, Settings } from "../../protocol/types.ts";
import type { MainAgent, Runner, Spend } from "./agents.ts";
import type { Store } from "./store.ts";
import type { Backlogs, Files, Git, Place } from "./workspace.ts";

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
  runChecks(place: Place, criteria: Criterion[]): Promise<Finding[]>;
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
  /** Writes a bug of ours, with its stack, to a log. Returns the log's path. */
  logBug(error: unknown): string;
}
