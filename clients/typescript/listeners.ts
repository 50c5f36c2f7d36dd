import { inspect } from "node:util";

/** One that throws is reported as a process warning. It disturbs neither the others nor the connection. */
export class Listeners<T> {
  readonly #listeners = new Set<(value: T) => unknown>();

  /** Returns the way to stop listening. */
  add(listener: (value: T) => unknown): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  tell(value: T): void {
    for (const listener of this.#listeners) {
      try {
        const result = listener(value);
        if (result instanceof Promise) result.catch(warn);
      } catch (error) {
        warn(error);
      }
    }
  }
}

function warn(error: unknown): void {
  process.emitWarning("A listener of the pi-goalctl client threw.", {
    type: "GoalListenerWarning",
    detail: inspect(error),
  });
}
