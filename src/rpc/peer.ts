import type { Readable } from "node:stream";
import { JSONRPCClient } from "json-rpc-2.0";
import { type Dialog, type DialogAnswer, MAX_MESSAGE_BYTES } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";
import { readLines } from "../text/lines.ts";
import type { Endpoint } from "./endpoint.ts";

const ASK_PREFIX = "goalctl-dialog-";

/** A host on a stream of one JSON-RPC message a line: stdio, or a socket. */
export class Peer {
  readonly #write: (line: string) => void;
  readonly #dialogs = new JSONRPCClient(
    (request) => this.send(JSON.stringify(request)),
    () => `${ASK_PREFIX}${this.#asks++}`,
  );
  readonly #answering = new Set<Promise<void>>();
  #asks = 0;
  #isDeaf = false;

  constructor(input: Readable, write: (line: string) => void, endpoint: Endpoint) {
    this.#write = write;
    const onLine = (line: string): void => {
      if (this.#takeAnswer(line)) return;
      const answering: Promise<void> = endpoint(line)
        .then((answer) => answer && this.send(answer))
        .then(() => void this.#answering.delete(answering));
      this.#answering.add(answering);
    };
    readLines(input, onLine, MAX_MESSAGE_BYTES);
    const giveUp = (): void => {
      this.#isDeaf = true;
      this.#dialogs.rejectAllPendingRequests("The host has left.");
    };
    input.on("end", giveUp).on("close", giveUp);
  }

  send(text: string): void {
    this.#write(`${text}\n`);
  }

  /** Resolves once every request so far has been answered. */
  async answered(): Promise<void> {
    await Promise.all(this.#answering);
  }

  /** undefined if the host does not take dialogs, or leaves. */
  async ask(dialog: Dialog): Promise<DialogAnswer | undefined> {
    if (this.#isDeaf) return undefined;
    const answer = await this.#dialogs.request("ui/dialog", dialog).then(undefined, () => undefined);
    return findIssue("DialogAnswer", answer) ? undefined : answer;
  }

  #takeAnswer(line: string): boolean {
    if (this.#asks === 0 || !line.includes(ASK_PREFIX)) return false;
    try {
      const message = JSON.parse(line);
      const isAnswer = message.method === undefined && String(message.id).startsWith(ASK_PREFIX);
      if (isAnswer) this.#dialogs.receive(message);
      return isAnswer;
    } catch {
      // The endpoint answers what is not JSON.
      return false;
    }
  }
}
