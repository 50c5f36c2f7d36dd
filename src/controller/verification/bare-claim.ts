// With no check and no changed file, nothing but the evaluator stands between a claim and `verified`.
import { StepInterrupted } from "../interruption.ts";
import type { Step } from "../step.ts";
import { changedFiles } from "./evidence.ts";
import { approvesAnything, type JudgeRequest } from "./judges.ts";

/** Call it once the evaluator has approved `request`. Stops the goal if that approval shows nothing. */
export async function doubtBareClaim(step: Step, request: JudgeRequest, tree: string | undefined): Promise<void> {
  if (request.task.criteria.some(({ check }) => check) || (await changedFiles(step, tree)).length > 0) return;
  if (!(await approvesAnything(step, { ...request, ids: ["objective"] }))) return;
  throw StepInterrupted.stop(
    "evaluator_error",
    "No file changed, and the evaluator approves an unrelated objective too, so its verdict does not count. Add a check or choose another model for it, then resume.",
  );
}
