// Registers the commands and flags. What they do is in commands.ts, which loads on first use.

import { loadInTurn } from "../async/lazy.ts";
import type { ExtensionAPI } from "../pi/api.ts";
import { watchCommandImages } from "../pi/command-images.ts";
import { CHANNEL, type Image } from "../protocol/types.ts";
import { LIMIT_OPTIONS, type OptionRow, SPEC_OPTIONS, START_OPTIONS } from "../text/option-table.ts";
import type { CommandContext, Extension } from "./context.ts";
import { COMMANDS, OWN_OPTIONS, SUBCOMMANDS, TOOL_NAMES } from "./names.ts";

const FLAGS = {
  "goal-max-turns": "In print and JSON mode, start no attempt after this many turns (default 50)",
  "goal-state-file": "Keep the goal's state in this JSON file",
  "goal-evaluator-model": "The evaluator's model, as provider/id",
  "goal-evaluator-timeout": "Seconds that one evaluation may take",
  ralplan: "Start the plan pipeline on this idea",
  brainstorm: "Ask questions about this idea, then start the plan pipeline",
};

export function registerFlags(pi: ExtensionAPI): void {
  for (const [name, description] of Object.entries(FLAGS)) pi.registerFlag(name, { type: "string", description });
  pi.registerFlag("goal-socket", {
    type: "boolean",
    description: "Serve the goal on a local socket, for goalctl and editors",
  });
}

const OPTIONS_AFTER = new Map<string | undefined, OptionRow[]>([
  ["edit", [...SPEC_OPTIONS, ...OWN_OPTIONS.edit]],
  ["resume", [...LIMIT_OPTIONS, ...OWN_OPTIONS.resume]],
  ["rollback", OWN_OPTIONS.rollback],
  ["accept", OWN_OPTIONS.accept],
  ["steer", []],
]);

/** Pi replaces the whole argument text with the chosen value. */
export function completions(command: string, typed: string): { value: string; label: string }[] | null {
  const [, before = "", word = ""] = /^(.*\s)?(\S*)$/s.exec(typed) ?? [];
  const first = command === "goal" ? SUBCOMMANDS : command === "goal-driven" && word ? ["stop"] : [];
  const options = (OPTIONS_AFTER.get(before.split(" ")[0]) ?? START_OPTIONS).map(({ name }) => `--${name}`);
  const candidates = word.startsWith("--") && command === "goal" ? options : before ? [] : first;
  const found = candidates.filter((candidate) => candidate.startsWith(word) && candidate !== word);
  return found.length > 0 ? found.map((label) => ({ value: `${before}${label} `, label })) : null;
}

export function registerCommands(pi: ExtensionAPI, extension: Extension): void {
  pi.registerCommand(CHANNEL, {
    description: "For programs: one JSON-RPC message to the goal controller",
    handler: async (text) => (await extension.load()).receiveFromChannel(text),
  });
  const imagesOfCommand = watchCommandImages();
  const run = async (name: string, text: string, images: Image[] = []): Promise<void> => {
    const context = await extension.load();
    const { runCommand } = await loadInTurn(() => import("./commands.ts"));
    const runIn = (given: CommandContext): Promise<void> =>
      runCommand(given, name as keyof typeof COMMANDS, text.trim());
    await (images.length > 0
      ? (await loadInTurn(() => import("./images.ts"))).runWithImages(context, images, runIn)
      : runIn(context));
  };
  for (const [name, description] of Object.entries(COMMANDS)) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: (typed) => completions(name, typed),
      handler: (text) => run(name, text, imagesOfCommand()),
    });
  }
  // Pi ends a command's name only at a space, and takes one that a line break follows for chat.
  pi.on("input", async ({ text, source, images }) => {
    const [, name = "", rest = ""] = /^\/(\S+)[^\S ](.*)$/s.exec(text) ?? [];
    if (source === "extension" || !Object.hasOwn(COMMANDS, name)) return undefined;
    await run(name, rest, images as Image[] | undefined);
    return { action: "handled" };
  });
}

export function reportTakenNames(pi: ExtensionAPI, extension: Extension): void {
  // Pi numbers commands that share a name.
  const numbered = new Set(pi.getCommands().map(({ name }) => /^(.*):\d+$/.exec(name)?.[1]));
  const taken = [
    ...Object.keys(COMMANDS)
      .filter((name) => numbered.has(name))
      .map((name) => `/${name}`),
    ...pi
      .getAllTools()
      .map(({ name }) => name)
      .filter((name) => TOOL_NAMES.includes(name)),
  ];
  if (taken.length === 0) return;
  const advice =
    "Pi numbers such commands (/goal:1, /goal:2), and the other extension keeps its tools. Remove one of the two.";
  extension.say(`pi-goalctl: another extension also uses ${taken.join(", ")}. ${advice}`, "warning");
}
