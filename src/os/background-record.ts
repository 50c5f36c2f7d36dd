// Which process is a folder's background Pi. goalctl writes the record, and the TypeScript client reads it too.
import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "../protocol/types.ts";
import { digest } from "../text/strings.ts";
import { replaceFile } from "./atomic-write.ts";
import { goalctlHome } from "./paths.ts";
import { startTimeOf } from "./processes.ts";

const RECORD_FILE = "pi.json";

export interface BackgroundPi {
  /** The process that holds Pi and serves the socket. */
  pid: number;
  socket: string;
  session: Session;
}

/** Holds the record, and the lock that is taken to start a Pi. */
export function backgroundFolder(cwd: string, env?: NodeJS.ProcessEnv): string {
  return join(goalctlHome(env), "background", digest(realpathSync(cwd)));
}

/** The last background Pi that `cwd` had, if it had one. */
export function lastBackgroundPi(
  cwd: string,
  env?: NodeJS.ProcessEnv,
): { pi: BackgroundPi; isRunning: boolean } | undefined {
  try {
    const { startTime, ...pi } = JSON.parse(readFileSync(join(backgroundFolder(cwd, env), RECORD_FILE), "utf8"));
    return { pi, isRunning: existsSync(pi.socket) && startTimeOf(pi.pid) === startTime };
  } catch {
    return undefined;
  }
}

/** A Pi that still runs keeps its place, so that an editor always comes back to the same one. */
export function recordBackgroundPi(cwd: string, { pid, socket, session }: BackgroundPi): void {
  if (lastBackgroundPi(cwd)?.isRunning) return;
  const folder = backgroundFolder(cwd);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  replaceFile(join(folder, RECORD_FILE), JSON.stringify({ pid, startTime: startTimeOf(pid) ?? "", socket, session }));
}
