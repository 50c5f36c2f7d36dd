import type { Role } from "../../goal/state.ts";
import type { RoleUsage } from "../../protocol/types.ts";
import { addSpend, billed, NO_SPEND, type Spend, spendEvents } from "../ports/agents.ts";
import type { Step } from "../step.ts";

/** Counts what one run spends, toward the goal and toward its worker. */
export class Meter {
  total = NO_SPEND;
  readonly #step: Step;
  readonly #role: Role;
  readonly #workerId: string | undefined;
  #last: Spend;

  constructor(step: Step, role: Role, workerId: string | undefined) {
    this.#step = step;
    this.#role = role;
    this.#workerId = workerId;
    // The main agent's context lasts from run to run, and so does the size of its requests.
    this.#last = role === "main" ? step.history.lastSpend : NO_SPEND;
  }

  /** What the last reply cost, which is the best guess for the next. */
  get lastReply(): RoleUsage {
    return billed(this.#last);
  }

  /** Throws if the turn cannot be stored, so that no request goes uncounted. */
  countTurn(): void {
    this.#step.decide({ type: "turnsBegan", count: 1 });
    if (this.#workerId) this.#step.workers.charge(this.#workerId, billed(NO_SPEND), 1);
  }

  countReply(spend: Spend): void {
    this.#last = spend;
    if (this.#role === "main") this.#step.history.lastSpend = spend;
    this.charge(spend);
  }

  charge(spend: Spend): void {
    this.total = addSpend(this.total, spend);
    if (this.#workerId) this.#step.workers.charge(this.#workerId, billed(spend), 0, spend.estimate !== undefined);
    else this.#step.record(...spendEvents(this.#role, spend));
  }
}
