// Whether this Pi has what a goal needs.
import { usesSessionAgent } from "../../goal/modes.ts";
import type { GoalState } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { Services } from "../context.ts";

export function sessionModel({ ports }: Services): string {
  const model = ports.model();
  if (!model) throw new GoalError("unavailable", "Pi has no model. Log in to a provider, or choose one with --model.");
  return model.name;
}

/** Refuses a goal whose models, runner or prompt are not there. */
export async function assertAvailable({ ports }: Services, goal: GoalState): Promise<void> {
  const { worker, evaluator } = goal.spec;
  const usesWorkers = !usesSessionAgent(goal.spec);
  const { criteria } = goal.spec;
  const checksDecide = criteria.length > 0 && criteria.every(({ check }) => check);
  ports.assertPiCanRun({ needsClaim: !usesWorkers && !evaluator && !checksDecide });
  const inUse = [usesWorkers ? worker.model : undefined, ...(evaluator ? [evaluator.model] : [])];
  for (const name of [...inUse, ...(worker.model ? [worker.model] : [])]) {
    if (!ports.model(name ?? goal.sessionModel)) {
      const message = `Pi has no model ${name ?? goal.sessionModel}, or no credentials for it. Name one as provider/id.`;
      throw new GoalError("unavailable", message);
    }
  }
  if ((usesWorkers || evaluator) && !(await ports.runners[worker.runner].isAvailable())) {
    throw new GoalError("unavailable", `The runner ${worker.runner} is not loaded in this Pi.`);
  }
  // Each throws for a bad setting or flag.
  if (usesWorkers) ports.workerTemplate();
  ports.turnCap();
}
