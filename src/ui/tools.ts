// The model's three tools. Their declarations are in every request, so each byte counts.
import type { LazyExtension } from "../bootstrap/lazy-extension.ts";
import type { ExtensionAPI, ToolDefinition } from "../pi/api.ts";
import { reportTool } from "../workers/report-tools.ts";

const reply = (text: string): Awaited<ReturnType<ToolDefinition["execute"]>> => ({
  content: [{ type: "text", text }],
  details: {},
});

function definitions(instance: LazyExtension): ToolDefinition[] {
  const getGoal: ToolDefinition = {
    name: "get_goal",
    label: "get_goal",
    description: "Show the goal.",
    parameters: { type: "object", properties: {} },
    async execute() {
      const { goal } = await (await instance.app()).call("goal/get", {});
      if (!goal) return reply("There is no goal.");
      const { objective, criteria, protect, status, reason, verdict, limits, usage, stages } = goal;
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
      // Nothing else is passed on: the model sets no check and no limit.
      const { objective, criteria = [] } = input as { objective: string; criteria?: string[] };
      const { call, engine } = await instance.app();
      const { goal } = await call("goal/get", {});
      if (goal && goal.status !== "complete")
        throw new Error("There is an unfinished goal. Only the user can replace it.");
      // Otherwise a model could follow each goal with another for ever, each with a new budget.
      if (!engine.ports.main.servesUser)
        throw new Error("A goal is created only in answer to a message from the user.");
      await call("goal/create", { objective, criteria: criteria.map(String) });
      const created = engine.ledger.goal;
      const brief = created && engine.loop?.takeOver() ? engine.historyOf(created).briefing.news(created) : "";
      return reply(brief || "The goal is active.");
    },
  };
  const updateGoal = reportTool("update_goal", async () => {
    if (!(await instance.app()).engine.loop?.hasMainAgent) throw new Error("You are not working on a goal now.");
  });
  return [getGoal, createGoal, updateGoal];
}

/** Registers the tools on its first call. That is after loading, since Pi refuses to start over a name taken twice. */
export function toolRegistrar(pi: ExtensionAPI, instance: LazyExtension): () => void {
  let isDone = false;
  return () => {
    if (isDone) return;
    isDone = true;
    const taken = new Set(pi.getAllTools().map(({ name }) => name));
    for (const tool of definitions(instance)) if (!taken.has(tool.name)) pi.registerTool(tool);
  };
}
