// What a parent agent may ask of this server.
import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type EnqueueParams, GoalError, type GoalSpec } from "../../../clients/typescript/index.ts";
import { invalidParams } from "../../protocol/errors.ts";
import { activeGoalIn, describeClash, isWithin, overlap } from "../stored/rivals.ts";
import type { GoalRecord } from "./records.ts";

export const workFolder = ({ goal, cwd }: Pick<GoalRecord, "goal" | "cwd">): string => goal.workspace?.path ?? cwd;

type Commands = Partial<Pick<GoalSpec, "criteria" | "pipeline" | "mode" | "worktree" | "onStop"> & EnqueueParams>;

/** Tasks have criteria too, so checks are looked for at any depth. */
export function hasCheck(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) => (key === "check" && typeof inner === "string") || hasCheck(inner),
  );
}

/** How to do without the first shell command in `spec`, if it has one. */
function wayAroundCommands(spec: Commands): string | undefined {
  const { pipeline, mode, worktree, onStop } = spec;
  if (hasCheck(spec)) return "Give criteria without checks";
  // A pipeline's QA stage runs the project's own commands in the same way as checks.
  if ((mode === "pipeline" || pipeline) && pipeline?.qa !== false) return "Set pipeline.qa to false";
  if (typeof worktree === "object" && worktree.setup) return "Leave out worktree.setup";
  return onStop ? "Leave out onStop" : undefined;
}

interface PolicyOptions {
  allowChecks?: boolean;
  maxGoals: number;
}

export class Policy {
  readonly root: string;
  readonly #options: PolicyOptions;

  constructor(root: string, options: PolicyOptions) {
    this.root = root;
    this.#options = options;
  }

  folder(cwd = "."): string {
    const path = resolve(this.root, cwd);
    const real = existsSync(path) && statSync(path).isDirectory() ? realpathSync(path) : undefined;
    if (!real || !isWithin(real, this.root)) throw invalidParams("/cwd", `must be a folder inside ${this.root}`);
    return real;
  }

  assertNoCommands(spec: Commands): void {
    this.#refuseUnlessAllowed(wayAroundCommands(spec));
  }

  #refuseUnlessAllowed(wayAround: string | undefined): void {
    if (!wayAround || this.#options.allowChecks) return;
    throw new GoalError(
      "unavailable",
      `Checks and other shell commands bypass Pi's permission extensions, so this server runs them only when started with --allow-checks. ${wayAround}, or ask the user to restart it so.`,
    );
  }

  /** For a goal that an earlier server may have made. */
  assertRunsNoCommands({ goal, tasksHaveChecks, parentsOnStop }: GoalRecord): void {
    if (tasksHaveChecks) this.#refuseUnlessAllowed("Create a goal whose tasks have no checks");
    this.assertNoCommands({ ...goal, onStop: goal.onStop === parentsOnStop ? goal.onStop : undefined });
  }

  /** `folder` is undefined for a goal whose worktree is not there yet. */
  assertRoom(id: string, others: GoalRecord[], folder: string | undefined, mode: GoalSpec["mode"]): void {
    const active = others.filter(({ goal }) => goal.status === "active");
    const { maxGoals } = this.#options;
    if (active.length >= maxGoals)
      throw new GoalError(
        "limit_reached",
        `${maxGoals} goals are active, this server's limit. Wait for one, or pause one.`,
      );
    if (!folder) return;
    // A goal under --no-session has no row, so this server's own are looked at first.
    const own = active.find((other) => overlap(folder, workFolder(other)));
    const rival = own ? { shown: own.goal, workFolder: workFolder(own) } : activeGoalIn(folder, id);
    if (rival) {
      const advice = `Wait for it, or create this goal with "worktree": true${(mode ?? "solo") === "solo" ? ' and "mode": "worker"' : ""}.`;
      throw new GoalError("invalid_state", `${describeClash(rival, mode)} ${advice}`);
    }
  }
}
