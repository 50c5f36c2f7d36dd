import { isDeepStrictEqual } from "node:util";
import type { GoalEvent } from "../../goal/events.ts";
import { withTasks } from "../../goal/spec.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { EnqueueParams, GoalResult } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { recordOf, recordsOf, storedFile } from "../modes/tasks/backlog-list.ts";
import { goalResult, unfinishedGoal } from "./current-goal.ts";

export async function enqueue(context: RequestContext, { goalId, tasks }: EnqueueParams): Promise<GoalResult> {
  const file = await storedFile(context, unfinishedGoal(context, goalId));
  const goal = unfinishedGoal(context, goalId);
  const { backlog } = goal.spec;
  if (!backlog) throw new GoalError("invalid_state", "Only a backlog takes tasks. Create a goal in the backlog mode.");
  const fresh = tasks.filter((task) => !backlog.tasks?.some((known) => isDeepStrictEqual(known, task)));
  if (fresh.length === 0) return goalResult(context);

  const spec = withTasks(goal.spec, fresh, "/tasks");
  recordsOf({ ...goal, spec }, file, "/tasks");
  const listed: GoalEvent[] = goal.queue
    ? [{ type: "tasksListed", tasks: [...goal.queue.tasks, ...fresh.map(recordOf)] }]
    : [];
  // No verdict that is being formed depends on a new task, so the loop need not look again.
  context.ledger.commit([{ type: "revised", spec }, ...listed], { durable: true });
  return goalResult(context);
}
