// The shell that Pi's bash tool would use, worked out as Pi does it. goalctl cannot load Pi's own code.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { GoalError, messageOf } from "../protocol/errors.ts";
import type { SessionFacts } from "../store/row-of-goal.ts";
import type { Shell } from "../workspace/checks/run.ts";

interface ShellSettings {
  shellPath?: string;
  shellCommandPrefix?: string;
}

const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir);

function settingsIn(folder: string): ShellSettings {
  const file = join(folder, "settings.json");
  try {
    return existsSync(file) ? JSON.parse(readFileSync(file, "utf8").trim() || "{}") : {};
  } catch (error) {
    throw new GoalError("unavailable", `Pi's settings in ${file} could not be read: ${messageOf(error)}`);
  }
}

function defaultShell(): string {
  const folders = ["/bin", ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, "bash")).find(existsSync) ?? "sh";
}

export function shellFromSettings({ cwd, isTrusted }: SessionFacts): Shell {
  const agentDir = withHome(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent");
  const { shellPath, shellCommandPrefix } = { ...settingsIn(agentDir), ...(isTrusted && settingsIn(join(cwd, ".pi"))) };
  const shell = shellPath ? withHome(shellPath) : defaultShell();
  return {
    commandLine: (command) => [shell, "-c", shellCommandPrefix ? `${shellCommandPrefix}\n${command}` : command],
    env: { ...process.env, PATH: [join(agentDir, "bin"), process.env.PATH].join(delimiter) },
  };
}
