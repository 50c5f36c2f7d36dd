import { homedir } from "node:os";
import { join } from "node:path";

/** pi-goalctl's own folder: sockets, and the MCP server's records. Short, since a socket's path holds about 100 bytes. */
export function goalctlHome(env: NodeJS.ProcessEnv = process.env): string {
  return env.PI_GOALCTL_HOME || join(env.HOME || homedir(), ".pi", "goalctl");
}

export function socketFolder(env?: NodeJS.ProcessEnv): string {
  return join(goalctlHome(env), "sockets");
}

/** The folder that holds a session's goal. */
export function folderOfSession(sessionFile: string): string {
  return `${sessionFile}.goal`;
}
