// Runs a slash command: each is a few calls of the contract.
import type { HostBindings } from "../bootstrap/host-bindings.ts";
import { messageOf } from "../protocol/errors.ts";
import { UsageError } from "../text/options.ts";
import { stripControls } from "../text/strings.ts";
import { goalCommand } from "./goal-command.ts";
import * as goalDriven from "./goal-driven.ts";
import type { COMMANDS } from "./names.ts";
import * as ralplan from "./ralplan.ts";

/** Returns what to tell the person. */
type Handler = (app: HostBindings, text: string) => Promise<string | undefined>;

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

async function tell(app: HostBindings, handler: Handler, text: string): Promise<void> {
  try {
    const answer = await handler(app, text);
    if (answer) app.instance.say(stripControls(answer));
  } catch (error) {
    app.instance.say(stripControls(messageOf(error)), "error");
    app.headless?.fail(error instanceof UsageError ? 2 : 1);
  }
}

export async function runCommand(app: HostBindings, name: keyof typeof COMMANDS, text: string): Promise<void> {
  await tell(app, HANDLERS[name], text);
  await app.headless?.hold();
}

export async function runStartupFlags(app: HostBindings): Promise<void> {
  for (const name of ["ralplan", "brainstorm"] as const) {
    const idea = app.instance.pi.getFlag(name);
    if (typeof idea !== "string") continue;
    const running = tell(app, HANDLERS[name], idea);
    // A dialog cannot be answered until Pi has finished starting.
    if (app.headless) await running;
  }
}
