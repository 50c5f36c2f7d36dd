// --max-cost: what all of a server's goals may spend together.
import { type Goal, GoalError, type LimitsSpec } from "../../../clients/typescript/index.ts";
import type { GoalRecord, Records } from "./records.ts";

const roundedDown = (dollars: number): number => Math.floor(dollars * 1e6) / 1e6;

export interface BudgetOptions {
  maxCost: number;
  maxGoals: number;
  /** As it was typed, and its length. Without one, nothing that was spent stops counting. */
  window?: { text: string; ms: number } | undefined;
}

export class Budget {
  readonly #records: Records;
  readonly #options: BudgetOptions;

  constructor(records: Records, options: BudgetOptions) {
    this.#records = records;
    this.#options = options;
  }

  /** In words, for the parent. */
  get terms(): string {
    const { maxCost, window } = this.#options;
    return `--max-cost of $${maxCost} ${window ? `for each ${window.text}` : "in all"}`;
  }

  balance(goals: GoalRecord[]): object {
    const { maxCost, window } = this.#options;
    return { maxCostUsd: maxCost, leftUsd: this.#left(goals), window: window?.text ?? null };
  }

  /** `limits` within what `others` leave. */
  capped(others: GoalRecord[], limits: LimitsSpec | undefined, goal?: Goal, isNew = false): LimitsSpec {
    const left = this.#left(others);
    const places = Math.max(1, this.#options.maxGoals - others.filter(({ goal }) => goal.status === "active").length);
    // A new goal gets a share, so that the first does not take it all.
    const unasked = Math.min(goal?.limits.costUsd ?? Infinity, isNew ? roundedDown(left / places) : left);
    const costUsd = limits?.costUsd === undefined ? unasked : (limits.costUsd ?? Infinity);
    if (costUsd <= left && costUsd > 0) return { ...limits, costUsd };
    const { window } = this.#options;
    const remedy = window
      ? `A goal's cost stops counting ${window.text} after it last changed.`
      : "The user can restart the server with a higher one, or with --cost-window 24h so that older spending stops counting.";
    throw new GoalError(
      "limit_reached",
      `Only $${left} of this server's ${this.terms} is left for this goal's costUsd. ${remedy}`,
    );
  }

  /** An active goal holds its whole limit, and any other what it has spent. */
  #left(goals: GoalRecord[]): number {
    const { maxCost, window } = this.#options;
    const counts = (at: string): boolean => !window || Date.now() - Date.parse(at) < window.ms;
    const held = goals.map(({ goal: { status, usage, limits, updatedAt } }) => {
      if (status === "active") return Math.max(usage.costUsd, limits.costUsd ?? Infinity);
      return counts(updatedAt) ? usage.costUsd : 0;
    });
    const cleared = this.#records.spentByCleared().map(({ costUsd, at }) => (counts(at) ? costUsd : 0));
    return roundedDown(Math.max(0, maxCost - [...held, ...cleared].reduce((sum, cost) => sum + cost, 0)));
  }
}
