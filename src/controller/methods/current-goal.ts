// What every handler asks first: which goal is meant, and may it still change?
import { type GoalState, isComplete, viewOf } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { GoalResult } from "../../protocol/types.ts";
import type { Services } from "../context.ts";

export function assertCurrent({ ledger: { goal } }: Services, goalId: string | undefined): void {
  if (goalId !== undefined && goal && goal.id !== goalId) {
    throw new GoalError("stale", `The current goal is ${goal.id}, not ${goalId}.`);
  }
}

export function currentGoal(services: Services, goalId?: string): GoalState {
  assertCurrent(services, goalId);
  if (!services.ledger.goal) throw new GoalError("no_goal", "This session has no goal.");
  return services.ledger.goal;
}

export function unfinishedGoal(services: Services, goalId: string | undefined): GoalState {
  const goal = currentGoal(services, goalId);
  if (isComplete(goal)) throw new GoalError("invalid_state", "The goal is complete. Create a new one.");
  return goal;
}

export function goalResult(services: Services): GoalResult {
  return { goal: viewOf(currentGoal(services), Date.now()), seq: services.ledger.seq };
}
