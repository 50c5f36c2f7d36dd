import { GoalError } from "../protocol/errors.ts";
import type { GoalSpec } from "../protocol/types.ts";
import { oneLine } from "../text/strings.ts";
import type { CommandContext } from "./context.ts";

/** Creates the goal. An unfinished one is replaced only if the person agrees. */
export async function startGoal({ call, ui, hasUI, info }: CommandContext, spec: GoalSpec): Promise<string> {
  const { goal: old } = await call("goal/get", {});
  const replace = !!old && old.status !== "complete";
  if (replace && !hasUI)
    throw new GoalError("goal_exists", "This session has an unfinished goal. Resume it, or run /goal clear first.");
  if (replace && !(await ui.confirm("Replace the unfinished goal?", oneLine(old.objective, 300))))
    return "The goal was kept.";
  // The answer was about that goal, not one that a host has made since.
  if (replace) await call("goal/get", { goalId: old.id });
  const { goal } = await call("goal/create", { ...spec, replace });
  const isElsewhere = goal.workspace && goal.workspace.path !== info.cwd;
  return isElsewhere
    ? `Goal started in ${goal.workspace?.path}, from your last commit: uncommitted work is not there.`
    : "Goal started.";
}
