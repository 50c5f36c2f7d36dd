import { Context } from "@temporalio/activity";
import { removeOrphans } from "./clone.ts";
import type { GoalActivities } from "./contract.ts";
import { newKey } from "./parcel.ts";
import { ShiftWork, type WorkerOptions } from "./shift.ts";

/** The activities of `goalWorkflow`. Each `workOnGoal` that runs holds one Pi and one clone. */
export function createActivities(options: WorkerOptions = {}): GoalActivities {
  return {
    newGoalKey: async () => newKey(),
    async workOnGoal(shift) {
      // What cannot be removed now is tried again with the next goal.
      removeOrphans().catch(() => {});
      return new ShiftWork(shift, options, Context.current()).run();
    },
  };
}
