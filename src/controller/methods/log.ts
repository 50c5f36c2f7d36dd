import type { LogParams, LogResult } from "../../protocol/types.ts";
import type { Services } from "../context.ts";
import { currentGoal } from "./current-goal.ts";

export function log(services: Services, params: LogParams): LogResult {
  return services.ledger.activity.read(currentGoal(services, params.goalId), params);
}
