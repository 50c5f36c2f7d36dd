import type { GoalEvent } from "../../goal/events.ts";
import { activeStage } from "../../goal/stages.ts";
import type { GoalState } from "../../goal/state.ts";
import { workableTasks } from "../../goal/tasks/order.ts";
import { taskNamed, tasksThatAre, taskWork } from "../../goal/tasks/queue.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { GoalResult, SkipParams } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { endWork } from "./clear.ts";
import { goalResult, unfinishedGoal } from "./current-goal.ts";

const LEAVING_MS = 30_000;

function taskToSkip(goal: GoalState, taskId: string | undefined): string | undefined {
  if (taskId === undefined) {
    const candidates = [...tasksThatAre(goal, "active"), ...tasksThatAre(goal, "blocked"), ...workableTasks(goal)];
    return goal.spec.backlog && candidates[0]?.id;
  }
  const task = taskNamed(goal, taskId);
  if (!task) throw new GoalError("not_found", `This goal has no task ${taskId}.`);
  if (task.state === "complete")
    throw new GoalError("invalid_state", `Task ${taskId} has landed. Roll back to undo it.`);
  return taskId;
}

export async function skip(context: RequestContext, { goalId, taskId }: SkipParams): Promise<GoalResult> {
  const { ledger, engine, signal } = context;
  const goal = unfinishedGoal(context, goalId);
  const id = taskToSkip(goal, taskId);
  if (id === undefined && !activeStage(goal)) {
    throw new GoalError("invalid_state", "No stage is active, and the goal's own verification cannot be skipped.");
  }
  if (id === undefined) await endWork(context);
  const event: GoalEvent = id === undefined ? { type: "stageEnded", state: "skipped" } : { type: "taskSkipped", id };
  ledger.commit([event], { durable: true });
  // The scheduler ends that task's worker, and lets the others go on.
  if (id !== undefined && engine.loop)
    await ledger.changes.until(() => !ledger.goal || !taskWork(ledger.goal, id), LEAVING_MS, signal);
  return goalResult(context);
}
