// The dialogs that extensions open while a goal is worked on. Pi alone would leave them up until they are answered.
import { randomUUID } from "node:crypto";
import { createQueue } from "../async/queue.ts";
import type { Supervisor } from "../controller/ports/agents.ts";
import { DIALOG_NOTES, type Dialog, type DialogAnswer, type DialogNote, type Question } from "../protocol/types.ts";
import { type ExtensionContext, type ExtensionUIContext, isHeadless, modeOf } from "./api.ts";

const KINDS = ["confirm", "select", "input", "editor"] as const;
type DialogFunctions = Pick<ExtensionUIContext, (typeof KINDS)[number]>;

/** The run that a dialog holds up. */
export interface Asker {
  supervisor?: Supervisor;
  /** Withdraws the dialog. */
  signal: AbortSignal;
}

/** Pi's functions for dialogs, as calls of `ask`. `signal` is the asker's, joined with the extension's own. */
export function dialogFunctions(
  ask: (question: Question, signal: AbortSignal) => Promise<DialogAnswer>,
  askers: AbortSignal,
): DialogFunctions {
  const put = (question: Question, options: { signal?: AbortSignal; timeout?: number } = {}): Promise<DialogAnswer> =>
    ask({ ...question, timeout: options.timeout }, options.signal ? AbortSignal.any([askers, options.signal]) : askers);
  return {
    confirm: async (title, message, options) =>
      (await put({ method: "confirm", title, message }, options)).confirmed === true,
    select: async (title, choices, options) =>
      (await put({ method: "select", title, options: choices }, options)).value,
    input: async (title, placeholder, options) => (await put({ method: "input", title, placeholder }, options)).value,
    editor: async (title, prefill) => (await put({ method: "editor", title, prefill })).value,
  };
}

async function show(ui: DialogFunctions, question: Question, signal: AbortSignal): Promise<DialogAnswer> {
  const { method, title, message = "", options = [], placeholder, prefill, timeout } = question;
  if (method === "confirm") return { confirmed: await ui.confirm(title, message, { signal, timeout }) };
  if (method === "select") return { value: await ui.select(title, options, { signal, timeout }) };
  if (method === "input") return { value: await ui.input(title, placeholder, { signal, timeout }) };
  return { value: await ui.editor(title, prefill) };
}

function isDeclined({ method }: Question, { confirmed, value, cancelled }: DialogAnswer): boolean {
  return cancelled === true || (method === "confirm" ? !confirmed : value === undefined);
}

/** Puts a goal's dialogs to Pi's own user or host and to the hosts on its socket. The first answer counts. */
export class DialogDesk {
  /** Pi's interface, with dialogs that are never taken for the goal's. For the person's own commands. */
  readonly plainUi: ExtensionUIContext;
  askHosts: ((dialog: Dialog, signal: AbortSignal) => Promise<DialogAnswer | undefined> | undefined) | undefined;
  readonly #ui: ExtensionUIContext;
  readonly #plain: DialogFunctions;
  readonly #mode: ExtensionContext["mode"];
  readonly #inTurn = createQueue();

  /** `currentAsker` is the run of this session's own agent, while that is the goal's. */
  constructor(ctx: ExtensionContext, currentAsker: () => Asker | undefined) {
    const { ui } = ctx;
    const { confirm, select, input, editor } = ui;
    this.#ui = ui;
    this.#plain = { confirm, select, input, editor };
    this.#mode = modeOf(ctx);
    this.plainUi = Object.assign(Object.create(ui), this.#plain);
    // Sessions with no interface share one, and a program that embeds Pi may have several of them.
    if (!ctx.hasUI && !isHeadless(ctx)) return;
    for (const kind of KINDS) {
      const routed = (...args: unknown[]): unknown => {
        const asker = currentAsker();
        const functions =
          asker && dialogFunctions((question, signal) => this.ask(question, { ...asker, signal }), asker.signal);
        return Reflect.apply((functions ?? this.#plain)[kind], ui, args);
      };
      Object.assign(ui, { [kind]: routed });
    }
  }

  close(): void {
    Object.assign(this.#ui, this.#plain);
  }

  async ask(question: Question, { supervisor, signal }: Asker): Promise<DialogAnswer> {
    if (signal.aborted) return { cancelled: true };
    const dialog: Dialog = { ...question, id: randomUUID(), workerId: supervisor?.workerId ?? null };
    const over = new AbortController();
    try {
      const answer = await new Promise<DialogAnswer>((resolve, reject) => {
        signal.addEventListener("abort", () => resolve({ cancelled: true }), { signal: over.signal });
        this.#showInPi(dialog, over.signal).then(resolve, reject);
        // Pi cannot take an editor down again, so no other answer may overtake it.
        if (dialog.method !== "editor")
          void this.askHosts?.(dialog, over.signal)?.then((given) => given && resolve(given));
      });
      if (!isDeclined(question, answer)) return answer;
      const text = [question.title, question.message].filter(Boolean).join(" ");
      if (!signal.aborted) supervisor?.observe({ type: "declined", text });
      return { cancelled: true };
    } finally {
      over.abort();
      this.#note({ closed: dialog.id });
    }
  }

  #showInPi(dialog: Dialog, signal: AbortSignal): Promise<DialogAnswer> {
    // A terminal shows one at a time, and a second would take the first one's place.
    if (this.#mode === "tui") return this.#inTurn(() => (signal.aborted ? {} : show(this.#plain, dialog, signal)));
    this.#note({ opens: dialog.id, workerId: dialog.workerId });
    return show(this.#plain, dialog, signal);
  }

  #note(note: DialogNote): void {
    if (this.#mode === "rpc") this.#ui.setStatus(DIALOG_NOTES, JSON.stringify(note));
  }
}
