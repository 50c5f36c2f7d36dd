/** How often the ticker looks at the clocks. */
export const TICK_MS = 250;
/** A gap this long between two looks means that the process did not run. */
const LONGEST_GAP_MS = 1500;

/**
 * Tells the time in which this process ran from the time in which the machine slept. It must be read on every tick.
 * No system clock will do: whether the monotonic one runs on during sleep depends on the platform.
 */
export class AwakeClock {
  #readAt = Date.now();

  /** How the time since the last reading went. */
  read(now = Date.now()): { awakeMs: number; asleepMs: number } {
    const gapMs = Math.max(now - this.#readAt, 0);
    this.#readAt = now;
    const awakeMs = gapMs > LONGEST_GAP_MS ? TICK_MS : gapMs;
    return { awakeMs, asleepMs: gapMs - awakeMs };
  }
}
