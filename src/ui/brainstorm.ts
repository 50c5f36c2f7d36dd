// A chat in which the model ends with a goal block.

import { customMessage, textOf } from "../pi/api.ts";
import { fenced, prompt } from "../prompts/index.ts";
import { messageOf } from "../protocol/errors.ts";
import type { GoalSpec } from "../protocol/types.ts";
import { parseJsonFile } from "../text/json-file.ts";
import { UsageError } from "../text/options.ts";
import { stripControls } from "../text/strings.ts";
import type { CommandContext } from "./context.ts";

const BLOCK = /^```goal[ \t]*\r?\n([\s\S]*?)^```[ \t]*\r?$/gm;

/** The brainstorm that each session is in, if any. */
const brainstorms = new WeakMap<CommandContext, symbol>();

/** Stops searching the model's replies for a goal block. False if no brainstorm was going. */
export function endBrainstorm(context: CommandContext): boolean {
  return brainstorms.delete(context);
}

/** `onDraft` gets the objective and criteria of each block, and nothing else that the model put there. */
export function beginBrainstorm(
  context: CommandContext,
  name: "brainstorm" | "interview",
  idea: string,
  onDraft: (draft: GoalSpec, wasAnswered: boolean) => Promise<string>,
): void {
  if (!context.hasUI)
    throw new UsageError("A brainstorm needs someone to answer. Run it in the terminal or in RPC mode.");
  const { pi } = context;
  const brainstorm = Symbol(name);
  brainstorms.set(context, brainstorm);
  let wasAnswered = false;
  pi.on("message_end", ({ message }) => {
    wasAnswered ||= message.role === "user";
    if (brainstorms.get(context) !== brainstorm || message.role !== "assistant") return;
    const block = [...textOf(message.content).matchAll(BLOCK)].at(-1)?.[1];
    if (block === undefined) return;
    const take = async (): Promise<string> => {
      const { objective, criteria = [] } = parseJsonFile("GoalFile", "The model's goal block", block);
      return onDraft({ objective, criteria }, wasAnswered);
    };
    // Not awaited: it may open a dialog, and the run must be able to end.
    take().then(
      (text) => context.say(stripControls(text)),
      (error: unknown) => context.say(stripControls(`${messageOf(error)} Ask the model to write it again.`), "error"),
    );
  });
  const text = prompt(name, { idea: idea && fenced("idea", idea) });
  pi.sendMessage(customMessage({ text, summary: idea || name }), { triggerTurn: true, deliverAs: "followUp" });
}
