// The MCP tools. Their schemas are the contract's, with the few fields that several goals call for.
import { inlined, readDefinitions, type Schema } from "../../protocol/schema.ts";

export const DEFAULT_WAIT_MS = 50_000;
export const DEFAULT_ITEMS = 20;
const LONGEST_WAIT_MS = 600_000;

const definitions = readDefinitions();
const contract = (name: string): Schema => inlined(definitions[name] ?? {}, definitions);
const goalId: Schema = { type: "string", description: "The goal's id, from goal_create or goal_list." };

function params(name: string, more: Record<string, Schema | undefined>, required: string[]): Schema {
  const { description: _, ...schema } = contract(name);
  const properties = JSON.parse(JSON.stringify({ ...schema.properties, ...more }));
  return { ...schema, properties, required: [...(schema.required ?? []), ...required] };
}

const byGoal = (name: string, more: Record<string, Schema | undefined> = {}): Schema =>
  params(name, { goalId, ...more }, ["goalId"]);
const flag = (description: string): Schema => ({ type: "boolean", description });

const TABLE = {
  goal_create: [
    "Start a Pi coding agent on a goal. It works in the background until the goal is verified or a limit stops it. Follow with goal_wait.",
    params(
      "CreateParams",
      {
        cwd: { type: "string", description: "The folder to work in, inside the server's. Default: the server's." },
        replace: undefined,
        // A model cannot write an image's bytes.
        images: undefined,
      },
      [],
    ),
  ],
  goal_get: [
    "Read a goal: its status, verdict and usage.",
    byGoal("GoalParams", { full: flag("Give the whole goal, with its spec and all evidence.") }),
  ],
  goal_update: [
    "Change a goal's spec. The fields are goal_create's. `limits` merges by key; other fields replace.",
    byGoal("UpdateParams"),
  ],
  goal_steer: ["Send a message to whoever works on a goal.", byGoal("SteerParams", { images: undefined })],
  goal_pause: ["End a goal's work in flight and pause it.", byGoal("GoalParams")],
  goal_resume: ["Go on with a stopped goal, with new limits or an answer if it needs them.", byGoal("ResumeParams")],
  goal_clear: ["End a goal's work and drop it. Its changes to files stay.", byGoal("GoalParams")],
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
          description: `Answer after this long at the latest, up to ${LONGEST_WAIT_MS}.`,
        },
      },
      [],
    ),
  ],
  worker_status: ["List a goal's workers.", byGoal("WorkerParams")],
  goal_list: [
    "List this server's goals, those from before a restart too.",
    params("NoParams", { project: flag("List the project's newest goals instead, whoever started them.") }, []),
  ],
  goal_attempts: [
    "List a goal's attempts, with what each met, cost and changed.",
    byGoal("AttemptsParams", { limit: { type: "integer", minimum: 1, maximum: 500, default: DEFAULT_ITEMS } }),
  ],
  goal_diff: [
    "Show what a goal changed. If `truncated`, name `paths`.",
    byGoal("DiffParams", {
      maxChars: { type: "integer", minimum: 0, description: "The most of the patch to give. Default: 12,000." },
    }),
  ],
  goal_rollback: [
    "Pause a goal, and put the files that it changed back as they were after an attempt. 0 is the start.",
    byGoal("RollbackParams"),
  ],
  goal_reopen: ["Give a complete goal more to do. Follow with goal_wait.", byGoal("ReopenParams")],
  goal_accept: ["Commit the result of a goal's worktree on the user's current branch.", byGoal("AcceptParams")],
  goal_discard: ["Remove a goal, with the worktree and the branch that it made.", byGoal("GoalParams")],
  goal_log: [
    "Read what a goal's agents and checks did last: replies, tool calls and their results.",
    byGoal("LogParams", { limit: { type: "integer", minimum: 1, maximum: 200, default: DEFAULT_ITEMS } }),
  ],
  goal_skip: ["Skip a pipeline's active stage, or a backlog's task.", byGoal("SkipParams")],
  goal_enqueue: [
    'Add tasks to an unfinished backlog: a goal that was created with "mode": "backlog".',
    byGoal("EnqueueParams"),
  ],
  goal_artifacts: [
    "List a pipeline's documents, such as its plan, or read one.",
    byGoal("GoalParams", { name: { type: "string", description: "The document to read." } }),
  ],
  worker_stop: ["Stop one of a goal's workers, or all of them. That pauses the goal.", byGoal("WorkerParams")],
} satisfies Record<string, [string, Schema]>;

export type ToolName = keyof typeof TABLE;

const READ_ONLY = [
  "goal_get",
  "goal_wait",
  "worker_status",
  "goal_list",
  "goal_attempts",
  "goal_diff",
  "goal_log",
  "goal_artifacts",
];

/** The server checks these, and a refusal explains them, so the parent's context is spared them. */
const UNLISTED = [
  "pattern",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minimum",
  "exclusiveMinimum",
  "maximum",
];
/** Their nested fields are described once, in goal_create. */
const REPEATS_CREATE = ["goal_update", "goal_resume", "goal_reopen", "goal_enqueue"];

function listed(schema: Schema, describedDepth: number): Schema {
  const { properties, items, anyOf, description, default: preset, ...rest } = schema;
  const inner = Object.entries(properties ?? {}).map(([name, field]) => [name, listed(field, describedDepth - 1)]);
  return {
    ...Object.fromEntries(Object.entries(rest).filter(([keyword]) => !UNLISTED.includes(keyword))),
    ...(describedDepth >= 0 && { description, default: preset }),
    ...(properties && { properties: Object.fromEntries(inner) }),
    ...(items && { items: listed(items, describedDepth) }),
    ...(anyOf && { anyOf: anyOf.map((choice) => listed(choice, describedDepth)) }),
  };
}

/** The whole schema of a tool's arguments. undefined if there is no such tool. */
export function schemaOf(name: string): Schema | undefined {
  return Object.hasOwn(TABLE, name) ? TABLE[name as ToolName][1] : undefined;
}

export const TOOLS = Object.entries(TABLE).map(([name, [description, schema]]) => ({
  name,
  description,
  inputSchema: listed(schema, REPEATS_CREATE.includes(name) ? 1 : Infinity) as Schema & { type: "object" },
  annotations: { readOnlyHint: READ_ONLY.includes(name) },
}));
