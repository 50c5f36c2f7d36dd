// Getting a goal's workspace ready: at creation, and on resuming.
import type { GoalEvent } from "../../goal/events.ts";
import { reduce, reduceAll } from "../../goal/reducer.ts";
import type { GoalState } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import { type ControllerContext, checkoutOf, type Services } from "../context.ts";
import { modeOf } from "../modes/index.ts";
import type { OnFailure } from "../modes/mode.ts";
import { uncancellable } from "../ports/workspace.ts";
import { baseOf } from "../verification/changes.ts";
import { protect, protectionAtResume } from "../verification/protection.ts";

/** Runs `action`. If it throws, what it has done is taken back, the last first, so that a refusal changes nothing. */
export async function allOrNothing<T>(action: (onFailure: OnFailure) => Promise<T>): Promise<T> {
  const undos: (() => Promise<void>)[] = [];
  try {
    return await action((undo) => void undos.unshift(undo));
  } catch (error) {
    for (const undo of undos) await undo();
    throw error;
  }
}

/** Refuses what cannot begin, and changes nothing. Returns the branch that the goal must work on, if any. */
export async function validate(context: ControllerContext, goal: GoalState): Promise<string | undefined> {
  const { git, files } = context.ports;
  if (goal.spec.worktree && !(await git.head(checkoutOf(context)))?.commit) {
    throw new GoalError("unavailable", "A worktree needs a git repository with a commit.");
  }
  if (goal.spec.protect.length > 0) await files.matching(checkoutOf(context), goal.spec.protect);
  return (await modeOf(goal)).validate?.(context, goal);
}

export async function prepareWorkspace(
  context: ControllerContext,
  goal: GoalState,
  branch: string | undefined,
  onFailure: OnFailure,
): Promise<GoalEvent[]> {
  const { git } = context.ports;
  const checkout = checkoutOf(context);
  const enclosing = goal.spec.worktree ? await git.enclosingWorktree(checkout) : null;
  const opensOne = goal.spec.worktree && !enclosing;
  const opened = opensOne ? await git.openWorktree(checkout, branch ?? `goal/${goal.key}`) : null;
  if (opened) onFailure(opened.undo);
  else if (branch) onFailure(await git.switchTo(checkout, branch));

  const workspace = opened?.tree ?? (enclosing && { ...enclosing, branch: branch ?? enclosing.branch });
  const base = await baseOf(context, { ...checkout, cwd: workspace?.path ?? checkout.cwd });
  const placed: GoalEvent = { type: "workspacePrepared", workspace, ownsWorkspace: opened?.isNew ?? false, base };
  const events = [placed, ...(await protect(context, reduce(goal, placed)))];
  return [...events, ...((await (await modeOf(goal)).begin?.(context, reduceAll(goal, events))) ?? [])];
}

/** Takes into account what the user did while the goal was stopped. */
export async function prepareToResume(
  context: ControllerContext,
  goal: GoalState,
  onFailure: OnFailure,
): Promise<GoalEvent[]> {
  if (!goal.isPrepared) return prepareWorkspace(context, goal, await validate(context, goal), onFailure);
  const { git, cwd } = context.ports;
  if (goal.workspace && goal.workspace.path !== cwd) await git.openWorktree(checkoutOf(context), goal.workspace.branch);
  const events = (await (await modeOf(goal)).resume?.(context, goal, onFailure)) ?? [];
  return [...events, ...(await protectionAtResume(context, goal))];
}

/** Removes a dropped goal's worktree, if the goal made it and it holds no unmerged work. */
export async function tidyUp({ ports, ledger }: Services, goal: GoalState | null): Promise<void> {
  if (goal?.workspace && goal.ownsWorkspace && goal.workspace.path !== ledger.goal?.workspace?.path) {
    await ports.git.dropWorktree(uncancellable(ports.cwd), goal.workspace);
  }
}
