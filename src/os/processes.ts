import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** Every process that a job starts inherits this variable, also one that leaves its group or session. */
export const TAG = "PI_GOALCTL_TAG";
const MOST_ROUNDS = 20;

function tagged(tag: string): number[] {
  const mark = `${TAG}=${tag}`;
  if (process.platform !== "linux") {
    const listing = execFileSync("ps", ["-xEww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: Infinity });
    return listing
      .split("\n")
      .filter((line) => line.includes(mark))
      .map((line) => Number.parseInt(line, 10));
  }
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => {
      try {
        return pid > 0 && readFileSync(`/proc/${pid}/environ`).includes(`${mark}\0`);
      } catch {
        // It has ended, or is another user's.
        return false;
      }
    });
}

/** Ends the process, and the group that it leads, if they are still there. */
export function kill(pid: number): void {
  for (const target of [-pid, pid]) {
    try {
      process.kill(target, "SIGKILL");
    } catch {
      // Gone already, or it leads no group.
    }
  }
}

/** Ends every other process that carries `tag`, and those that they start meanwhile. */
export function sweep(tag: string): void {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pids = tagged(tag).filter((pid) => pid !== process.pid);
    if (pids.length === 0) return;
    pids.forEach(kill);
  }
}

/** When a process started, which tells it from a later one with its pid. undefined once it is gone. */
export function startTimeOf(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") {
      const options = { encoding: "utf8", env: { PATH: process.env.PATH, TZ: "UTC" } } as const;
      const status = execFileSync("ps", ["-o", "state=,lstart=", "-p", String(pid)], options).trim();
      return status.startsWith("Z") ? undefined : status.replace(/\D/g, "");
    }
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
