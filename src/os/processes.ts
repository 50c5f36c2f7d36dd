// Finding and ending what a job has started.
import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { type ProcessId, type ProcessRow, systemTable } from "./process-table.ts";

/** Holds tags, parted by commas. Every process that a job starts inherits it, also one that leaves its group or session. */
export const TAG = "PI_GOALCTL_TAG";
const MOST_ROUNDS = 20;

/** When a process started, which tells it from a later one with its pid. undefined once it is gone. */
export function startTimeOf(pid: number): string | undefined {
  return systemTable.one(pid)?.startTime;
}

/** Whether there was a process, or with a negative number a group, to send it to. */
function send(target: number, signal: "SIGKILL" | 0): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    return false;
  }
}

function withDescendants(rows: ProcessRow[], isRoot: (row: ProcessRow) => boolean): ProcessRow[] {
  const found = new Set(rows.filter(isRoot));
  for (const { pid } of found) for (const row of rows) if (row.parent === pid) found.add(row);
  return [...found];
}

function killEach(processes: { pid: number }[]): void {
  for (const { pid } of processes) for (const target of [-pid, pid]) send(target, "SIGKILL");
}

/** The process and all below it. */
export function treeOf(pid: number, table = systemTable): ProcessId[] {
  return withDescendants(table.all(), (row) => row.pid === pid);
}

/** Ends the process, all below it, and the groups that they lead, if they are still there. */
export function kill(pid: number): void {
  killEach([{ pid }, ...treeOf(pid)]);
}

/**
 * Ends every other process that carries `tag` or is among `known`, all below them, and those that they start meanwhile.
 * A tag alone would miss a process that cleared its environment, and on macOS every one of Apple's own programs.
 */
export function sweep(tag: string, known: ProcessId[] = [], table = systemTable): void {
  const startTimes = new Map(known.map(({ pid, startTime }) => [pid, startTime]));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const tagged = [...table.variable(TAG)].flatMap(([pid, tags]) => (tags.split(",").includes(tag) ? pid : []));
    if (tagged.length === 0 && known.length === 0) return;
    const isRoot = ({ pid, startTime }: ProcessRow): boolean =>
      tagged.includes(pid) || startTimes.get(pid) === startTime;
    const others = withDescendants(table.all(), isRoot).filter(({ pid }) => pid !== process.pid);
    if (others.length === 0) return;
    killEach(others);
  }
}

/** Tells of each process that this one starts, until the function that it returns is called. */
export function watchChildren(listener: (child: ChildProcess) => void): () => void {
  const onCreated = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => listener(child));
  };
  subscribe("child_process", onCreated);
  return () => void unsubscribe("child_process", onCreated);
}

/** When `shell` ends, tells of what it left running in its group. Only this leads to those whose tag cannot be read. */
export function onBackgroundJobs(shell: ChildProcess, listener: (jobs: ProcessId[]) => void): void {
  shell.once("exit", () => {
    if (shell.pid && send(-shell.pid, 0)) listener(systemTable.all().filter(({ group }) => group === shell.pid));
  });
}
