import type { GoalEvent } from "../../goal/events.ts";
import { reduce } from "../../goal/reducer.ts";
import type { GoalState } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import { type GoalResult, MAX_PAYLOAD_BYTES, type SteerParams } from "../../protocol/types.ts";
import { jsonBytes } from "../../text/strings.ts";
import type { Services } from "../context.ts";
import { attaching } from "../runs/images.ts";
import { goalResult, unfinishedGoal } from "./current-goal.ts";

export function steering(goal: GoalState, message: string | undefined): GoalEvent[] {
  if (message === undefined) return [];
  const event: GoalEvent = { type: "steered", message };
  if (jsonBytes(reduce(goal, event).steers) <= MAX_PAYLOAD_BYTES) return [event];
  throw new GoalError("invalid_state", "The goal's steers are over the limit of 3 MiB.");
}

export function steer(services: Services, { goalId, message, images }: SteerParams): GoalResult {
  const { ledger } = services;
  const goal = unfinishedGoal(services, goalId);
  ledger.commit([...steering(goal, message), ...attaching(ledger, goal, images)], { durable: true });
  return goalResult(services);
}
