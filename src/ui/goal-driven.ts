import { workerBrief } from "../controller/runs/attempts.ts";
import { newSpec } from "../goal/spec.ts";
import { UsageError } from "../text/options.ts";
import { beginBrainstorm, endBrainstorm } from "./brainstorm.ts";
import type { CommandContext } from "./context.ts";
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
  const spec = await runWizard(context.ctx, draft.read(), (answers) =>
    workerBrief(newSpec({ mode: "worker", ...answers }, ports.settings()), ports.workerTemplate()),
  );
  if (!spec) return "The draft is unchanged.";
  draft.write(spec);
  draft.acceptChecks(spec);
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
  const checks = draft.unacceptedChecks(spec).map(visible).join("\n");
  if (checks && !context.hasUI) throw new UsageError(`Accept the draft's checks in the terminal first:\n${checks}`);
  if (checks && !(await context.ui.confirm("Run these checks in your shell, without further asking?", checks))) {
    return `Nothing was started. The checks are in ${draft.path}.`;
  }
  draft.acceptChecks(spec);
  endBrainstorm(context);
  return startGoal(context, { mode: "worker", ...spec });
}
