// What a parent agent may ask of this server.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { type Goal, GoalError, type GoalSpec, type LimitsSpec } from "../../../clients/typescript/index.ts";
import { invalidParams } from "../../protocol/errors.ts";
import type { Fleet, GoalRecord } from "./fleet.ts";

const isWithin = (path: string, folder: string): boolean => join(path, sep).startsWith(join(folder, sep));
const roundedDown = (dollars: number): number => Math.floor(dollars * 1e6) / 1e6;

export const workFolder = ({ goal, cwd }: Pick<GoalRecord, "goal" | "cwd">): string => goal.workspace?.path ?? cwd;

interface PolicyOptions {
  allowChecks?: boolean;
  maxCost: number | undefined;
  maxGoals: number;
}

export class Policy {
  readonly root: string;
  readonly #fleet: Fleet;
  readonly #options: PolicyOptions;

  constructor(root: string, fleet: Fleet, options: PolicyOptions) {
    this.#fleet = fleet;
    this.root = root;
    this.#options = options;
  }

  get capsCost(): boolean {
    return this.#options.maxCost !== undefined;
  }

  folder(cwd = "."): string {
    const path = resolve(this.root, cwd);
    const real = existsSync(path) && statSync(path).isDirectory() ? realpathSync(path) : undefined;
    if (!real || !isWithin(real, this.root)) throw invalidParams("/cwd", `must be a folder inside ${this.root}`);
    return real;
  }

  /** A pipeline's QA stage runs the project's own commands in the same way as checks. */
  assertNoChecks({ criteria = [], pipeline, mode }: Partial<Pick<GoalSpec, "criteria" | "pipeline" | "mode">>): void {
    const hasCheck = criteria.some((criterion) => typeof criterion !== "string" && criterion.check);
    const hasQa = (mode === "pipeline" || pipeline) && pipeline?.qa !== false;
    if (this.#options.allowChecks || !(hasCheck || hasQa)) return;
    throw new GoalError(
      "unavailable",
      `Checks are shell commands that bypass Pi's permission extensions, so this server takes them only when started with --allow-checks. ${hasCheck ? "Give criteria without checks" : "Set pipeline.qa to false"}, or ask the user to restart it so.`,
    );
  }

  /** `folder` is undefined for a goal whose worktree is not there yet. */
  assertRoom(others: GoalRecord[], folder: string | undefined): void {
    const active = others.filter(({ goal }) => goal.status === "active");
    const { maxGoals } = this.#options;
    if (active.length >= maxGoals)
      throw new GoalError(
        "limit_reached",
        `${maxGoals} goals are active, this server's limit. Wait for one, or pause one.`,
      );
    const rival =
      folder &&
      [...active, ...this.#fleet.elsewhere()].find(
        (other) => isWithin(folder, workFolder(other)) || isWithin(workFolder(other), folder),
      );
    if (rival) {
      const advice = 'Wait for it, or create this goal with "worktree": true and "mode": "worker".';
      throw new GoalError("invalid_state", `Goal ${rival.goal.id} is active in ${workFolder(rival)}. ${advice}`);
    }
  }

  /** `limits` within --max-cost. An active goal holds its whole limit, and any other what it has spent. */
  capped(others: GoalRecord[], limits: LimitsSpec | undefined, goal?: Goal, isNew = false): LimitsSpec | undefined {
    const { maxCost, maxGoals } = this.#options;
    if (maxCost === undefined) return limits;
    const held = others.map(({ goal: { status, usage, limits: own } }) =>
      Math.max(usage.costUsd, status === "active" ? (own.costUsd ?? Infinity) : 0),
    );
    const left = roundedDown(
      Math.max(0, maxCost - this.#fleet.spentByCleared - held.reduce((sum, cost) => sum + cost, 0)),
    );
    const places = Math.max(1, maxGoals - others.filter((other) => other.goal.status === "active").length);
    // A new goal gets a share, so that the first does not take it all.
    const unasked = Math.min(goal?.limits.costUsd ?? Infinity, isNew ? roundedDown(left / places) : left);
    const costUsd = limits?.costUsd === undefined ? unasked : (limits.costUsd ?? Infinity);
    if (costUsd > left || costUsd <= 0) {
      throw new GoalError(
        "limit_reached",
        `Only $${left} of this server's --max-cost of $${maxCost} is left for this goal's costUsd.`,
      );
    }
    return { ...limits, costUsd };
  }
}
