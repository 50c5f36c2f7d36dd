import type { Worktrees } from "../../controller/ports/worktrees.ts";
import { GoalError } from "../../protocol/errors.ts";
import { applyAccept } from "./accept.ts";
import { planAccept } from "./accept-plan.ts";
import { commit } from "./commit.ts";
import { enclosing, open } from "./open.ts";
import { inspect, remove } from "./remove.ts";
import { savedFiles } from "./saved-files.ts";
import { scratch } from "./scratch.ts";

/** A full disk or a missing permission is no bug of ours. */
function reportingDiskFaults<Args extends unknown[], Result>(
  method: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return (...args) =>
    method(...args).catch((error: unknown) => {
      const isOfTheDisk = error instanceof Error && "syscall" in error;
      throw isOfTheDisk ? new GoalError("unavailable", `A file could not be read or written: ${error.message}`) : error;
    });
}

export const worktrees: Worktrees = {
  enclosing,
  open: reportingDiskFaults(open),
  savedFiles,
  async scratch(...args) {
    const made = await reportingDiskFaults(scratch)(...args);
    return { ...made, switchTo: reportingDiskFaults(made.switchTo), remove: reportingDiskFaults(made.remove) };
  },
  commit: reportingDiskFaults(commit),
  planAccept: reportingDiskFaults(planAccept),
  applyAccept: reportingDiskFaults(applyAccept),
  inspect: reportingDiskFaults(inspect),
  remove: reportingDiskFaults(remove),
};
