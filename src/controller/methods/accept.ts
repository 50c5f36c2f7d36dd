import { join } from "node:path";
import { because } from "../../goal/reasons.ts";
import { worktreeOptions } from "../../goal/spec.ts";
import { type GoalState, isActive, isComplete } from "../../goal/state.ts";
import { isBehind, queueOf, tasksThatAre, worksInTasks } from "../../goal/tasks/queue.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { AcceptParams, AcceptResult } from "../../protocol/types.ts";
import { truncate } from "../../text/strings.ts";
import { checkoutOf, workspaceOf } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import { closingCriteria } from "../modes/tasks/backlog.ts";
import { fileNameOf } from "../modes/tasks/backlog-list.ts";
import { markIn, ownFiles } from "../modes/tasks/backlog-marks.ts";
import type { AcceptableWork, Accepted, AcceptPlan, ReadyAccept } from "../ports/worktrees.ts";
import { setupCommands } from "../verification/baseline.ts";
import { repeatableChecks } from "../verification/checks.ts";
import { listOf } from "../verification/signals/signal.ts";
import { followTip, isOnBranch, landingBranch } from "../work/branch.ts";
import { titleOf, workOf } from "../work/commit.ts";
import { filesOf, hasOwnWorktree, homeOf } from "../work/places.ts";
import { pointNamed, requiredTrees } from "../work/timeline.ts";
import { hasWorktreeOnDisk } from "../work/worktree.ts";
import { currentGoal, goalResult } from "./current-goal.ts";

const refusal = (message: string): GoalError => new GoalError("invalid_state", message);

/** A complete goal's result is the tree that it completed with. An unfinished one's is its worktree as it stands. */
async function workToAccept(context: RequestContext, goal: GoalState): Promise<AcceptableWork> {
  if (worksInTasks(goal) && goal.queue) return landedWork(context, goal);
  const trees = await requiredTrees(context, goal);
  const isLive = !isComplete(goal) && (await hasWorktreeOnDisk(context, goal));
  const latest = isLive ? (await context.ports.snapshots.take(filesOf(context, goal))).tree : trees.latest;
  const { tree } = await pointNamed(context, goal, { points: [], attempts: [] }, latest);
  const work = workOf(context, { ...goal, trees }, tree);
  if (!work)
    throw refusal(
      "The goal's repository was replaced, so its work cannot be merged. Copy the files from its worktree.",
    );
  return { ...work, commit: goal.result?.tree === tree ? goal.result.commit : undefined };
}

/** What has landed. In the user's own folder, only what its branch still lacks. */
function landedWork(context: RequestContext, goal: GoalState): AcceptableWork {
  const { tip, followed } = queueOf(goal);
  const fromStart = workOf(context, goal, tip.tree);
  const earlier = goal.earlierResults;
  return { ...(fromStart ?? { startCommit: followed.commit, startTree: followed.tree }), ...tip, earlier };
}

/** A fast-forward keeps the commit of each task. undefined if git does not allow one. */
async function fastForward(context: RequestContext, goal: GoalState, plan: ReadyAccept): Promise<Accepted | undefined> {
  const { branches } = context.ports;
  const { commit } = plan.work;
  const checkout = checkoutOf(context);
  if (!goal.spec.backlog || !commit || (await branches.mergeBase(checkout, plan.head, commit)) !== plan.head)
    return undefined;
  const whyNot = await branches.move(checkout, { branch: await branches.current(checkout), to: commit, ownFiles: [] });
  return whyNot ? undefined : { commit, uncommitted: [], leftOut: goal.queue?.leftOut ?? [] };
}

/** The checks run in a copy of the goal's worktree, so that neither a failure nor a crash leaves that changed. */
async function assertChecksPass(context: RequestContext, goal: GoalState, merged: string): Promise<void> {
  const { ports, signal } = context;
  const own = repeatableChecks(closingCriteria(goal));
  const checks = own.length > 0 || goal.spec.pipeline?.qa === false ? own : goal.projectChecks;
  if (checks.length === 0) return;
  const source = (await hasWorktreeOnDisk(context, goal)) ? workspaceOf(context, goal) : checkoutOf(context);
  const scratch = await ports.worktrees.scratch(source, merged, worktreeOptions(goal.spec).copy);
  try {
    const options = { rewrite: scratch.rewrite, logFolder: join(ports.history.folderOf(goal), "logs") };
    const findings = await ports.runChecks(
      { cwd: scratch.path, signal },
      [...setupCommands(goal.spec), ...checks],
      options,
    );
    const failed = findings.find(({ state }) => state !== "met");
    if (!failed) return;
    const cause = `Your checkout has changed since the goal began, and check ${failed.id} fails on the two merged, so nothing was accepted.`;
    throw refusal(`${cause}\n${truncate(failed.evidence, 1500, 0.3)}`);
  } finally {
    await scratch.remove();
  }
}

