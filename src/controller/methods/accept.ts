import { join } from "node:path";
import { because } from "../../goal/reasons.ts";
import { worktreeOptions } from "../../goal/spec.ts";
import { type GoalState, isActive, isComplete } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { AcceptParams, AcceptResult } from "../../protocol/types.ts";
import { truncate } from "../../text/strings.ts";
import { checkoutOf, workspaceOf } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import type { AcceptableWork } from "../ports/worktrees.ts";
import { setupCommands } from "../verification/baseline.ts";
import { repeatableChecks } from "../verification/checks.ts";
import { listOf } from "../verification/signals/signal.ts";
import { titleOf, workOf } from "../work/commit.ts";
import { filesOf, hasOwnWorktree, homeOf } from "../work/places.ts";
import { pointNamed, requiredTrees } from "../work/timeline.ts";
import { hasWorktreeOnDisk } from "../work/worktree.ts";
import { currentGoal, goalResult } from "./current-goal.ts";

const refusal = (message: string): GoalError => new GoalError("invalid_state", message);

/** A complete goal's result is the tree that it completed with. An unfinished one's is its worktree as it stands. */
async function resultOf(context: RequestContext, goal: GoalState): Promise<AcceptableWork> {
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

/** The checks run in a copy of the goal's worktree, so that neither a failure nor a crash leaves that changed. */
async function assertChecksPass(context: RequestContext, goal: GoalState, merged: string): Promise<void> {
  const { ports, signal } = context;
  const own = repeatableChecks(goal.spec.criteria);
  const checks = own.length > 0 ? own : goal.projectChecks;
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

export async function accept(context: RequestContext, { goalId, unverified }: AcceptParams): Promise<AcceptResult> {
  const { engine, ledger, ports } = context;
  const asked = currentGoal(context, goalId);
  if (!hasOwnWorktree(context, asked)) {
    throw refusal("This goal has no worktree of its own: its changes are in your checkout already.");
  }
  if (!isComplete(asked) && !unverified)
    throw refusal("The goal is not complete. Set unverified (--unverified) to accept its work as it stands.");
  if (isActive(asked)) await engine.stop(because("requested"));

  const goal = currentGoal(context);
  const home = homeOf(context, goal);
  const plan = await ports.worktrees.planAccept(home, await resultOf(context, goal));
  if (plan.kind === "conflict") {
    throw refusal(
      `The goal's changes conflict with your checkout in ${listOf(plan.paths)}, so nothing was accepted. Merge ${goal.workspace?.branch} by hand, or start a goal from your checkout as it is now.`,
    );
  }
  const isTakenOnTrust = unverified && (!isComplete(goal) || goal.reason?.code === "manual");
  if (plan.kind === "ready" && plan.hasMoved && !isTakenOnTrust) await assertChecksPass(context, goal, plan.merged);
  const brought =
    plan.kind === "ready"
      ? await ports.worktrees.applyAccept(home, plan, titleOf(goal))
      : { commit: plan.commit, uncommitted: [], leftOut: [] };
  // The checkout has the work now, whether or not that can be stored yet.
  ledger.record([{ type: "accepted" }]);
  return { ...goalResult(context), ...brought };
}
