// Pi's dialogs go to the person, by elicitation. The parent model is never asked, since it would grant its own wishes.
import type { ElicitRequestFormParams, ElicitResult, Server } from "@modelcontextprotocol/server";
import type { Dialog, DialogAnswer, DialogHandler } from "../../../clients/typescript/index.ts";
import { shortId } from "../../text/describe-work.ts";
import { oneLine, stripControls } from "../../text/strings.ts";

/** The longest that a timer takes. The library would give a person one minute. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const MOST_DECLINED = 3;

function formOf(goalId: string, dialog: Dialog): ElicitRequestFormParams {
  const { method, title, message, options = [], placeholder, prefill } = dialog;
  const question = stripControls([`Goal ${shortId(goalId)} asks: ${title}`, message].filter(Boolean).join("\n"));
  // Some clients accept a form with no fields unasked, so a confirmation has one too.
  const answer =
    method === "confirm" || method === "select"
      ? { enum: method === "confirm" ? ["No", "Yes"] : options }
      : { description: placeholder, default: prefill };
  const properties = { answer: { type: "string", title: "Answer", ...answer } } as const;
  return { message: question, requestedSchema: { type: "object", properties, required: ["answer"] } };
}

function answerOf({ method }: Dialog, { action, content }: ElicitResult): DialogAnswer | undefined {
  const value = content?.answer;
  if (action !== "accept" || typeof value !== "string") return undefined;
  return method === "confirm" ? { confirmed: value === "Yes" } : { value };
}

export class Dialogs {
  readonly #server: Server;
  readonly #unasked = new Map<string, string[]>();

  constructor(server: Server) {
    this.#server = server;
  }

  handlerFor(goalId: string): DialogHandler {
    return async (dialog, { signal }) => {
      try {
        const timeout = NO_TIMEOUT_MS;
        return answerOf(dialog, await this.#server.elicitInput(formOf(goalId, dialog), { signal, timeout }));
      } catch {
        // The client has no elicitation, or could not show this form.
        if (!signal.aborted) this.#note(goalId, dialog);
        return undefined;
      }
    };
  }

  /** The goal's latest dialogs that were declined because nobody could be asked. */
  unasked(goalId: string): string[] | undefined {
    return this.#unasked.get(goalId);
  }

  forget(goalId: string): void {
    this.#unasked.delete(goalId);
  }

  #note(goalId: string, { title, message = "" }: Dialog): void {
    const questions = new Set([...(this.unasked(goalId) ?? []), oneLine(`${title} ${message}`, 120)]);
    this.#unasked.set(goalId, [...questions].slice(-MOST_DECLINED));
  }
}
