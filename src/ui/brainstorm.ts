// A chat in which the model ends with a goal block.
import type { HostBindings } from "../bootstrap/host-bindings.ts";
import { MESSAGE_TYPE, textOf } from "../pi/api.ts";
import { fenced, prompt } from "../prompts/index.ts";
import { messageOf } from "../protocol/errors.ts";
import type { GoalSpec } from "../protocol/types.ts";
import { parseJsonFile } from "../text/json-file.ts";
import { UsageError } from "../text/options.ts";
import { stripControls } from "../text/strings.ts";

const BLOCK = /^```goal[ \t]*\r?\n([\s\S]*?)^```[ \t]*\r?$/gm;

/** `onDraft` gets the objective and criteria of each block, and nothing else that the model put there. */
export function beginBrainstorm(
  app: HostBindings,
  name: "brainstorm" | "interview",
  idea: string,
  onDraft: (draft: GoalSpec, wasAnswered: boolean) => Promise<string>,
): void {
  if (!app.hasUI) throw new UsageError("A brainstorm needs someone to answer. Run it in the terminal or in RPC mode.");
  const { pi } = app.instance;
  app.endBrainstorm?.();
  const end = (): void => {
    app.endBrainstorm = undefined;
  };
  app.endBrainstorm = end;
  let wasAnswered = false;
  pi.on("message_end", ({ message }) => {
    wasAnswered ||= message.role === "user";
    if (app.endBrainstorm !== end || message.role !== "assistant") return;
    const block = [...textOf(message.content).matchAll(BLOCK)].at(-1)?.[1];
    if (block === undefined) return;
    const take = async (): Promise<string> => {
      const { objective, criteria = [] } = parseJsonFile("GoalFile", "The model's goal block", block);
      return onDraft({ objective, criteria }, wasAnswered);
    };
    // Not awaited: it may open a dialog, and the run must be able to end.
    take().then(
      (text) => app.instance.say(stripControls(text)),
      (error: unknown) =>
        app.instance.say(stripControls(`${messageOf(error)} Ask the model to write it again.`), "error"),
    );
  });
  const content = prompt(name, { idea: idea && fenced("idea", idea) });
  pi.sendMessage({ customType: MESSAGE_TYPE, content, display: true }, { triggerTurn: true, deliverAs: "followUp" });
}
