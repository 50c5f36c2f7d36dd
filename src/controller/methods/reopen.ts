import { isComplete } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { GoalResult, ReopenParams } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { currentGoal, goalResult } from "./current-goal.ts";
import { reactivate } from "./resume.ts";
import { steering } from "./steer.ts";
import { revision } from "./update.ts";

export async function reopen(
  context: RequestContext,
  { goalId, message, criteria, limits }: ReopenParams,
): Promise<GoalResult> {
  const goal = currentGoal(context, goalId);
  if (!isComplete(goal))
    throw new GoalError("invalid_state", "The goal is not complete. Steer it, or resume it with a message.");
  // It throws if the message would not fit beside the steers.
  steering(goal, message);
  const change = {
    ...(limits && { limits }),
    ...(criteria?.length && { criteria: [...goal.spec.criteria, ...criteria] }),
  };
  const hasCheck = !!criteria?.some((criterion) => typeof criterion !== "string" && criterion.check);
  await reactivate(context, goal, [
    ...(await revision(context, goal, change)),
    { type: "reopened", message, hasCheck },
  ]);
  return goalResult(context);
}
