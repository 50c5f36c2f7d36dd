import { GoalError } from "../protocol/errors.ts";
import type { GoalSpec } from "../protocol/types.ts";
import type { Place } from "../text/given-spec.ts";
import { checkCriterion } from "../text/options.ts";
import { oneLine } from "../text/strings.ts";
import type { CommandContext } from "./context.ts";
import { confirm, isTerminal } from "./dialogs.ts";
import { ownWords } from "./own-words.ts";

export function placeOf({ engine, info }: CommandContext): Place {
  const findTestCommand = (): string | undefined =>
    engine.ports.projectChecks(info.cwd).find(({ id }) => id === "test")?.check;
  return { cwd: info.cwd, findTestCommand };
}

export function bothObjectives(current: string, next: string): string {
  return `Now: ${oneLine(ownWords(current), 300)}\nNew: ${oneLine(ownWords(next), 300)}`;
}

/** `spec`, with the project's tests as its check if it has none and the person wants them. undefined if they cancel. */
async function withOfferedCheck(context: CommandContext, spec: GoalSpec): Promise<GoalSpec | undefined> {
  const { criteria = [] } = spec;
  const hasCheck = criteria.some((criterion) => typeof criterion !== "string" && criterion.check);
  const command = !hasCheck && isTerminal(context) && placeOf(context).findTestCommand();
  if (!command) return spec;
  const yes = `Yes, it is complete only when \`${command}\` passes`;
  const choice = await context.ui.select("This goal has no check. Use the project's tests?", [
    yes,
    "No, let a model judge it",
  ]);
  if (choice === undefined) return undefined;
  return choice === yes ? { ...spec, criteria: [...criteria, checkCriterion(command)] } : spec;
}

/** Only in the terminal is someone there to approve a plan, so only there is that the default. */
function withApproval(context: CommandContext, spec: GoalSpec): GoalSpec {
  if (spec.mode !== "pipeline" || !isTerminal(context)) return spec;
  const approvePlan = spec.pipeline?.approvePlan ?? context.engine.ports.settings().ralplan?.approvePlan ?? true;
  return { ...spec, pipeline: { ...spec.pipeline, approvePlan } };
}

/** Creates the goal. An unfinished one is replaced only if the person agrees. */
export async function startGoal(
  context: CommandContext,
  typed: GoalSpec,
  { offersCheck = false } = {},
): Promise<string> {
  const { call, hasUI, info } = context;
  const { goal: old } = await call("goal/get", {});
  const replace = !!old && old.status !== "complete";
  if (replace && !hasUI)
    throw new GoalError("goal_exists", "This session has an unfinished goal. Resume it, or run /goal clear first.");
  if (
    replace &&
    !(await confirm(context, "Replace the unfinished goal?", bothObjectives(old.objective, typed.objective)))
  )
    return "The goal was kept.";
  const spec = offersCheck ? await withOfferedCheck(context, typed) : typed;
  if (!spec) return "Nothing was started.";
  // The answer was about that goal, not one that a host has made since.
  if (replace) await call("goal/get", { goalId: old.id });
  const { workspace } = (await call("goal/create", { ...withApproval(context, spec), replace })).goal;
  const isElsewhere = workspace && workspace.path !== info.cwd;
  return isElsewhere ? `Goal started in ${workspace.path}. /goal accept brings its result here.` : "Goal started.";
}
