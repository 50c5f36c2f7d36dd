import { withoutHidden } from "../goal/hidden.ts";
import type { Goal } from "../protocol/types.ts";
import { describeGoal, stagesOf } from "../text/describe.ts";
import { givenSpec } from "../text/given-spec.ts";
import { START_OPTIONS } from "../text/option-table.ts";
import { UsageError } from "../text/options.ts";
import { beginBrainstorm, endBrainstorm } from "./brainstorm.ts";
import type { CommandContext } from "./context.ts";
import { confirm } from "./dialogs.ts";
import { OWN_OPTIONS } from "./names.ts";
import { withSkill } from "./skills.ts";
import { placeOf, startGoal } from "./start-goal.ts";
import { parseArguments } from "./typing/arguments.ts";

/** Typed with a space in place of the colon, these would start a pipeline. */
const OWN_COMMAND = /^(status|cancel|skip|artifacts|stop|help|--help)$/i;

async function pipelineOf({ call }: CommandContext): Promise<Goal> {
  const { goal } = await call("goal/get", {});
  if (!goal?.stages) throw new UsageError("No pipeline is running. Start one with /ralplan <idea>.");
  return goal;
}

export async function start(context: CommandContext, text: string): Promise<string> {
  if (OWN_COMMAND.test(text))
    throw new UsageError(`There is no /ralplan ${text}. Use /ralplan:status, :skip, :artifacts or :cancel.`);
  const { text: idea, options } = parseArguments(text, [...START_OPTIONS, ...OWN_OPTIONS.ralplan]);
  if (options.backlog !== undefined) throw new UsageError("A backlog has its plan already. Use /goal --backlog.");
  const { deliberate, approvePlan } = options;
  const spec = givenSpec(withSkill(context.pi, idea), options, placeOf(context));
  const objective = spec.objective ?? (await context.ui.input("What should be planned and built?"))?.trim();
  if (!objective) throw new UsageError("Usage: /ralplan <idea> [--deliberate], with the options of /goal.");
  return startGoal(context, {
    ...spec,
    objective,
    mode: "pipeline",
    pipeline: {
      ...spec.pipeline,
      ...(deliberate && { deliberate }),
      ...(approvePlan !== undefined && { approvePlan }),
    },
  });
}

export async function brainstorm(context: CommandContext, idea: string): Promise<undefined> {
  beginBrainstorm(context, "interview", idea, async ({ objective, criteria = [] }, wasAnswered) => {
    if (!wasAnswered && !(await confirm(context, "Start without questions?", objective)))
      return "Nothing was started. Go on in chat.";
    endBrainstorm(context);
    // Only their words: nobody has accepted a check that the model wrote.
    const texts = criteria.map((criterion) => (typeof criterion === "string" ? criterion : criterion.text));
    return startGoal(context, { objective, criteria: texts, mode: "pipeline" });
  });
}

export async function status(context: CommandContext): Promise<string> {
  const goal = await pipelineOf(context);
  return [
    describeGoal(context.hasUI ? goal : withoutHidden(goal)),
    ...(goal.mode === "pipeline" ? (goal.stages ?? []) : []).map(
      ({ title, state, attempts }) => `${title}: ${state}, ${attempts} attempts`,
    ),
  ].join("\n");
}

export async function cancel(context: CommandContext): Promise<string> {
  const wasBrainstorming = endBrainstorm(context);
  if (wasBrainstorming && !(await context.call("goal/get", {})).goal?.stages) return "The brainstorm is cancelled.";
  const { id, workspace } = await pipelineOf(context);
  await context.call("goal/clear", { goalId: id });
  return `The pipeline is cancelled.${workspace ? ` Any work that it did stays in ${workspace.path}.` : ""}`;
}

export async function skip(context: CommandContext, taskId: string): Promise<string> {
  const goalId = (await pipelineOf(context)).id;
  const { goal } = await context.call("goal/skip", { goalId, ...(taskId && { taskId }) });
  return `Skipped. ${stagesOf(goal)}.`;
}

export async function artifacts(context: CommandContext): Promise<string> {
  const found = await context.call("goal/artifacts", { goalId: (await pipelineOf(context)).id });
  const documents = found.artifacts.map(({ name, path }) => (path ? `${name}: ${path}` : name));
  return [found.plan, documents.join("\n")].filter(Boolean).join("\n\n") || "There are no documents yet.";
}
