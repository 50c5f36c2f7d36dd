import { homedir } from "node:os";
import { join } from "node:path";

/** pi-goalctl's own folder. Its name is short, since a socket's path holds about 100 bytes. */
export function goalctlHome(env: NodeJS.ProcessEnv = process.env): string {
  return env.PI_GOALCTL_HOME || join(env.HOME || homedir(), ".pi", "goalctl");
}

export function socketFolder(env?: NodeJS.ProcessEnv): string {
  return join(goalctlHome(env), "sockets");
}

/** Holds a private folder for each goal. */
export function goalsFolder(): string {
  return join(goalctlHome(), "goals");
}

/** The folder that holds a session's goal. */
export function folderOfSession(sessionFile: string): string {
  return `${sessionFile}.goal`;
}
