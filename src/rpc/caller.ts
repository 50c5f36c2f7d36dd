import type { JSONRPCID } from "json-rpc-2.0";
import { GoalError } from "../protocol/errors.ts";

/** What the endpoint remembers of one connection between its messages. */
export class Caller {
  wantsActivity = false;
  readonly #waits = new Map<AbortController, JSONRPCID | undefined>();

  /** Runs a request that the caller may take back. */
  async cancellable<T>(id: JSONRPCID | undefined, run: (signal: AbortSignal) => PromiseLike<T>): Promise<T> {
    const wait = new AbortController();
    this.#waits.set(wait, id);
    try {
      return await run(wait.signal);
    } finally {
      this.#waits.delete(wait);
    }
  }

  cancel(id: unknown): void {
    for (const [wait, waitId] of this.#waits) if (id !== undefined && waitId === id) wait.abort(cancelled());
  }

  cancelAll(): void {
    for (const wait of this.#waits.keys()) wait.abort(cancelled());
  }
}

const cancelled = (): GoalError => new GoalError("request_cancelled", "The request was cancelled.");
