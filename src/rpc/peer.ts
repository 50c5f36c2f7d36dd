import { CANCEL, type Dialog, type DialogAnswer } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";
import type { Endpoint } from "./endpoint.ts";
import { type Outlet, Subscriber } from "./subscriber.ts";

const ASK_PREFIX = "goalctl-dialog-";

/** A host on a stream of its own, stdio or a socket, so that it can be asked as well. */
export class Peer extends Subscriber {
  readonly #endpoint: Endpoint;
  readonly #answering = new Set<Promise<void>>();
  /** The way to settle each dialog that it has been asked, by the request's id. */
  readonly #asked = new Map<string, (answer?: DialogAnswer) => void>();
  #asks = 0;
  #isSilent = false;

  constructor(outlet: Outlet, endpoint: Endpoint) {
    super(outlet);
    this.#endpoint = endpoint;
  }

  /** Takes one message, and resolves once that has been answered. */
  async receive(text: string): Promise<void> {
    if (this.#takeAnswer(text)) return;
    const answering = this.#endpoint(text, this).then((answer) => (answer ? this.outlet.send(answer) : undefined));
    this.#answering.add(answering);
    await answering;
    this.#answering.delete(answering);
  }

  /** The host sends no more, though it may still read. */
  endInput(): void {
    this.#isSilent = true;
    for (const settle of this.#asked.values()) settle();
  }

  override leave(): void {
    this.endInput();
    super.leave();
  }

  /** Resolves once every request so far has been answered. */
  async answered(): Promise<void> {
    await Promise.all(this.#answering);
  }

  /** undefined if the host does not take dialogs or leaves, and once `signal` has withdrawn the dialog. */
  ask(dialog: Dialog, signal: AbortSignal): Promise<DialogAnswer | undefined> {
    if (this.#isSilent || signal.aborted) return Promise.resolve(undefined);
    const id = `${ASK_PREFIX}${this.#asks++}`;
    return new Promise((resolve) => {
      const settle = (answer?: DialogAnswer): void => {
        this.#asked.delete(id);
        signal.removeEventListener("abort", withdraw);
        resolve(answer);
      };
      const withdraw = (): void => {
        settle();
        this.outlet.send(JSON.stringify({ jsonrpc: "2.0", method: CANCEL, params: { id } }));
      };
      this.#asked.set(id, settle);
      signal.addEventListener("abort", withdraw);
      this.outlet.send(JSON.stringify({ jsonrpc: "2.0", id, method: "ui/dialog", params: dialog }));
    });
  }

  #takeAnswer(text: string): boolean {
    if (this.#asks === 0 || !text.includes(ASK_PREFIX)) return false;
    try {
      const { id, method, result } = JSON.parse(text);
      const isAnswer = method === undefined && String(id).startsWith(ASK_PREFIX);
      if (isAnswer) this.#asked.get(id)?.(findIssue("DialogAnswer", result) ? undefined : result);
      return isAnswer;
    } catch {
      // The endpoint answers what is not JSON.
      return false;
    }
  }
}
