// Getting a goal ready to work: at creation, after an update and on resuming.

import type { GoalState } from "../../goal/state.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import type { Worktree } from "../../protocol/types.ts";
import { stagedMode } from "../modes/index.ts";
import { uncancellable } from "../ports/workspace.ts";
import { type ControllerContext, workspaceOf } from "../step.ts";
import { baseOf } from "../verification/changes.ts";
import { protect, protectionAtResume } from "../verification/protection.ts";

/** Git's and the file system's own failures, as the contract's error. */
export async function orUnavailable<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof GoalError ? error : new GoalError("unavailable", messageOf(error));
  }
}

export function sessionModel({ ports }: ControllerContext): string {
  const model = ports.model();
  if (!model) throw new GoalError("unavailable", "Pi has no model. Log in to a provider, or choose one with --model.");
  return model.name;
}

/** Refuses a goal whose models, runner or prompt are not there.  */
export async function assertAvailable({ ports }: ControllerContext, goal: GoalState): Promise<void> {
  const { mode, worker, evaluator } = goal.spec;
  const usesRunner = mode !== "solo" || evaluator;
  const inUse = [mode === "solo" ? undefined : worker.model, ...(evaluator ? [evaluator.model] : [])];
  for (const name of [...inUse, ...(worker.model ? [worker.model] : [])]) {
    const model = ports.model(name ?? goal.sessionModel);
    if (!model) {
      throw new GoalError(
        "unavailable",
        `Pi has no model ${name ?? goal.sessionModel}, or no credentials for it. Name one as provider/id.`,
      );
    }
    if (goal.needsPrices && !model.hasPrices && inUse.includes(name)) {
      throw new GoalError(
        "unavailable",
        `${model.name} has no prices, so a cost limit cannot hold. Limit its tokens instead.`,
      );
    }
  }
  if (usesRunner && !(await ports.runners[worker.runner].isAvailable())) {
    throw new GoalError("unavailable", `The runner ${worker.runner} is not loaded in this Pi.`);
  }
  if (mode !== "solo") ports.workerTemplate();
  ports.turnCap();
}

/** Refuses what cannot begin, and changes nothing. Returns the step that readies the workspace. */
export async function validate(context: ControllerContext, goal: GoalState): Promise<() => Promise<GoalState>> {
  const { git, files, cwd } = context.ports;
  if (goal.spec.worktree && !(await git.head(uncancellable(cwd)))?.commit) {
    throw new GoalError("unavailable", "A worktree needs a git repository with a commit.");
  }
  if (goal.spec.protect.length > 0) await files.matching(uncancellable(cwd), goal.spec.protect);
  const staged = await stagedMode(goal);
  const branch = await staged?.validate(context, goal);

  return async () => {
    const enclosing = goal.spec.worktree ? await git.enclosingWorktree(uncancellable(cwd)) : null;
    const opened =
      goal.spec.worktree && !enclosing
        ? await git.openWorktree(uncancellable(cwd), branch ?? `goal/${goal.key}`)
        : null;
    try {
      if (branch && !opened) await git.switchTo(uncancellable(cwd), branch);
      const workspace: Worktree | null =
        opened?.tree ?? (enclosing && { ...enclosing, branch: branch ?? enclosing.branch });
      const placed = { ...goal, workspace, ownsWorkspace: opened?.isNew ?? false };
      const base = await baseOf(context, workspaceOf(placed, context.ports));
      const guarded = { ...placed, base, protection: await protect(context, placed) };
      return (await staged?.begin(context, guarded)) ?? guarded;
    } catch (error) {
      if (opened?.isNew) await git.dropWorktree(uncancellable(cwd), opened.tree, true);
      throw error;
    }
  };
}

/** The stopped goal, with what the user did meanwhile taken into account. */
export async function reopened(context: ControllerContext, goal: GoalState): Promise<GoalState> {
  const { git, cwd } = context.ports;
  if (goal.workspace && goal.workspace.path !== cwd) await git.openWorktree(uncancellable(cwd), goal.workspace.branch);
  const next = (await (await stagedMode(goal))?.resume(context, goal)) ?? goal;
  return { ...next, protection: await protectionAtResume(context, next) };
}

/** Removes a dropped goal's worktree, if the goal made it and it holds no unmerged work. */
export async function tidyUp({ ports, ledger }: ControllerContext, goal: GoalState | null): Promise<void> {
  if (goal?.workspace && goal.ownsWorkspace && goal.workspace.path !== ledger.goal?.workspace?.path) {
    await ports.git.dropWorktree(uncancellable(ports.cwd), goal.workspace);
  }
}
