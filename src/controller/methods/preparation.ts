// Getting a goal's workspace ready: at creation, and on resuming.
import type { GoalEvent } from "../../goal/events.ts";
import { reduceAll } from "../../goal/reducer.ts";
import { worktreeOptions } from "../../goal/spec.ts";
import type { GoalState } from "../../goal/state.ts";
import { worksInTasks } from "../../goal/tasks/queue.ts";
import { GoalError } from "../../protocol/errors.ts";
import { type ControllerContext, checkoutOf, withoutCancelling } from "../context.ts";
import { orElse } from "../failures.ts";
import { modeOf } from "../modes/index.ts";
import type { OnFailure, Opening } from "../modes/mode.ts";
import { protect, protectionAtResume } from "../verification/protection.ts";
import { surveyAtResume } from "../verification/signals/user-edits.ts";
import { filesOf } from "../work/places.ts";
import { afterCutRollback, firstTrees, treesNoted, treesOf, userEditEvents, withUserEdits } from "../work/trees.ts";
import { baseNamed, makeWorktree, reopenWorktree } from "../work/worktree.ts";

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

/** The events of each part in turn. Each sees the goal as those before it leave it. */
export async function inSequence(
  goal: GoalState,
  ...parts: ((goal: GoalState) => Promise<GoalEvent[]> | undefined)[]
): Promise<GoalEvent[]> {
  const events: GoalEvent[] = [];
  for (const part of parts) events.push(...((await part(reduceAll(goal, events))) ?? []));
  return events;
}

/** Refuses what cannot begin, and changes nothing. */
export async function validate(context: ControllerContext, goal: GoalState): Promise<void> {
  const { git, files, snapshots } = context.ports;
  const checkout = checkoutOf(context);
  const { base } = worktreeOptions(goal.spec);
  await (await modeOf(goal)).validate?.(context, goal);
  if (goal.spec.worktree && !((await git.head(checkout))?.commit && (await snapshots.isPossible(checkout)))) {
    throw new GoalError(
      "unavailable",
      "A worktree needs a git repository with a commit, in a folder that it does not ignore.",
    );
  }
  if (base) await baseNamed(context, base);
  else if (goal.spec.protect.length > 0) await files.matching(checkout, goal.spec.protect);
}

async function placeGoal(
  context: ControllerContext,
  goal: GoalState,
  { branch, isFromBranchAlone }: Omit<Opening, "begin">,
  onFailure: OnFailure,
): Promise<GoalEvent[]> {
  const { git, worktrees, snapshots } = context.ports;
  const checkout = checkoutOf(context);
  const mayStayHere = goal.spec.worktree && !worktreeOptions(goal.spec).base;
  const enclosing = mayStayHere ? await worktrees.enclosing(checkout) : null;
  const request = { branch: branch ?? `goal/${goal.key}`, withUncommitted: !isFromBranchAlone };
  const made = goal.spec.worktree && !enclosing ? await makeWorktree(context, goal, request) : null;
  if (made) onFailure(made.undo);
  else if (branch) onFailure(await git.switchTo(checkout, branch));

  const workspace = made?.worktree ?? (enclosing && { ...enclosing, branch: branch ?? enclosing.branch });
  const place = { ...checkout, cwd: workspace?.path ?? checkout.cwd };
  const startCommit = (await snapshots.isPossible(place)) ? ((await git.head(place))?.commit ?? null) : null;
  const owned = { ownsWorkspace: made?.isNew ?? false, ownsBranch: made?.hasNewBranch ?? false };
  return [{ type: "workspacePrepared", workspace, ...owned, startCommit }];
}

export async function prepareWorkspace(
  context: ControllerContext,
  goal: GoalState,
  onFailure: OnFailure,
): Promise<GoalEvent[]> {
  const { ports } = context;
  const opening = await (await modeOf(goal)).open?.(context, goal, onFailure);
  onFailure(() => orElse(ports, ports.snapshots.forget(checkoutOf(withoutCancelling(context)), goal.key), undefined));
  return inSequence(
    goal,
    (draft) => placeGoal(context, draft, opening ?? {}, onFailure),
    (placed) => opening?.begin(placed),
    async (begun) => (begun.trees ? [] : [treesNoted(await firstTrees(context, begun))]),
    (recorded) => protect(context, recorded),
  );
}

/** Notes the user's edits to the goal's files. If its snapshots went with their repository, they begin again. */
async function followFiles(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  if (worksInTasks(goal)) return [];
  const { snapshots, git } = context.ports;
  const place = filesOf(context, goal);
  const trees = await treesOf(context, goal);
  if (!trees) return [treesNoted(null)];
  const needed = new Set([trees.start, trees.base, trees.original, trees.latest, goal.startCommit ?? trees.start]);
  if ((await Promise.all([...needed].map((id) => snapshots.resolve(place, id)))).every(Boolean))
    return userEditEvents(context, goal, await withUserEdits(context, goal, trees));
  return [
    { type: "repositoryReplaced", startCommit: (await git.head(place))?.commit ?? null },
    treesNoted(await firstTrees(context, goal)),
    { type: "protectionNoted", protection: goal.protection && { ...goal.protection, tree: undefined } },
  ];
}

/** Takes into account what the user did while the goal was stopped. */
export async function prepareToResume(
  context: ControllerContext,
  goal: GoalState,
  onFailure: OnFailure,
): Promise<GoalEvent[]> {
  if (!goal.isPrepared) return validate(context, goal).then(() => prepareWorkspace(context, goal, onFailure));
  const mode = await modeOf(goal);
  return inSequence(
    goal,
    (stopped) => reopenWorktree(context, stopped),
    (placed) => mode.resume?.(context, placed, onFailure),
    (ready) => afterCutRollback(context, ready),
    (ready) => followFiles(context, ready),
    // Each task gets a new record of its dependencies with its tree.
    (followed) => (worksInTasks(followed) ? undefined : surveyAtResume(context, followed)),
    (recorded) => protectionAtResume(context, recorded),
  );
}
