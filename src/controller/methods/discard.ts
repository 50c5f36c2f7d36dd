import { isBehind } from "../../goal/tasks/queue.ts";
import type { DiscardResult, GoalParams } from "../../protocol/types.ts";
import { checkoutOf, withoutCancelling } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import { landingBranch } from "../work/branch.ts";
import { filesOf } from "../work/places.ts";
import { hasWorktreeOnDisk } from "../work/worktree.ts";
import { endWork, tellCleared } from "./clear.ts";
import { assertCurrent, currentGoal } from "./current-goal.ts";

export async function discard(context: RequestContext, { goalId }: GoalParams): Promise<DiscardResult> {
  const { ledger, ports } = context;
  assertCurrent(context, goalId);
  if (!ledger.goal) return { discarded: false, tree: null, seq: ledger.seq };
  await endWork(context);

  const goal = currentGoal(context);
  const worktree = goal.ownsWorkspace ? goal.workspace : null;
  // The user may have edited the worktree since the goal stopped. If that cannot be kept, nothing is removed.
  const isThere = worktree && (await hasWorktreeOnDisk(context, goal));
  const onDisk = isThere ? (await ports.snapshots.take(filesOf(context, goal))).tree : undefined;
  const isOnDisk = !goal.queue || goal.queue.isDelivered || !isBehind(goal.queue);
  const tree = (isOnDisk && onDisk) || (goal.trees?.latest ?? null);

  ledger.replace(null);
  ports.history.discard(goal);
  tellCleared(context, goal);
  const options = { force: true, deleteBranch: goal.ownsBranch };
  if (worktree) await ports.worktrees.remove(checkoutOf(withoutCancelling(context)), worktree, options);
  if (goal.queue) await ports.branches.set(checkoutOf(withoutCancelling(context)), landingBranch(goal), undefined);
  return { discarded: true, tree, seq: ledger.seq };
}
