import { cpSync } from "node:fs";
import { basename } from "node:path";
import type { GoalState } from "../goal/state.ts";
import { diskFolder } from "./folder.ts";
import { type Branch, Journal } from "./journal.ts";

/** Copies the files that a state can name. Their names begin with a digest or with the goal's key. */
export function copyBlobs(source: string, target: string): void {
  cpSync(source, target, { recursive: true, filter: (path) => path === source || /^[\da-f]+-/.test(basename(path)) });
}

/** The goal of the session in `source` as it stood on `branch`, with its files copied to the fork's folder. */
export function forkGoal(source: string, target: string, branch: Branch): GoalState | null {
  const past = new Journal(diskFolder(source)).goalOn(branch);
  if (past) copyBlobs(source, target);
  return past;
}
