// Everything that works on the user's files, as the controller's ports.
import { spawn } from "node:child_process";
import type { WorkspacePorts } from "../controller/ports/index.ts";
import { projectChecks } from "./checks/project-checks.ts";
import { runChecks, type Shell } from "./checks/run.ts";
import { files } from "./fingerprints.ts";
import { git } from "./git/index.ts";
import { integrity } from "./integrity/index.ts";
import { snapshots } from "./snapshots/index.ts";
import { taskFiles } from "./task-files/index.ts";
import { branches } from "./worktrees/branches.ts";
import { worktrees } from "./worktrees/index.ts";

/** `shell` is asked for each command, so that it sees the environment as it is then. */
export function workspacePorts(shell: () => Shell): WorkspacePorts {
  return {
    files,
    git,
    snapshots,
    worktrees,
    integrity,
    branches,
    taskFiles,
    projectChecks,
    runChecks: ({ cwd, signal }, criteria, options) => runChecks(shell(), cwd, criteria, signal, options),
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
