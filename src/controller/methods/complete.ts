import { because } from "../../goal/reasons.ts";
import { type GoalState, isComplete } from "../../goal/state.ts";
import { worksInTasks } from "../../goal/tasks/queue.ts";
import type { Result } from "../../goal/work.ts";
import type { GoalParams, GoalResult } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { orElse } from "../failures.ts";
import { commitWork, describeRefusal } from "../work/commit.ts";
import { filesOf, hasOwnWorktree } from "../work/places.ts";
import { advanced, treesNoted } from "../work/trees.ts";
import { endWork } from "./clear.ts";
import { currentGoal, goalResult } from "./current-goal.ts";

/** Nothing stands in the way of the user's word, so a commit that is refused is only noted. */
async function commitAsItStands(context: RequestContext, goal: GoalState): Promise<void> {
  const { ports, ledger } = context;
  if (!goal.trees) return;
  const { tree } = await ports.snapshots.take(filesOf(context, goal));
  const made = await commitWork(context, goal, tree);
  if (!made) return;
  const result: Result =
    "kind" in made ? { tree, leftOut: [], notes: [`Nothing was committed. ${describeRefusal(made)}`] } : made;
  ledger.commit([treesNoted(advanced(goal.trees, tree, "user")), { type: "resultCommitted", result }]);
}

export async function complete(context: RequestContext, { goalId }: GoalParams): Promise<GoalResult> {
  const goal = currentGoal(context, goalId);
  if (isComplete(goal)) return goalResult(context);
  // Work in tasks is committed as it lands, and what has not landed stays out.
  if (hasOwnWorktree(context, goal) && !worksInTasks(goal) && !goal.beforeQueue?.merged.length) {
    await endWork(context);
    await orElse(context.ports, commitAsItStands(context, currentGoal(context)), undefined);
  }
  await context.engine.stop(because("manual"));
  return goalResult(context);
}
