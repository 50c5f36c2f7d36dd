import type { HostBindings } from "../bootstrap/host-bindings.ts";
import type { Goal } from "../protocol/types.ts";
import { describeGoal, stagesOf } from "../text/describe.ts";
import { specFrom, UsageError } from "../text/options.ts";
import { stripControls } from "../text/strings.ts";
import { beginBrainstorm } from "./brainstorm.ts";
import { parseGoalArgs } from "./goal-args.ts";
import { startGoal } from "./start-goal.ts";

const DELIBERATE = /(^|\s+)--deliberate(?=\s|$)/;

async function pipelineOf({ call }: HostBindings): Promise<Goal> {
  const { goal } = await call("goal/get", {});
  if (!goal?.stages) throw new UsageError("No pipeline is running. Start one with /ralplan <idea>.");
  return goal;
}

export async function start(app: HostBindings, text: string): Promise<string> {
  const { objective: typed, options } = parseGoalArgs(text.replace(DELIBERATE, "").trim());
  const objective = typed || (await app.ui.input("What should be planned and built?"))?.trim();
  if (!objective) throw new UsageError("Usage: /ralplan <idea> [--deliberate], with the options of /goal.");
  return startGoal(app, {
    ...specFrom("", options),
    objective,
    mode: "pipeline",
    ...(DELIBERATE.test(text) && { pipeline: { deliberate: true } }),
  });
}

export async function brainstorm(app: HostBindings, idea: string): Promise<undefined> {
  beginBrainstorm(app, "interview", idea, async ({ objective, criteria = [] }, wasAnswered) => {
    if (!wasAnswered && !(await app.ui.confirm("Start without questions?", stripControls(objective))))
      return "Nothing was started. Go on in chat.";
    app.endBrainstorm?.();
    // Only their words: nobody has accepted a check that the model wrote.
    const texts = criteria.map((criterion) => (typeof criterion === "string" ? criterion : criterion.text));
    return startGoal(app, { objective, criteria: texts, mode: "pipeline" });
  });
}

export async function status(app: HostBindings): Promise<string> {
  const goal = await pipelineOf(app);
  return [
    describeGoal(goal),
    ...(goal.stages ?? []).map(({ title, state, attempts }) => `${title}: ${state}, ${attempts} attempts`),
  ].join("\n");
}

export async function cancel(app: HostBindings): Promise<string> {
  const wasBrainstorming = app.endBrainstorm !== undefined;
  app.endBrainstorm?.();
  if (wasBrainstorming && !(await app.call("goal/get", {})).goal?.stages) return "The brainstorm is cancelled.";
  const { id, workspace } = await pipelineOf(app);
  await app.call("goal/clear", { goalId: id });
  return `The pipeline is cancelled.${workspace ? ` Any work that it did stays in ${workspace.path}.` : ""}`;
}

export async function skip(app: HostBindings): Promise<string> {
  const { goal } = await app.call("goal/skip", { goalId: (await pipelineOf(app)).id });
  return `Skipped. ${stagesOf(goal)}.`;
}

export async function artifacts(app: HostBindings): Promise<string> {
  const found = await app.call("goal/artifacts", { goalId: (await pipelineOf(app)).id });
  return (
    found.artifacts.map(({ name, path, content }) => (path ? `${name}: ${path}` : `${name}:\n${content}`)).join("\n") ||
    "There are no documents yet."
  );
}
