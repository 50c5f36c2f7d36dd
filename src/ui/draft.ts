// The goal that /goal-driven is preparing for a workspace.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { replaceFile } from "../os/atomic-write.ts";
import { agentDir } from "../pi/api.ts";
import type { GoalSpec } from "../protocol/types.ts";
import { readGoalFile } from "../text/json-file.ts";
import { digest } from "../text/strings.ts";

/** Every shell command that the goal would run. */
function commandsOf({ criteria = [], worktree, onStop }: GoalSpec): string[] {
  const checks = criteria.map((criterion) => (typeof criterion === "string" ? undefined : criterion.check));
  const setup = typeof worktree === "object" ? worktree.setup : undefined;
  return [...checks, setup, onStop].filter((command) => command !== undefined);
}

export class Draft {
  /** A goal file that the user may edit. */
  readonly path: string;
  readonly #folder: string;
  /** The commands that the user has seen and accepted. Any other, however it got into the file, is shown first. */
  readonly #acceptedPath: string;

  constructor(cwd: string) {
    this.#folder = join(
      agentDir(),
      "goalctl",
      "drafts",
      `${basename(cwd).replace(/[^\w.-]/g, "_")}-${digest(cwd).slice(0, 8)}`,
    );
    this.path = join(this.#folder, "goal.json");
    this.#acceptedPath = join(this.#folder, "accepted-checks.json");
  }

  read(): GoalSpec | undefined {
    return existsSync(this.path) ? readGoalFile(this.path) : undefined;
  }

  write(spec: GoalSpec): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    replaceFile(this.path, `${JSON.stringify(spec, null, 2)}\n`);
  }

  unacceptedCommands(spec: GoalSpec): string[] {
    const accepted: string[] = existsSync(this.#acceptedPath)
      ? JSON.parse(readFileSync(this.#acceptedPath, "utf8"))
      : [];
    return commandsOf(spec).filter((command) => !accepted.includes(command));
  }

  acceptCommands(spec: GoalSpec): void {
    replaceFile(this.#acceptedPath, JSON.stringify(commandsOf(spec)));
  }
}

/** A command with nothing in it hidden from the eye. */
export function visible(command: string): string {
  return command.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
