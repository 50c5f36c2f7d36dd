import { modeOf } from "../pi/api.ts";
import { stripControls } from "../text/strings.ts";
import type { Started } from "./context.ts";

/** Only here is a person sure to be. A program that sends commands over RPC may answer no dialog. */
export function isTerminal({ ctx }: Started): boolean {
  return modeOf(ctx) === "tui";
}

/** Pi's own confirmation has Yes preselected, so that a second Enter would give it. */
export async function confirm(context: Started, question: string, details: string): Promise<boolean> {
  const shown = stripControls(details);
  if (!isTerminal(context)) return context.ui.confirm(question, shown);
  return (await context.ui.select(`${question}\n${shown}`, ["No", "Yes"])) === "Yes";
}

/** Elsewhere the command is taken at its word. */
export async function confirmInTerminal(context: Started, question: string, details: string): Promise<boolean> {
  return !isTerminal(context) || confirm(context, question, details);
}
