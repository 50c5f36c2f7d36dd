import type { Worktrees } from "../../controller/ports/worktrees.ts";
import { reportingDiskFaults } from "../disk-faults.ts";
import { applyAccept } from "./accept.ts";
import { planAccept } from "./accept-plan.ts";
import { commit } from "./commit.ts";
import { enclosing, open } from "./open.ts";
import { inspect, remove } from "./remove.ts";
import { savedFiles } from "./saved-files.ts";
import { scratch } from "./scratch.ts";

function onDisk<Args extends unknown[], Result>(method: (...args: Args) => Promise<Result>): typeof method {
  return (...args) => reportingDiskFaults("A file could not be read or written", () => method(...args));
}

export const worktrees: Worktrees = {
  enclosing,
  open: onDisk(open),
  savedFiles,
  async scratch(...args) {
    const made = await onDisk(scratch)(...args);
    return { ...made, switchTo: onDisk(made.switchTo), remove: onDisk(made.remove) };
  },
  commit: onDisk(commit),
  planAccept: onDisk(planAccept),
  applyAccept: onDisk(applyAccept),
  inspect: onDisk(inspect),
  remove: onDisk(remove),
};
