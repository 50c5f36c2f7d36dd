// Runs a slash command: each is a few calls of the contract.

import { messageOf } from "../protocol/errors.ts";
import { EXIT } from "../protocol/exit-codes.ts";
import { UsageError } from "../text/options.ts";
import { stripControls } from "../text/strings.ts";
import type { CommandContext } from "./context.ts";
import { goalCommand } from "./goal-command.ts";
import * as goalDriven from "./goal-driven.ts";
import type { COMMANDS } from "./names.ts";
import * as ralplan from "./ralplan.ts";

/** Returns what to tell the person. */
type Handler = (context: CommandContext, text: string) => Promise<string | undefined>;

const HANDLERS: Record<keyof typeof COMMANDS, Handler> = {
  goal: goalCommand,
  "goal-driven": goalDriven.wizardOrStop,
  "goal-driven:brainstorm": goalDriven.brainstorm,
  "goal-driven:work": goalDriven.work,
  ralplan: ralplan.start,
  "ralplan:status": ralplan.status,
  "ralplan:cancel": ralplan.cancel,
  "ralplan:skip": ralplan.skip,
  "ralplan:artifacts": ralplan.artifacts,
  brainstorm: ralplan.brainstorm,
};

async function tell(context: CommandContext, handler: Handler, text: string): Promise<void> {
  try {
    const answer = await context.notifier.during(() => handler(context, text));
    if (answer) context.say(stripControls(answer));
  } catch (error) {
    context.say(stripControls(messageOf(error)), "error");
    context.headless?.fail(error instanceof UsageError ? EXIT.usage : EXIT.failed);
  }
}

export async function runCommand(context: CommandContext, name: keyof typeof COMMANDS, text: string): Promise<void> {
  await tell(context, HANDLERS[name], text);
  await context.headless?.hold();
}

export async function runStartupFlags(context: CommandContext): Promise<void> {
  for (const name of ["ralplan", "brainstorm"] as const) {
    const idea = context.pi.getFlag(name);
    if (typeof idea !== "string") continue;
    const running = tell(context, HANDLERS[name], idea);
    // A dialog cannot be answered until Pi has finished starting.
    if (context.headless) await running;
  }
}
