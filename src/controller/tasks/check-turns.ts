import { Condition } from "../../async/condition.ts";
import { createQueue } from "../../async/queue.ts";
import type { Criterion, Finding } from "../../protocol/types.ts";

type Run = (checks: Criterion[]) => Promise<Finding[]>;

/** Tasks' checks run side by side, and may meet at a port or a database. One that fails there is run once more alone. */
export class CheckTurns {
  readonly #going = new Set<{ hadCompany: boolean }>();
  readonly #changes = new Condition();
  readonly #oneAtATime = createQueue();
  #waitingToBeAlone = 0;

  /** With `isInDoubt`, a failure gets its second run even if nothing ran beside it. */
  async run(checks: Criterion[], run: Run, signal: AbortSignal, isInDoubt: boolean): Promise<Finding[]> {
    await this.#until(() => this.#waitingToBeAlone === 0, signal);
    const turn = { hadCompany: this.#going.size > 0 };
    for (const other of this.#going) other.hadCompany = true;
    this.#going.add(turn);
    const findings = await run(checks).finally(() => {
      this.#going.delete(turn);
      this.#changes.notify();
    });
    const failed = checks.filter(({ id }) => findings.some((finding) => finding.id === id && finding.state !== "met"));
    if (failed.length === 0 || !(turn.hadCompany || isInDoubt)) return findings;
    const again = await this.#alone(() => run(failed), signal);
    return findings.map((finding) => again.find(({ id }) => id === finding.id) ?? finding);
  }

  async #alone(run: () => Promise<Finding[]>, signal: AbortSignal): Promise<Finding[]> {
    this.#waitingToBeAlone++;
    try {
      return await this.#oneAtATime(() => this.#until(() => this.#going.size === 0, signal).then(run));
    } finally {
      this.#waitingToBeAlone--;
      this.#changes.notify();
    }
  }

  async #until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    await this.#changes.until(holds, Infinity, signal);
    signal.throwIfAborted();
  }
}
