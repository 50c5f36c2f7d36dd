// The slash commands: Pi's extensions', prompt templates and skills.
import type { AvailableCommand } from "@agentclientprotocol/sdk";
import type { PiConnection } from "../../../clients/typescript/index.ts";
import { CHANNEL } from "../../protocol/types.ts";

export interface Command {
  name: string;
  description?: string;
  /** `host` is one that only Pi's terminal has, and that the agent carries out itself. */
  source: "extension" | "prompt" | "skill" | "host";
}

const COMPACT: Command = { name: "compact", description: "Summarise the conversation to free context", source: "host" };

const HINTS = new Map([
  ["goal", "an objective, or status, steer, pause, resume, diff, accept, help"],
  ["ralplan", "an idea"],
  ["brainstorm", "an idea"],
  ["compact", "what to keep"],
]);

export async function commandsOf(pi: PiConnection): Promise<Command[]> {
  const { commands } = await pi.request<{ commands: Command[] }>({ type: "get_commands" });
  return commands.some(({ name }) => name === COMPACT.name) ? commands : [...commands, COMPACT];
}

/** Some editors let nothing be typed after a command that has no `input`. */
export function advertised(commands: Command[]): AvailableCommand[] {
  return commands
    .filter(({ name }) => name !== CHANNEL)
    .map(({ name, description = "" }) => ({
      name,
      description,
      input: { hint: HINTS.get(name) ?? "arguments, if any" },
    }));
}

/** The command that `typed` begins with, and the words after it. */
export function commandIn(commands: Command[], typed: string): (Command & { rest: string }) | undefined {
  const [, name, rest = ""] = /^\/(\S+)\s*(.*)$/s.exec(typed) ?? [];
  const command = commands.find((one) => one.name === name);
  return command && { ...command, rest };
}
