// Everything that works on the user's files, as the controller's ports.
import { spawn } from "node:child_process";
import { lazy, onFirstUse } from "../async/lazy.ts";
import type { WorkspacePorts } from "../controller/ports/index.ts";
import { projectChecks } from "./checks/project-checks.ts";
import type { Shell } from "./checks/run.ts";
import { isTestOrConfig } from "./integrity/kinds.ts";
import { taskFiles } from "./task-files/index.ts";

const loadChecks = onFirstUse(() => import("./checks/run.ts"));

/** `shell` is asked for each command, so that it sees the environment as it is then. */
export function workspacePorts(shell: () => Shell): WorkspacePorts {
  return {
    files: lazy(async () => (await import("./fingerprints.ts")).files),
    git: lazy(async () => (await import("./git/index.ts")).git),
    snapshots: lazy(async () => (await import("./snapshots/index.ts")).snapshots),
    worktrees: lazy(async () => (await import("./worktrees/index.ts")).worktrees),
    integrity: lazy(async () => (await import("./integrity/index.ts")).integrity, { isTestOrConfig }),
    branches: lazy(async () => (await import("./worktrees/branches.ts")).branches),
    taskFiles,
    projectChecks,
    runChecks: async ({ cwd, signal }, criteria, options) =>
      (await loadChecks()).runChecks(shell(), cwd, criteria, signal, options),
    tellOfStop(command, cwd, input) {
      const { commandLine, env } = shell();
      const [program = "", ...args] = commandLine(command);
      const child = spawn(program, args, { cwd, env, detached: true, stdio: ["pipe", "ignore", "ignore"] });
      // The goal has stopped already, and nothing that the command does may change that.
      child.on("error", () => {}).unref();
      child.stdin.on("error", () => {}).end(input);
    },
  };
}
