// Tells a command that is quietly at work from one that only waits.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";

/** An idle server, or a loop that polls, stays below this share of one core. */
const BUSY_SHARE = 0.05;
/** A look at every process takes some milliseconds, so the looks grow rarer as a command goes on. */
const SHORTEST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;
const PAUSE_SHARE_OF_AGE = 0.05;
/** `ps` gives ages in whole seconds. */
const AGE_SLACK_MS = 1000;
/** The unit of /proc on every architecture that Node runs on. */
const TICK_MS = 10;

export interface ProcessTimes {
  pid: number;
  parent: number;
  ageMs: number;
  /** With that of the children that it has waited for, where the system says. */
  cpuMs: number;
}

function fromProc(): ProcessTimes[] {
  const uptimeMs = Number.parseFloat(readFileSync("/proc/uptime", "utf8")) * 1000;
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
      const fields = stat
        .slice(stat.lastIndexOf(")") + 2)
        .split(" ")
        .map(Number);
      const ticks = fields.slice(11, 15).reduce((sum, count) => sum + count);
      return { pid, parent: fields[1] ?? 0, ageMs: uptimeMs - (fields[19] ?? 0) * TICK_MS, cpuMs: ticks * TICK_MS };
    } catch {
      // It has ended.
      return [];
    }
  });
}

/** A duration as `ps` writes it: [[days-]hours:]minutes:seconds. */
export function durationMs(text: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = text.split(/[-:]/).map(Number).reverse();
  return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
}

export async function fromPs(): Promise<ProcessTimes[]> {
  const columns = ["pid=", "ppid=", "etime=", "time="].flatMap((column) => ["-o", column]);
  const listing = promisify(execFile)("ps", ["-A", ...columns], {
    env: { PATH: process.env.PATH },
    maxBuffer: Infinity,
  });
  const rows = (await listing).stdout.trim().split("\n");
  const processes = rows.map((row) => {
    const [pid, parent, age = "", cpu = ""] = row.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), ageMs: durationMs(age), cpuMs: durationMs(cpu) };
  });
  // The listing is a child of ours too, and would pass for work.
  return processes.filter(({ pid }) => pid !== listing.child.pid);
}

/** By pid, the CPU time of the children of `root` that are at most `ageMs` old, and of all below them. */
function timesBelow(processes: ProcessTimes[], root: number, ageMs: number): Map<number, number> {
  const found = new Set(processes.filter((one) => one.parent === root && one.ageMs <= ageMs));
  for (const { pid } of found) {
    for (const child of processes) if (child.parent === pid) found.add(child);
  }
  return new Map([...found].map(({ pid, cpuMs }) => [pid, cpuMs]));
}

/**
 * Calls `onBusy` now and then while the processes that `root` starts from now on are using the CPU. Its older children,
 * such as an MCP server, do not count. Returns its stop.
 */
export function watchCpu(
  root: number,
  onBusy: () => void,
  list: () => ProcessTimes[] | Promise<ProcessTimes[]> = process.platform === "linux" ? fromProc : fromPs,
): () => void {
  const startedAt = Date.now();
  let last = { at: startedAt, times: new Map<number, number>() };
  let isStopped = false;

  const look = async (): Promise<void> => {
    let processes: ProcessTimes[] = [];
    try {
      processes = await list();
    } catch {
      // Without a listing, only output shows that a command is alive.
    }
    if (isStopped) return;
    const now = Date.now();
    const times = timesBelow(processes, root, now - startedAt + AGE_SLACK_MS);
    const usedMs = [...times].reduce((sum, [pid, cpuMs]) => sum + Math.max(cpuMs - (last.times.get(pid) ?? 0), 0), 0);
    const isBusy = usedMs > (now - last.at) * BUSY_SHARE;
    last = { at: now, times };
    const pauseMs = Math.min(Math.max((now - startedAt) * PAUSE_SHARE_OF_AGE, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    timer = setTimeout(look, pauseMs).unref();
    if (isBusy) onBusy();
  };
  let timer = setTimeout(look, SHORTEST_PAUSE_MS).unref();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
