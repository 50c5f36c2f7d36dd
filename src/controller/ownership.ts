import { onFirstUse } from "../async/lazy.ts";
import { because } from "../goal/reasons.ts";
import { reduce } from "../goal/reducer.ts";
import { isActive } from "../goal/state.ts";
import { GoalError, isGoalError } from "../protocol/errors.ts";
import type { Reason } from "../protocol/types.ts";
import type { Services } from "./context.ts";
import { orElse } from "./failures.ts";

export const loadWorking = onFirstUse(() => import("./working.ts"));

/** Which process may write the session's goal, and what a new owner must settle after a crash. */
export class Ownership {
  /** Why this process cannot write. */
  refusal: GoalError | undefined;
  readonly #services: Services;
  /** `locked` holds the lock, but has not read the journal yet. */
  #access: "none" | "locked" | "owned" = "none";

  constructor(services: Services) {
    this.#services = services;
  }

  get isOwner(): boolean {
    return this.#access === "owned";
  }

  /** Takes the lock of a session that has no journal yet, at once. */
  claimIfNew(): void {
    if (this.#access === "none" && !this.#services.ports.store.exists() && this.#lock()) this.#access = "owned";
  }

  /** Takes the lock if it is free, reads the journal, and settles what the last owner left going. */
  async acquire(): Promise<void> {
    if (this.#access === "none" && this.#lock()) this.#access = "locked";
    const { ledger } = this.#services;
    ledger.reload();
    if (this.refusal?.kind === "storage_failed" && isActive(ledger.goal)) {
      // Nothing can be stored, and nobody works on the goal, so it is shown as stopped.
      const { goal } = ledger;
      const { stopEvent } = await loadWorking();
      const reason: Reason = { code: "storage_error", message: this.refusal.message };
      const stopped = reduce(goal, await stopEvent(this.#services, goal, reason, { at: goal.updatedAt }));
      ledger.state = { ...ledger.state, goal: stopped };
    }
    if (this.#access !== "locked") return;
    this.#access = "owned";
    await this.#recover();
  }

  release(): void {
    if (this.#access !== "none") this.#services.ports.store.unlock();
  }

  #lock(): boolean {
    try {
      this.refusal = this.#services.ports.store.lock()
        ? undefined
        : new GoalError("locked", "Another Pi process controls this session's goal. Use that one, or close it.");
    } catch (error) {
      if (!isGoalError(error, "storage_failed")) throw error;
      this.refusal = error;
    }
    return !this.refusal;
  }

  async #recover(): Promise<void> {
    const { ledger, workers, ports } = this.#services;
    for (const { id, pid, runner } of Object.values(ledger.state.workers)) {
      // A run of pi-subagents has a process of its own, and reports its end to the reopened session.
      if (runner === "pi-subagents" && pid !== null && ports.subagentSurvives(id, pid)) continue;
      ports.sweep(id);
      workers.ended(id, { state: "failed", output: null, error: "Pi ended while this worker ran." });
    }
    if (!isActive(ledger.goal)) return;
    // Ends what earlier workers left running, if Pi's death did not.
    for (const runner of Object.values(ports.runners)) void runner.release();
    const endedAt = Math.max(ledger.goal.updatedAt, ports.store.lastBusyAt);
    const { key } = ledger.goal;
    const { storeStop, WorkHistory } = await loadWorking();
    const history = new WorkHistory(key, ports);
    await orElse(ports, storeStop(this.#services, because("interrupted"), history, endedAt), undefined);
  }
}
