import { activeStage } from "../../goal/stages.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { GoalParams, GoalResult } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { endWork } from "./clear.ts";
import { goalResult, unfinishedGoal } from "./current-goal.ts";

export async function skip(context: RequestContext, { goalId }: GoalParams): Promise<GoalResult> {
  if (!activeStage(unfinishedGoal(context, goalId))) {
    throw new GoalError("invalid_state", "No stage is active, and the goal's own verification cannot be skipped.");
  }
  await endWork(context);
  context.ledger.commit([{ type: "stageEnded", state: "skipped" }], { durable: true });
  return goalResult(context);
}
