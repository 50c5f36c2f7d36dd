import type { ExtensionUIContext } from "../pi/api.ts";
import type { DialogAnswer, Question } from "../protocol/types.ts";
import { stripControls } from "../text/strings.ts";

/** Asks the parent's user or host. Where there is none, Pi declines. */
export async function forward(ui: ExtensionUIContext, dialog: Question, signal: AbortSignal): Promise<DialogAnswer> {
  const { method, message = "", options = [], placeholder, prefill, timeout } = dialog;
  const title = stripControls(dialog.title);
  if (method === "confirm") return { confirmed: await ui.confirm(title, stripControls(message), { signal, timeout }) };
  if (method === "select") return { value: await ui.select(title, options, { signal, timeout }) };
  return {
    value: await (method === "input" ? ui.input(title, placeholder, { signal, timeout }) : ui.editor(title, prefill)),
  };
}
