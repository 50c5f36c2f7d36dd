import type { GetResult, GoalParams } from "../../protocol/types.ts";
import type { Services } from "../context.ts";
import { assertCurrent } from "./current-goal.ts";

export function get(services: Services, { goalId }: GoalParams): GetResult {
  assertCurrent(services, goalId);
  return { goal: services.ledger.view(), seq: services.ledger.seq };
}
