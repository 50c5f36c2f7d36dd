// What openrpc.json says of each method besides its shape: the errors that it may give, and an example.
import type { ErrorKind } from "../src/protocol/errors.ts";
import type { MethodName, Params, Result } from "../src/protocol/types.ts";
import * as example from "./example-goal.ts";

const { ACTIVE, COMMIT, COMPLETE, ENDED_AT, FILE, PAUSED, STARTED_AT, START_TREE, TREE, WORKER } = example;

/** `invalid_state` is also the answer when Pi leaves the session, and `unavailable` when git or the disk fails. */
const READS: ErrorKind[] = ["invalid_state", "storage_failed", "unavailable"];
const READS_GOAL: ErrorKind[] = [...READS, "no_goal", "stale"];
const CHANGES_GOAL: ErrorKind[] = [...READS_GOAL, "locked"];

const seq = 7;
const backlog = { mode: "backlog", backlog: { maxParallel: 1 } } as const;
const task = { id: "docs", title: "Document the streams" };

/** Every method may also answer `invalid_params` and `internal_error`. */
export const METHOD_NOTES: { [M in MethodName]: { errors: ErrorKind[]; params: Params<M>; result: Result<M> } } = {
  initialize: {
    errors: [],
    params: { client: { name: "my-editor", version: "1.0.0" }, activity: true },
    result: {
      protocolVersion: 1,
      server: { name: "pi-goalctl", version: "1.0.0" },
      pi: { version: "1.0.0" },
      session: { id: "5f1c", file: null, cwd: "/home/me/project" },
      capabilities: { modes: ["solo", "worker", "pipeline", "backlog"], runners: ["pi"] },
    },
  },
  "rpc.discover": {
    errors: [],
    params: {},
    result: { openrpc: "1.3.2", info: { title: "pi-goalctl", version: "1" }, methods: [] },
  },
  "goal/create": {
    errors: [...READS, "goal_exists", "locked"],
    params: { id: ACTIVE.id, ...example.SPEC, criteria: [example.CRITERION], evaluator: false },
    result: { goal: example.NEW, seq: 1 },
  },
  "goal/get": { errors: [...READS, "stale"], params: {}, result: { goal: ACTIVE, seq } },
  "goal/update": {
    errors: CHANGES_GOAL,
    params: { limits: { costUsd: 25 }, ifRevision: 1 },
    result: { goal: { ...ACTIVE, revision: 2, limits: { ...ACTIVE.limits, costUsd: 25 } }, seq },
  },
  "goal/pause": { errors: CHANGES_GOAL, params: { goalId: ACTIVE.id }, result: { goal: PAUSED, seq } },
  "goal/resume": {
    errors: [...CHANGES_GOAL, "limit_reached"],
    params: { message: "Use the staging database." },
    result: { goal: ACTIVE, seq },
  },
  "goal/steer": { errors: CHANGES_GOAL, params: { message: "Keep the old export." }, result: { goal: ACTIVE, seq } },
  "goal/complete": {
    errors: CHANGES_GOAL,
    params: {},
    result: { goal: { ...PAUSED, status: "complete", reason: { code: "manual", message: "Marked complete." } }, seq },
  },
  "goal/clear": { errors: [...READS, "stale", "locked"], params: {}, result: { cleared: true, seq } },
  "goal/wait": {
    errors: [...READS_GOAL, "request_cancelled"],
    params: { timeoutMs: 600_000 },
    result: { goal: COMPLETE, timedOut: false, seq },
  },
  "goal/events": {
    errors: READS,
    params: { after: seq - 1 },
    result: { events: [{ method: "goal/updated", params: { seq, goal: COMPLETE } }], more: false, seq },
  },
  "goal/log": {
    errors: READS_GOAL,
    params: { limit: 1 },
    result: {
      items: [
        {
          index: 12,
          at: ENDED_AT,
          goalId: ACTIVE.id,
          attempt: 1,
          role: "worker",
          workerId: WORKER.id,
          kind: "tool_start",
          id: "7c1d09aa-4",
          name: "bash",
          text: "npm test",
          args: { command: "npm test" },
        },
      ],
      more: false,
    },
  },
  "goal/enqueue": {
    errors: CHANGES_GOAL,
    params: { tasks: [task] },
    result: { goal: { ...ACTIVE, ...backlog, stages: [{ ...task, state: "pending", attempts: 0 }] }, seq },
  },
  "goal/skip": {
    errors: [...CHANGES_GOAL, "not_found"],
    params: {},
    result: { goal: { ...ACTIVE, ...backlog, stages: [{ ...task, state: "skipped", attempts: 1 }] }, seq },
  },
  "goal/artifacts": {
    errors: READS_GOAL,
    params: {},
    result: { artifacts: [{ name: "plan", path: null, content: "1. Read the file as a stream." }], seq },
  },
  "goal/attempts": {
    errors: READS_GOAL,
    params: {},
    result: {
      attempts: [
        {
          attempt: 1,
          stage: null,
          startedAt: STARTED_AT,
          endedAt: ENDED_AT,
          usage: WORKER.usage,
          report: "The importer now reads a stream.",
          verdict: example.VERDICT,
          tree: TREE,
          changedFiles: [FILE],
        },
      ],
      startTree: START_TREE,
      more: false,
      seq,
    },
  },
  "goal/diff": {
    errors: [...READS_GOAL, "not_found"],
    params: { from: 0, to: 1 },
    result: {
      files: [{ path: FILE, status: "modified", added: 1, removed: 1 }],
      patch: `--- a/${FILE}\n+++ b/${FILE}\n@@ -1 +1 @@\n-readFileSync(path)\n+createReadStream(path)\n`,
      truncated: false,
      seq,
    },
  },
  "goal/rollback": {
    errors: [...CHANGES_GOAL, "not_found"],
    params: { to: 0 },
    result: { goal: PAUSED, previous: TREE, files: [FILE], seq },
  },
  "goal/reopen": {
    errors: [...CHANGES_GOAL, "limit_reached"],
    params: { message: "Handle an empty file too." },
    result: { goal: ACTIVE, seq },
  },
  "goal/accept": {
    errors: CHANGES_GOAL,
    params: {},
    result: { goal: { ...COMPLETE, worktree: true }, commit: COMMIT, uncommitted: [], leftOut: [], seq },
  },
  "goal/discard": { errors: CHANGES_GOAL, params: {}, result: { discarded: true, tree: TREE, seq } },
  "goal/list": { errors: [], params: { limit: 10 }, result: { goals: [] } },
  "worker/status": { errors: [...READS, "not_found"], params: {}, result: { workers: [WORKER] } },
  "worker/stop": {
    errors: [...READS, "not_found", "locked"],
    params: { workerId: WORKER.id },
    result: { workers: [{ ...WORKER, state: "stopped", endedAt: ENDED_AT, currentTool: null }] },
  },
};
