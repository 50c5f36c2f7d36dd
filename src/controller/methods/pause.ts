import { because } from "../../goal/reasons.ts";
import type { GoalParams, GoalResult } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { goalResult, unfinishedGoal } from "./current-goal.ts";

export async function pause(context: RequestContext, { goalId }: GoalParams): Promise<GoalResult> {
  const { reason } = unfinishedGoal(context, goalId);
  // A goal that needs input would resume at the user's next message.
  if (!reason || reason.code === "needs_input") await context.engine.stop(because("requested"));
  return goalResult(context);
}
