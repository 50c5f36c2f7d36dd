// Pi's dialogs. A choice is a permission request; text is asked for in a form, or else in the chat.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { PermissionOption, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { createQueue } from "../../async/queue.ts";
import type { Dialog, DialogAnswer } from "../../protocol/types.ts";
import { oneLine, stripControls } from "../../text/strings.ts";
import { asMarkdown } from "./content.ts";
import type { Editor } from "./editor.ts";
import { outputOf } from "./tool-calls.ts";

const TITLE_CHARS = 120;
/** An editor sends no empty message. */
const AS_IT_IS = ".";
export const DECLINE = "cancel";
const CANCEL: PermissionOption = { optionId: "cancel", name: "Cancel", kind: "reject_once" };

/** Editors that answer by a rule go by the kind, so a refusal must not pass for consent. */
function optionOf(name: string, index: number): PermissionOption {
  const refuses =
    /^\W*((always|never)\W+)?(no|never|deny|block|reject|refuse|decline|cancel|abort|stop|skip|don't|do not)\b/i;
  const kind =
    `${refuses.test(name) ? "reject" : "allow"}_${/\b(always|never)\b/i.test(name) ? "always" : "once"}` as const;
  return { optionId: String(index), name: oneLine(name, TITLE_CHARS), kind };
}

export class Dialogs {
  /** Called when a question has been put in the chat, where only the next prompt can answer it. */
  onQuestion = (): void => {};
  readonly #editor: Editor;
  readonly #inTurn = createQueue();
  #withdrawal = new AbortController();
  #answerQuestion: ((text: string | undefined) => void) | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  get hasQuestion(): boolean {
    return this.#answerQuestion !== undefined;
  }

  /** undefined declines the question. */
  answerQuestion(text: string | undefined): void {
    this.#answerQuestion?.(text);
    this.#answerQuestion = undefined;
  }

  withdrawAll(): void {
    this.#withdrawal.abort();
    this.#withdrawal = new AbortController();
  }

  async ask(dialog: Dialog, withdrawn: AbortSignal): Promise<DialogAnswer | undefined> {
    const { capabilities } = this.#editor;
    const signal = AbortSignal.any([this.#withdrawal.signal, withdrawn]);
    const sessionId = await this.#editor.opened(signal);
    if (!sessionId || signal.aborted) return undefined;
    if (dialog.method === "confirm" || dialog.method === "select") return this.#choose(sessionId, dialog, signal);
    if (capabilities.elicitation?.form) return unlessWithdrawn(this.#fillIn(sessionId, dialog, signal), signal);
    return this.#inTurn(() => (signal.aborted ? undefined : this.#askInChat(dialog, signal)));
  }

  async #choose(sessionId: string, dialog: Dialog, signal: AbortSignal): Promise<DialogAnswer | undefined> {
    const choices = dialog.method === "confirm" ? ["Yes", "No"] : (dialog.options ?? []);
    const options = choices.map(optionOf);
    if (!options.some(({ kind }) => kind === "reject_once")) options.push(CANCEL);
    const title = oneLine(dialog.title, TITLE_CHARS);
    // Nobody should approve a command of which they saw only the start.
    const details = [title !== dialog.title && dialog.title, dialog.message].filter(Boolean).join("\n");
    const toolCall = {
      toolCallId: randomUUID(),
      title,
      kind: "other",
      status: "pending",
      content: outputOf(details),
    } as const;
    this.#editor.send({ sessionUpdate: "tool_call", ...toolCall });

    const asking: Promise<RequestPermissionResponse> = this.#editor.client.request(
      "session/request_permission",
      { sessionId, toolCall, options },
      { cancellationSignal: signal },
    );
    const outcome = (await unlessWithdrawn(asking, signal))?.outcome;
    const chosen = options.find(({ optionId }) => outcome?.outcome === "selected" && outcome.optionId === optionId);
    const isAllowed = chosen?.kind.startsWith("allow") ?? false;
    const status = isAllowed ? "completed" : "failed";
    this.#editor.send({ sessionUpdate: "tool_call_update", toolCallId: toolCall.toolCallId, status });
    if (!chosen || chosen === CANCEL) return undefined;
    return dialog.method === "confirm" ? { confirmed: isAllowed } : { value: choices[Number(chosen.optionId)] };
  }

  async #fillIn(sessionId: string, dialog: Dialog, signal: AbortSignal): Promise<DialogAnswer | undefined> {
    const field = {
      type: "string",
      title: "Answer",
      description: dialog.placeholder,
      default: dialog.prefill,
    } as const;
    const { action, content } = (await this.#editor.client.request(
      "elicitation/create",
      {
        sessionId,
        mode: "form",
        message: stripControls(dialog.title),
        requestedSchema: { type: "object", properties: { answer: field } },
      },
      { cancellationSignal: signal },
    )) as { action: string; content?: { answer?: string } | null };
    return action === "accept" ? { value: content?.answer ?? "" } : undefined;
  }

  async #askInChat(
    { title, placeholder, prefill = "" }: Dialog,
    signal: AbortSignal,
  ): Promise<DialogAnswer | undefined> {
    const shown = [title, prefill || placeholder || ""].filter(Boolean).map((text) => asMarkdown(stripControls(text)));
    const how = `Your next message is the answer. \`${AS_IT_IS}\` ${prefill ? "keeps this text" : "leaves it empty"}, and \`${DECLINE}\` declines.`;
    this.#editor.sayMarkdown([...shown, how].join("\n\n"));
    const answered = new Promise<string | undefined>((resolve) => {
      this.#answerQuestion = resolve;
    });
    this.onQuestion();
    const text = await unlessWithdrawn(answered, signal);
    this.#answerQuestion = undefined;
    return text === undefined ? undefined : { value: text === AS_IT_IS ? prefill : text };
  }
}

/** An editor that fails, or never answers a withdrawn request, has approved nothing. */
function unlessWithdrawn<T>(answer: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return Promise.race([answer, once(signal, "abort").then(() => undefined)]).catch(() => undefined);
}
