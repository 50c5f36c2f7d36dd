// The MCP tools. Their schemas are the contract's, with the few fields that several goals call for.
import { inlined, readDefinitions, type Schema } from "../../protocol/schema.ts";

export const DEFAULT_WAIT_MS = 50_000;
const LONGEST_WAIT_MS = 600_000;

const definitions = readDefinitions();
const contract = (name: string): Schema => inlined(definitions[name] ?? {}, definitions);
const goalId: Schema = { type: "string", description: "The goal's id, from goal_create or goal_list." };

function params(name: string, more: Record<string, Schema | undefined>, required: string[]): Schema {
  const { description: _, ...schema } = contract(name);
  const properties = JSON.parse(JSON.stringify({ ...schema.properties, ...more }));
  return { ...schema, properties, required: [...(schema.required ?? []), ...required] };
}

const byGoal = (name: string): Schema => params(name, { goalId }, ["goalId"]);

const TABLE = {
  goal_create: [
    "Start a Pi coding agent on a goal. It works in the background until the goal is verified or a limit stops it. Follow with goal_wait.",
    params(
      "CreateParams",
      {
        cwd: { type: "string", description: "The folder to work in, inside the server's. Default: the server's." },
        replace: undefined,
      },
      [],
    ),
    contract("GoalResult"),
  ],
  goal_get: ["Read a goal: its status, verdict and usage.", byGoal("GoalParams"), contract("GetResult")],
  goal_update: [
    "Change a goal's spec. `limits` merges by key; other fields replace.",
    byGoal("UpdateParams"),
    contract("GoalResult"),
  ],
  goal_steer: ["Send a message to whoever works on a goal.", byGoal("SteerParams"), contract("GoalResult")],
  goal_pause: ["End a goal's work in flight and pause it.", byGoal("GoalParams"), contract("GoalResult")],
  goal_resume: [
    "Go on with a stopped goal, with new limits or an answer if it needs them.",
    byGoal("ResumeParams"),
    contract("GoalResult"),
  ],
  goal_clear: [
    "End a goal's work and drop it. Its changes to files stay.",
    byGoal("GoalParams"),
    contract("ClearResult"),
  ],
  goal_wait: [
    "Wait until a goal stops, or the first of several does. If `timedOut`, it is still active: call again.",
    params(
      "WaitParams",
      {
        goalId,
        goalIds: {
          type: "array",
          items: { type: "string" },
          minItems: 1,
          maxItems: 100,
          description: "Instead of goalId.",
        },
        timeoutMs: {
          type: "number",
          minimum: 0,
          maximum: LONGEST_WAIT_MS,
          default: DEFAULT_WAIT_MS,
          description: "Answer after this long at the latest.",
        },
      },
      [],
    ),
    contract("WaitResult"),
  ],
  worker_status: ["List a goal's workers.", byGoal("WorkerParams"), contract("WorkersResult")],
  goal_list: [
    "List this server's goals, those from before a restart too.",
    params("NoParams", {}, []),
    { type: "object", properties: { goals: { type: "array", items: contract("Goal") } }, required: ["goals"] },
  ],
} satisfies Record<string, [string, Schema, Schema]>;

export type ToolName = keyof typeof TABLE;

const READ_ONLY = ["goal_get", "goal_wait", "worker_status", "goal_list"];

export const TOOLS = Object.entries(TABLE).map(([name, [description, inputSchema, outputSchema]]) => ({
  name,
  description,
  inputSchema: inputSchema as Schema & { type: "object" },
  outputSchema: outputSchema as Schema & { type: "object" },
  annotations: { readOnlyHint: READ_ONLY.includes(name) },
}));
