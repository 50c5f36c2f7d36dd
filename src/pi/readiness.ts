// Whether this Pi can run a goal.
import { GoalError } from "../protocol/errors.ts";
import { type ExtensionAPI, PI_VERSION } from "./api.ts";
import { parentOf } from "./parent.ts";
import { versionProblem } from "./version.ts";

export function hasReportTool(pi: ExtensionAPI): boolean {
  // A setting may hold the tools back until the first goal.
  parentOf(pi).registerTools();
  return pi.getActiveTools().includes("update_goal");
}

/** `needsClaim`: the goal ends only when the session's own agent calls update_goal. */
export function assertPiCanRun(pi: ExtensionAPI, { needsClaim }: { needsClaim: boolean }): void {
  const problem = versionProblem(PI_VERSION);
  if (problem) throw new GoalError("unavailable", problem);
  if (!needsClaim || hasReportTool(pi)) return;
  throw new GoalError(
    "unavailable",
    "This goal ends only when the model calls update_goal, and that tool is turned off in this Pi. Add it to --tools, give every criterion a check, or keep the evaluator on.",
  );
}