/** The user's edits to a backlog's own files never stand in the way. Their version stays, and gets its marks afterwards. */
async function planFor(context: RequestContext, goal: GoalState, work: AcceptableWork): Promise<AcceptPlan> {
  const { worktrees, snapshots } = context.ports;
  const home = homeOf(context, goal);
  const plan = await worktrees.planAccept(home, work);
  const own = plan.kind === "conflict" ? ownFiles(context, goal).filter((path) => plan.paths.includes(path)) : [];
  if (own.length === 0) return plan;
  const tree = await snapshots.overlay(home, work.tree, work.startTree, own);
  return worktrees.planAccept(home, { ...work, tree, commit: undefined });
}

/** A goal's changes were verified on top of the goal that it started from, so they do not come without that one's. */
async function assertBaseIsThere(context: RequestContext, goal: GoalState): Promise<void> {
  const { base } = worktreeOptions(goal.spec);
  const other = base ? context.ports.history.find(base) : undefined;
  if (!other || other.key === goal.key || other.outcome?.accepted || !hasOwnWorktree(context, other)) return;
  if ((await planFor(context, other, await workToAccept(context, other))).kind === "accepted") return;
  throw refusal(
    `This goal builds on goal ${base}, whose work is not in your checkout, so nothing was accepted. Accept that goal first, or discard it to take only this one's changes.`,
  );
}

/** Throws unless the work can be brought, and changes nothing. */
async function allowedPlan(
  context: RequestContext,
  goal: GoalState,
): Promise<Extract<AcceptPlan, { kind: "ready" | "accepted" }>> {
  const plan = await planFor(context, goal, await workToAccept(context, goal));
  if (plan.kind !== "accepted") await assertBaseIsThere(context, goal);
  if (plan.kind === "undoes") {
    throw refusal(
      `The goal has removed your uncommitted work in ${listOf(plan.paths)}, so nothing was accepted. Have the goal put it back. If it may go, commit or stash it, then accept again.`,
    );
  }
  if (plan.kind === "conflict") {
    const branch = goal.queue && isBehind(goal.queue) ? landingBranch(goal) : goal.workspace?.branch;
    throw refusal(
      `The goal's changes conflict with your checkout in ${listOf(plan.paths)}, so nothing was accepted. Merge ${branch} by hand, or start a goal from your checkout as it is now.`,
    );
  }
  return plan;
}

async function bring(context: RequestContext, goal: GoalState, unverified = false): Promise<Accepted> {
  const { worktrees } = context.ports;
  const home = homeOf(context, goal);
  const plan = await allowedPlan(context, goal);
  if (plan.kind === "accepted") return { commit: plan.commit, uncommitted: [], leftOut: [] };
  const isTakenOnTrust = unverified && (!isComplete(goal) || goal.reason?.code === "manual");
  if (plan.hasMoved && !isTakenOnTrust) await assertChecksPass(context, goal, plan.merged);
  return (await fastForward(context, goal, plan)) ?? worktrees.applyAccept(home, plan, titleOf(goal));
}

/** For a backlog in the user's own folder, accepting brings its branch up to what has landed. */
async function finishBranch(context: RequestContext, goal: GoalState, unverified?: boolean): Promise<Accepted> {
  const queue = queueOf(goal);
  if (!isBehind(queue)) return { commit: queue.tip.commit, uncommitted: [], leftOut: queue.leftOut };
  if (!(await isOnBranch(context, goal)))
    throw refusal(`The work belongs on ${queue.branch}. Switch to it, then accept again.`);
  const brought = await bring(context, goal, unverified);
  context.ledger.record([{ type: "branchFollowed", tip: queue.tip }]);
  return brought;
}

export async function accept(context: RequestContext, { goalId, unverified }: AcceptParams): Promise<AcceptResult> {
  const { engine, ledger, ports } = context;
  const asked = currentGoal(context, goalId);
  const hasWorktree = hasOwnWorktree(context, asked);
  if (!hasWorktree && !(asked.spec.backlog && asked.queue)) {
    throw refusal("This goal has no worktree of its own: its changes are in your checkout already.");
  }
  if (!isComplete(asked) && !unverified)
    throw refusal("The goal is not complete. Set unverified (--unverified) to accept its work as it stands.");
  if (isActive(asked)) {
    // A request that is refused must not have paused the goal.
    if (hasWorktree) await allowedPlan(context, asked);
    await engine.stop(because("requested"));
  }

  const stopped = currentGoal(context);
  const mayFollow =
    worksInTasks(stopped) && stopped.queue && (!hasWorktree || (await hasWorktreeOnDisk(context, stopped)));
  if (mayFollow) await followTip(context, stopped, ownFiles(context, stopped));
  const goal = currentGoal(context);
  const brought = await (hasWorktree ? bring : finishBranch)(context, goal, unverified);
  // The checkout has the work now, whether or not that can be stored yet.
  ledger.record([{ type: "accepted" }]);
  if (goal.queue) await ports.branches.set(checkoutOf(context), landingBranch(goal), undefined);
  const file = fileNameOf(context, goal);
  if (file && (hasWorktree || (await isOnBranch(context, goal))))
    await markIn(context, join(ports.cwd, file), tasksThatAre(goal, "complete"));
  return { ...goalResult(context), ...brought };
}
