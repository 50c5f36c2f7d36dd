const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Waits for a condition, looking again whenever something may have changed it. */
export class Condition {
  readonly #waiters = new Set<() => void>();
  readonly #pollMs: number;

  /** `pollMs` is for conditions that can change without anyone to call `notify`. */
  constructor(pollMs = LONGEST_TIMER_MS) {
    this.#pollMs = pollMs;
  }

  notify(): void {
    for (const wake of this.#waiters) wake();
  }

  /** False if the time ran out or `signal` was aborted first. */
  async until(holds: () => boolean, timeoutMs = Infinity, signal?: AbortSignal): Promise<boolean> {
    const end = Date.now() + timeoutMs;
    while (!holds()) {
      if (signal?.aborted || Date.now() >= end) return false;
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.#waiters.delete(wake);
          signal?.removeEventListener("abort", wake);
          resolve();
        };
        const timer = setTimeout(wake, Math.min(end - Date.now(), this.#pollMs));
        this.#waiters.add(wake);
        signal?.addEventListener("abort", wake);
      });
    }
    return true;
  }
}
