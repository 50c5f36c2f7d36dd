import { executeChild } from "@temporalio/workflow";
import { goalWorkflow, TASK_QUEUE } from "pi-goalctl/temporal/workflow";

/** One goal for each repository, on whichever `goalctl temporal worker` has a free slot. */
export function fanOut(spec, remotes) {
  const work = (remote) =>
    executeChild(goalWorkflow, { taskQueue: TASK_QUEUE, args: [{ spec, remote, from: "main", endWhenStopped: true }] });
  return Promise.all(remotes.map(work));
}
