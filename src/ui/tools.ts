// The model's three tools. Their declarations are in every request, so each byte counts.

import type { ExtensionAPI, ToolDefinition } from "../pi/api.ts";
import { reportTool } from "../workers/report-tools.ts";
import type { Extension } from "./context.ts";

const reply = (text: string): Awaited<ReturnType<ToolDefinition["execute"]>> => ({
  content: [{ type: "text", text }],
  details: {},
});

function definitions(extension: Extension): ToolDefinition[] {
  const getGoal: ToolDefinition = {
    name: "get_goal",
    label: "get_goal",
    description: "Show the goal.",
    parameters: { type: "object", properties: {} },
    async execute() {
      const { goal } = await (await extension.load()).call("goal/get", {});
      if (!goal) return reply("There is no goal.");
      const { withoutHidden } = await import("../goal/hidden.ts");
      const { objective, criteria, protect, status, reason, verdict, limits, usage, stages } = withoutHidden(goal);
      return reply(
        JSON.stringify({
          objective,
          criteria,
          protect,
          status,
          reason,
          verdict,
          limits,
          usage: { ...usage, byRole: undefined },
          stages,
        }),
      );
    },
  };
  const createGoal: ToolDefinition = {
    name: "create_goal",
    label: "create_goal",
    description: "Start a goal, only if the user explicitly asks for one.",
    parameters: {
      type: "object",
      properties: { objective: { type: "string" }, criteria: { type: "array", items: { type: "string" } } },
      required: ["objective"],
    },
    exposure: "model-only",
    async execute(_id, input) {
      // Nothing else is passed on: the model sets no command and no limit, and allows itself nothing.
      const { objective, criteria = [] } = input as { objective: string; criteria?: string[] };
      const { call, engine } = await extension.load();
      const { goal } = await call("goal/get", {});
      if (goal && goal.status !== "complete")
        throw new Error("There is an unfinished goal. Only the user can replace it.");
      // Otherwise a model could follow each goal with another for ever, each with a new budget.
      if (!engine.ports.main.servesUser)
        throw new Error("A goal is created only in answer to a message from the user.");
      await call("goal/create", { objective, criteria: criteria.map(String) });
      const created = engine.ledger.goal;
      const brief = created && engine.loop?.takeOver() ? engine.historyOf(created).briefing.news(created)?.text : "";
      return reply(brief || "The goal is active.");
    },
  };
  const updateGoal = reportTool("update_goal", async () => {
    if (!(await extension.load()).engine.loop?.hasMainAgent) throw new Error("You are not working on a goal now.");
  });
  return [getGoal, createGoal, updateGoal];
}

/** Registers the tools on its first call. That is after loading, since Pi refuses to start over a name taken twice. */
export function toolRegistrar(pi: ExtensionAPI, extension: Extension): () => void {
  let isDone = false;
  return () => {
    if (isDone) return;
    isDone = true;
    const taken = new Set(pi.getAllTools().map(({ name }) => name));
    for (const tool of definitions(extension)) if (!taken.has(tool.name)) pi.registerTool(tool);
  };
}
