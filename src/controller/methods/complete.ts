import { because } from "../../goal/reasons.ts";
import { isComplete } from "../../goal/state.ts";
import type { GoalParams, GoalResult } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { currentGoal, goalResult } from "./current-goal.ts";

export async function complete(context: RequestContext, { goalId }: GoalParams): Promise<GoalResult> {
  if (!isComplete(currentGoal(context, goalId))) await context.engine.stop(because("manual"));
  return goalResult(context);
}
