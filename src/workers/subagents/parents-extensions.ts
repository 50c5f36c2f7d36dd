// Loads the parent's extensions in a session of pi-subagents. Its own list of extensions would not do: there one that
// fails to load is skipped, flags are lost and nobody can be asked, so a permission extension might not hold.
import type { ExtensionAPI, ExtensionContext, ExtensionUIContext } from "../../pi/api.ts";
import { ownOptions } from "../../pi/arguments.ts";
import { dialogFunctions } from "../../pi/dialogs.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { DialogAnswer, Question } from "../../protocol/types.ts";
import { forward } from "../dialogs.ts";
import type { Handover } from "./handover.ts";

type Handler = (event: unknown, ctx: ExtensionContext) => unknown;

function overriding<T extends object>(target: T, overrides: object): T {
  return new Proxy(target, { get: (_, key) => Reflect.get(key in overrides ? overrides : target, key) });
}

function dialogsOf({ parent, supervisor, signal }: Handover): Partial<ExtensionUIContext> {
  const ask = async (question: Question, withdrawal: AbortSignal): Promise<DialogAnswer> => {
    supervisor.observe({ type: "dialog", open: true, title: question.title });
    return forward(parent.dialogs, question, { supervisor, signal: withdrawal }).finally(() =>
      supervisor.observe({ type: "dialog", open: false, title: "" }),
    );
  };
  return dialogFunctions(ask, signal);
}

/** `current` is the job that the session runs, or is about to. Throws if an extension does not load. */
export async function loadParentsExtensions(pi: ExtensionAPI, current: () => Handover): Promise<void> {
  const options = ownOptions();
  const withDialogs = (ctx: ExtensionContext): ExtensionContext =>
    overriding(ctx, { hasUI: current().parent.hasUI, ui: overriding(ctx.ui, dialogsOf(current())) });
  const on = pi.on as (name: string, handler: Handler) => unknown;
  const switches = new Set<string>();
  const api = overriding(pi, {
    on: (name: string, handler: Handler) => on(name, (event, ctx) => handler(event, withDialogs(ctx))),
    registerFlag(...[name, flag]: Parameters<ExtensionAPI["registerFlag"]>) {
      if (flag.type === "boolean") switches.add(name);
      pi.registerFlag(name, flag);
    },
    getFlag(name: string) {
      const given = options.findLast((option) => option.name === `--${name}`);
      return given ? switches.has(name) || given.value : pi.getFlag(name);
    },
  });
  for (const path of current().extensions) {
    try {
      await (await import(path)).default(api);
    } catch (error) {
      throw new Error(`The extension ${path} did not load: ${messageOf(error)}`);
    }
  }
}
