import { createQueue } from "../async/queue.ts";

/** A change that has run for this long, in a git hook say, holds up no read and can be ended by a pause. */
export const SLOW_MS = 1000;

interface Running {
  abort: AbortController;
  /** The goal that it makes or changes, if it names one. */
  goalId: string | undefined;
  isSlow: boolean;
}

/** Runs requests one at a time, in the order of their arrival. */
export class RequestQueue {
  readonly #inTurn = createQueue();
  /** Those who wait their turn, and act at once if the request that runs is slow. */
  readonly #impatient = new Set<(running: Running) => void>();
  #running: Running | undefined;
  /** Started again for each request, which costs less than a timer each. */
  readonly #slowTimer = setTimeout(() => this.#noteSlow(), SLOW_MS).unref();

  run<T>(task: (signal: AbortSignal) => T | Promise<T>, goalId?: string): Promise<T> {
    return this.#inTurn(async () => {
      const running: Running = { abort: new AbortController(), goalId, isSlow: false };
      this.#slowTimer.refresh();
      this.#running = running;
      try {
        return await task(running.abort.signal);
      } finally {
        this.#running = undefined;
      }
    });
  }

  /** Runs `inTurn` in its turn, or `atOnce` instead if a request before it is slow. */
  read<T>(inTurn: (signal: AbortSignal) => Promise<T>, atOnce: () => Promise<T>): Promise<T> {
    if (this.#running?.isSlow) return atOnce();
    return new Promise((resolve, reject) => {
      const overtake = (): void => {
        this.#impatient.delete(overtake);
        resolve(atOnce());
      };
      this.#impatient.add(overtake);
      void this.run(async (signal) => {
        if (this.#impatient.delete(overtake)) await inTurn(signal).then(resolve, reject);
      });
    });
  }

  /** Runs `task` in its turn. Until then it aborts each slow request whose goal it `concerns`. */
  interrupt<T>(task: (signal: AbortSignal) => T | Promise<T>, concerns: (goalId?: string) => boolean): Promise<T> {
    const abortIt = ({ abort, goalId }: Running): void => {
      if (concerns(goalId)) abort.abort();
    };
    if (this.#running?.isSlow) abortIt(this.#running);
    this.#impatient.add(abortIt);
    return this.run((signal) => {
      this.#impatient.delete(abortIt);
      return task(signal);
    });
  }

  #noteSlow(): void {
    const running = this.#running;
    if (!running) return;
    running.isSlow = true;
    for (const act of this.#impatient) act(running);
  }
}
