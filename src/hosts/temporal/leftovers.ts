// Ending and removing all that a shift has on this machine.
import { rm } from "node:fs/promises";
import { basename } from "node:path";
import { systemTable } from "../../os/process-table.ts";
import { sweep } from "../../os/processes.ts";

/** The folder's name is Pi's tag. A job that a model left running has another tag, but the same home. */
export function endProcessesIn(root: string): void {
  const homes = [...systemTable.variable("PI_GOALCTL_HOME")];
  const jobs = homes.flatMap(([pid, home]) => (home === root ? (systemTable.one(pid) ?? []) : []));
  sweep(basename(root), jobs);
}

export async function removeClone(root: string): Promise<void> {
  endProcessesIn(root);
  await rm(root, { recursive: true, force: true, maxRetries: 5 });
}
