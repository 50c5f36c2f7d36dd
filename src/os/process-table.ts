// Reading which processes there are: from /proc on Linux, and from `ps` on macOS.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessId {
  pid: number;
  /** Tells it from a later process with its pid. */
  startTime: string;
}

export interface ProcessRow extends ProcessId {
  parent: number;
  group: number;
}

/** Processes that have ended, but that no parent has collected, are left out. */
export interface ProcessTable {
  one(pid: number): ProcessRow | undefined;
  all(): ProcessRow[];
  /** The value of a variable in each process that is known to have it, by pid. */
  variable(name: string): Map<number, string>;
}

/** Empty if the process has ended, or is another user's. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

const procPids = (): number[] => readdirSync("/proc").map(Number).filter(Number.isInteger);

export const procTable: ProcessTable = {
  one(pid) {
    const stat = readProc(pid, "stat");
    // The program's name comes before these, in brackets, and may hold anything.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, parent, group] = fields;
    const startTime = fields[19];
    return startTime && state !== "Z" ? { pid, startTime, parent: Number(parent), group: Number(group) } : undefined;
  },
  all: () => procPids().flatMap((pid) => procTable.one(pid) ?? []),
  variable(name) {
    const entry = new RegExp(`(?:^|\0)${name}=([^\0]*)`);
    return valuesByPid(procPids().map((pid) => [pid, entry.exec(readProc(pid, "environ"))?.[1]]));
  },
};

function ps(selection: string[], columns: string[]): string[] {
  const args = [...selection, ...columns.flatMap((column) => ["-o", `${column}=`])];
  try {
    const env = { PATH: process.env.PATH, TZ: "UTC" };
    return execFileSync("ps", args, { encoding: "utf8", env, maxBuffer: Infinity, stdio: "pipe" }).split("\n");
  } catch {
    // It exits with 1 when no process matches.
    return [];
  }
}

function psRows(selection: string[]): ProcessRow[] {
  return ps(selection, ["pid", "ppid", "pgid", "state", "lstart"]).flatMap((line) => {
    const [pid, parent, group, state, ...date] = line.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return [];
    const startTime = date.join("").replace(/\D/g, "");
    return { pid: Number(pid), startTime, parent: Number(parent), group: Number(group) };
  });
}

/** `withEnvironment` lists the user's processes with their environments. macOS shows none for Apple's own programs. */
export function psTable(withEnvironment = ["-xEww"]): ProcessTable {
  return {
    one: (pid) => psRows(["-p", String(pid)])[0],
    all: () => psRows(["-A"]),
    variable(name) {
      const entry = new RegExp(`(?<=\\s${name}=)[^\\s;]+`, "g");
      // A command line may set the variable again, so a process can show more than one value.
      const lines = ps(withEnvironment, ["pid", "command"]);
      return valuesByPid(lines.map((line) => [Number.parseInt(line, 10), line.match(entry)?.join(",")]));
    },
  };
}

function valuesByPid(entries: [number, string | undefined][]): Map<number, string> {
  return new Map(entries.filter((entry): entry is [number, string] => entry[1] !== undefined));
}

export const systemTable: ProcessTable = process.platform === "linux" ? procTable : psTable();
