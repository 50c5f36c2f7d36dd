// Goals, attempts and diffs to write reports of.

import type { ReportData } from "../../src/hosts/report/index.ts";
import type { Attempt, Finding, Goal } from "../../src/protocol/types.ts";

export function finding(id: string, state: Finding["state"], more: Partial<Finding> = {}): Finding {
  return { id, state, by: "check", evidence: "", ...more };
}

export function attempt(number: number, more: Partial<Attempt> = {}): Attempt {
  return {
    attempt: number,
    stage: null,
    startedAt: "2027-01-02T10:00:00Z",
    endedAt: "2027-01-02T10:01:30Z",
    usage: { tokens: 1000, costUsd: 0.25, turns: 3 },
    report: `Report ${number}`,
    verdict: { attempt: number, met: false, criteria: [finding("tests", "unmet")] },
    tree: "1".repeat(40),
    changedFiles: ["a.js"],
    ...more,
  };
}

export const USAGE = {
  tokens: 2000,
  costUsd: 0.5,
  attempts: 2,
  turns: 6,
  activeSec: 180,
  byRole: {
    main: { tokens: 2000, costUsd: 0.5 },
    worker: { tokens: 0, costUsd: 0 },
    evaluator: { tokens: 0, costUsd: 0 },
  },
};

export function added(paths: string[], line: string): NonNullable<ReportData["diff"]> {
  return {
    files: paths.map((path) => ({ path, status: "added", added: 1, removed: 0 })),
    patch: paths.map((path) => `diff --git a/${path} b/${path}\n@@ -0,0 +1 @@\n+${line}\n`).join(""),
    truncated: false,
  };
}

/** A goal that was verified at its second attempt. */
export function verified(changes: object = {}): ReportData {
  const tests = { passed: 48, failed: 0, skipped: 1 };
  const verdict = { attempt: 2, met: true, criteria: [finding("tests", "met", { evidence: "all green", tests })] };
  const goal: Goal = {
    id: "g1",
    revision: 1,
    objective: "Fix slugify",
    criteria: [{ id: "tests", text: "The tests pass", check: "npm test" }],
    protect: [],
    mode: "worker",
    limits: { tokens: null, costUsd: 5, deadline: null, attempts: null, turns: null, noProgress: 3, idleSec: 600 },
    evaluator: false,
    worker: { model: "test/model", runner: "pi" },
    worktree: false,
    status: "complete",
    reason: { code: "verified", message: "Every criterion is met." },
    activity: "idle",
    waitingFor: null,
    usage: USAGE,
    verdict,
    outcome: { summary: "Folded the accents.", baseCommit: null, changedFiles: ["a.js"] },
    createdAt: "2027-01-02T10:00:00Z",
    updatedAt: "2027-01-02T10:03:00Z",
    ...changes,
  };
  return { goal, attempts: [attempt(1), attempt(2, { verdict })], diff: added(["a.js"], "fold()") };
}

/** A goal with `text` in every field that a user or a model can write, and `size` of everything. */
export function filledWith(text: string, size = 1): ReportData {
  const many = <T>(max: number, make: (index: number) => T): T[] =>
    Array.from({ length: Math.min(size, max) }, (_, index) => make(index));
  const findings = many(200, (index) => finding(`${index}`, "unmet", { evidence: text }));
  const verdict = { attempt: 1, met: false, stage: text, criteria: [...findings, finding(text, "unknown")] };
  const line = text.replaceAll("\n", " ");
  const { goal } = verified({
    id: text,
    objective: text,
    criteria: many(200, (index) => ({ id: `${index}`, text, check: text })),
    status: "blocked",
    reason: { code: "needs_input", message: `Asked: ${text}` },
    evaluator: { model: text, timeoutSec: 1 },
    worker: { model: text, runner: "pi" },
    workspace: { path: text, branch: text },
    mode: "backlog",
    stages: many(2000, (index) => {
      const why = index % 2 === 0 && { state: "blocked", reason: { code: "needs_input", message: text } };
      return { id: text, title: text, state: "active", attempts: 1, ...why };
    }),
    verdict,
    outcome: {
      summary: text,
      baseCommit: null,
      changedFiles: [text],
      bestAttempt: Math.ceil(size / 4),
      leftOut: many(100, () => ({ path: text, why: "huge" })),
      allowedSignals: many(100, () => text),
    },
  });
  return {
    goal,
    attempts: many(2000, (index) => attempt(index + 1, { stage: text, report: text, changedFiles: [text], verdict })),
    diff: added(
      many(5000, (index) => `${index}${line}`),
      line,
    ),
  };
}
