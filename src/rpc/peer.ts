import type { Readable } from "node:stream";
import { type Dialog, type DialogAnswer, MAX_MESSAGE_BYTES } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";
import { readLines } from "../text/lines.ts";
import type { Endpoint } from "./endpoint.ts";

const ASK_PREFIX = "goalctl-dialog-";

/** A host on a stream of one JSON-RPC message a line: stdio, or a socket. */
export class Peer {
  readonly #write: (line: string) => void;
  readonly #asked = new Map<string, (answer: DialogAnswer | undefined) => void>();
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
      for (const resolve of this.#asked.values()) resolve(undefined);
      this.#asked.clear();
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
  ask(dialog: Dialog): Promise<DialogAnswer | undefined> {
    if (this.#isDeaf) return Promise.resolve(undefined);
    const id = `${ASK_PREFIX}${this.#asks++}`;
    this.send(JSON.stringify({ jsonrpc: "2.0", id, method: "ui/dialog", params: dialog }));
    return new Promise((resolve) => this.#asked.set(id, resolve));
  }

  #takeAnswer(line: string): boolean {
    if (this.#asked.size === 0 || !line.includes(ASK_PREFIX)) return false;
    try {
      const { id, method, result } = JSON.parse(line);
      const resolve = method === undefined ? this.#asked.get(id) : undefined;
      resolve?.(findIssue("DialogAnswer", result) ? undefined : result);
      return resolve !== undefined && this.#asked.delete(id);
    } catch {
      // The endpoint answers what is not JSON.
      return false;
    }
  }
}
