// Shows a pipeline's plan in the terminal once its reviewers have agreed on it.
import type { ExtensionUIContext } from "../pi/api.ts";
import type { Call, Goal } from "../protocol/types.ts";
import { stripControls, truncate } from "../text/strings.ts";

export const PLAN_QUESTION = "To carry out the plan: /goal resume. To change it: /goal resume <message>.";
const PLAN_CHARS = 20_000;

const planState = (goal: Goal | null): string | undefined =>
  goal?.mode === "pipeline" ? goal.stages?.find(({ id }) => id === "plan")?.state : undefined;

/** Returns what to call with each new state of the goal. */
export function planTeller(call: Call, ui: ExtensionUIContext, first: Goal | null): (goal: Goal | null) => void {
  let last = planState(first);
  const tell = async (goalId: string): Promise<void> => {
    const { plan } = await call("goal/artifacts", { goalId });
    if (plan) ui.notify(stripControls(truncate(plan, PLAN_CHARS)), "info");
  };
  return (goal) => {
    const state = planState(goal);
    // The goal may be gone by the time that its plan is read.
    if (goal && last === "active" && (state === "blocked" || state === "complete")) tell(goal.id).catch(() => {});
    last = state;
  };
}
