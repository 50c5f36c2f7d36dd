import { workerBrief } from "../controller/runs/attempts.ts";
import { newSpec, type Spec } from "../goal/spec.ts";
import type { GoalSpec } from "../protocol/types.ts";
import { UsageError } from "../text/options.ts";
import { beginBrainstorm, endBrainstorm } from "./brainstorm.ts";
import type { CommandContext } from "./context.ts";
import { confirm } from "./dialogs.ts";
import { Draft, visible } from "./draft.ts";
import { startGoal } from "./start-goal.ts";
import { runWizard } from "./wizard.ts";

const saved = (draft: Draft): string => `The draft is saved in ${draft.path}. Run it with /goal-driven:work.`;

async function stop(context: CommandContext): Promise<string> {
  const wasBrainstorming = endBrainstorm(context);
  const { goal } = await context.call("goal/get", {});
  const { workers } = await context.call("worker/stop", {});
  const pauses = goal?.status === "active" && goal.mode !== "solo";
  if (pauses) await context.call("goal/pause", { goalId: goal.id });
  const stopped = [
    wasBrainstorming && "the brainstorm",
    ...workers.map(({ role, id }) => `${role} ${id.slice(0, 8)}`),
    pauses && "the goal, which /goal resume takes up again",
  ].filter(Boolean);
  return stopped.length > 0 ? `Stopped ${stopped.join(", ")}.` : "Nothing was running.";
}

export async function wizardOrStop(context: CommandContext, text: string): Promise<string> {
  if (text === "stop") return stop(context);
  if (text || !context.hasUI)
    throw new UsageError("Usage: /goal-driven [stop]. The wizard needs the terminal or RPC mode.");
  const { ports } = context.engine;
  const draft = new Draft(context.ctx.cwd);
  const filled = (answers: GoalSpec): Spec => newSpec({ mode: "worker", ...answers }, ports.settings());
  const spec = await runWizard(context.ctx, draft.read(), {
    budgetOf: (answers) => filled(answers).limits.costUsd,
    promptOf: (answers) => workerBrief(filled(answers), ports.workerTemplate()),
  });
  if (!spec) return "The draft is unchanged.";
  draft.write(spec);
  // The wizard has shown the checks, and no other command.
  draft.acceptCommands({ objective: spec.objective, criteria: spec.criteria ?? [] });
  return saved(draft);
}

export async function brainstorm(context: CommandContext, idea: string): Promise<undefined> {
  const draft = new Draft(context.ctx.cwd);
  beginBrainstorm(context, "brainstorm", idea, async (spec) => {
    draft.write({ ...draft.read(), ...spec });
    return saved(draft);
  });
}

export async function work(context: CommandContext): Promise<string> {
  const draft = new Draft(context.ctx.cwd);
  const spec = draft.read();
  if (!spec)
    throw new UsageError("This workspace has no draft. Make one with /goal-driven or /goal-driven:brainstorm.");
  const commands = draft.unacceptedCommands(spec).map(visible).join("\n");
  if (commands && !context.hasUI) throw new UsageError(`Accept the commands of ${draft.path} in the terminal first.`);
  if (commands && !(await confirm(context, "Run these commands in your shell, without further asking?", commands))) {
    return `Nothing was started. The commands are in ${draft.path}.`;
  }
  draft.acceptCommands(spec);
  endBrainstorm(context);
  return startGoal(context, { mode: "worker", ...spec });
}
