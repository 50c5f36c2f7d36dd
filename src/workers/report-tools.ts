// The tools with which an agent ends its run. Each only hands its input to the supervisor.
import { REPORT_KEY, type ReportTool } from "../controller/ports/agents.ts";
import type { ToolDefinition } from "../pi/api.ts";

const text = { type: "string" };
const object = (properties: object, required: string[]): object => ({ type: "object", properties, required });

const DECLARATIONS: Record<ReportTool, { description: string; parameters: object }> = {
  update_goal: {
    description:
      "End this goal attempt: complete (to be verified), blocked (ask the user in note) or waiting (for seconds).",
    parameters: object(
      { status: { type: "string", enum: ["complete", "blocked", "waiting"] }, note: text, seconds: { type: "number" } },
      ["status"],
    ),
  },
  submit_verdict: {
    description: "Give your verdict. This ends your run.",
    parameters: object(
      {
        criteria: {
          type: "array",
          items: object({ id: text, state: { type: "string", enum: ["met", "unmet", "unknown"] }, evidence: text }, [
            "id",
            "state",
            "evidence",
          ]),
        },
        blocker: text,
      },
      ["criteria"],
    ),
  },
  submit_plan: {
    description: "Hand in the plan, as Markdown documents and a list of tasks. This ends your run.",
    parameters: object(
      {
        spec: text,
        plan: text,
        testSpec: text,
        preMortem: text,
        tasks: {
          type: "array",
          items: object({ id: text, text, dependsOn: { type: "array", items: text } }, ["id", "text"]),
        },
      },
      ["spec", "plan", "testSpec", "tasks"],
    ),
  },
};

/** `assertExpected` throws if nobody supervises the run that calls it. */
export function reportTool(name: ReportTool, assertExpected?: () => Promise<void>): ToolDefinition {
  return {
    name,
    label: name,
    ...DECLARATIONS[name],
    // A call from inside another tool would not end the turn.
    exposure: "model-only",
    async execute(_id, input) {
      await assertExpected?.();
      return { content: [{ type: "text", text: "Noted." }], details: { [REPORT_KEY]: input }, terminate: true };
    },
  };
}
