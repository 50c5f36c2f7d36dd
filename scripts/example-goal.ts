// The goal that the examples in openrpc.json are about, at several points of its life.
import type { Goal, Usage, Verdict, Worker } from "../src/protocol/types.ts";

export const STARTED_AT = "2027-01-04T09:00:00.000Z";
export const ENDED_AT = "2027-01-04T09:02:00.000Z";
export const COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8";
export const START_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const TREE = "d8329fc1cc938780ffdd9f94e0d364e0ea74f579";
export const FILE = "src/importer.ts";
export const SPEC = { objective: "Port the importer to streams", mode: "worker" } as const;
export const CRITERION = { text: "The tests pass", check: "npm test" };

const MODEL = "provider/id";
const NOTHING = { tokens: 0, costUsd: 0 };
const SPENT = { tokens: 41_200, costUsd: 0.18 };

const USAGE: Usage = {
  ...SPENT,
  attempts: 1,
  turns: 9,
  activeSec: 120,
  byRole: { main: NOTHING, worker: SPENT, evaluator: NOTHING },
};

export const VERDICT: Verdict = {
  attempt: 1,
  met: true,
  criteria: [{ id: "c1", state: "met", by: "check", evidence: "Exit 0." }],
};

export const ACTIVE: Goal = {
  id: "importer",
  revision: 1,
  ...SPEC,
  criteria: [{ id: "c1", ...CRITERION }],
  protect: [],
  limits: {
    tokens: null,
    costUsd: 10,
    deadline: null,
    attempts: 50,
    turns: null,
    noProgress: 3,
    idleSec: 900,
    toolSec: 3600,
  },
  evaluator: false,
  worker: { model: MODEL, runner: "pi" },
  worktree: false,
  status: "active",
  reason: null,
  activity: "working",
  waitingFor: null,
  usage: USAGE,
  verdict: null,
  outcome: null,
  createdAt: STARTED_AT,
  updatedAt: ENDED_AT,
};

export const NEW: Goal = {
  ...ACTIVE,
  usage: { ...NOTHING, attempts: 0, turns: 0, activeSec: 0, byRole: { ...USAGE.byRole, worker: NOTHING } },
  updatedAt: STARTED_AT,
};

export const PAUSED: Goal = {
  ...ACTIVE,
  status: "paused",
  reason: { code: "requested", message: "Paused." },
  activity: "idle",
  outcome: { summary: "The importer now reads a stream.", baseCommit: COMMIT, changedFiles: [FILE] },
};

export const COMPLETE: Goal = {
  ...PAUSED,
  status: "complete",
  reason: { code: "verified", message: "Every criterion is met." },
  verdict: VERDICT,
};

export const WORKER: Worker = {
  id: "0b8f6c1e-5d0a-4f55-9c39-2f6a1f0d7b42",
  goalId: ACTIVE.id,
  role: "worker",
  runner: "pi",
  attempt: 1,
  model: MODEL,
  state: "running",
  pid: 4242,
  startedAt: STARTED_AT,
  endedAt: null,
  lastActivityAt: ENDED_AT,
  currentTool: "bash",
  usage: { ...SPENT, turns: 9 },
  output: null,
  error: null,
  sessionFile: null,
};
