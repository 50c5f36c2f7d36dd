import { expect, test } from "vitest";
import type { Goal } from "../../src/protocol/types.ts";
import { budgetOf, createLog, describeGoal, describeRunningWork, stateOf } from "../../src/text/describe.ts";
import { describeAttempts, describeChangedFiles, describePatch } from "../../src/text/describe-work.ts";

const NOON = new Date(2027, 0, 4, 12, 0).getTime();
const at = (minutes: number) => new Date(NOON + minutes * 60_000).toISOString();
const goalWith = (fields: object) =>
  ({
    objective: "Fix it",
    criteria: [{ id: "c1", text: "Tests pass" }],
    status: "active",
    activity: "waiting",
    limits: {},
    usage: { attempts: 2, tokens: 1500, costUsd: 0.5 },
    ...fields,
  }) as Goal;

test("a wait for the provider says until when, with the date if that is not today", () => {
  const waitingUntil = (until: string) => stateOf(goalWith({ waitingFor: { kind: "provider", until } }), NOON);
  expect(waitingUntil(at(130))).toBe("waiting for the provider until 14:10 (2h 10m)");
  expect(waitingUntil(at(780))).toBe("waiting for the provider until 2027-01-05 01:00 (13h 0m)");
});

test("an estimate is marked, and a running check is named with its time", () => {
  expect(budgetOf(goalWith({ usage: { attempts: 1, tokens: 10, costUsd: 0.5, estimated: true } }))).toContain("~$0.50");
  expect(describeRunningWork({ kind: "check", text: "npm\x1b[2J test", since: at(-1.5) }, NOON)).toBe(
    "check: npm test (1m 30s)",
  );
});

test("a stopped goal shows test counts, the failed check's log and the rest of its outcome", () => {
  const finding = {
    id: "c1",
    state: "unmet",
    evidence: "no",
    log: "c1.log",
    tests: { passed: 3, failed: 1, skipped: 0 },
  };
  const outcome = {
    bestAttempt: 1,
    leftOut: [{ path: ".env", why: "secret" }],
    allowedSignals: ["a test changed"],
    notes: ["mind\x07 this"],
  };
  expect(
    describeGoal(goalWith({ verdict: { criteria: [finding] }, outcome }))
      .split("\n")
      .slice(2),
  ).toEqual([
    "  ✗ c1 Tests pass (3 passed, 1 failed)",
    "    no",
    "    Log: c1.log",
    "Attempt 1 met more criteria than the last one.",
    "Left out: .env (a secret)",
    "Allowed: a test changed",
    "Note: mind this",
  ]);
});

test("the log has each attempt's time and cost", () => {
  const usage = { tokens: 2400, costUsd: 0.004, turns: 2 };
  const attempt = { attempt: 1, stage: null, startedAt: at(-5), endedAt: at(-3), usage, tree: null };
  const verdict = {
    attempt: 1,
    met: false,
    criteria: [{ id: "c1", state: "unmet", by: "check", evidence: "" } as const],
  };
  expect(describeAttempts([{ ...attempt, verdict, report: "Done\nnow", changedFiles: ["a.js"] }], true, NOON)).toBe(
    "Attempt 1 · 11:55 · 2m · 2.4k tokens · ~$0.004\n  unmet: ✗ c1\n  changed: a.js\n  said: Done now",
  );
});

test("control characters in a patch or a file's name are named, not obeyed", () => {
  const files = [{ path: "a\n\x1b[2Jb", status: "added", added: 1, removed: 0 } as const];
  expect(describeChangedFiles(files)).toBe("1 file changed, +1 -0\n  A  +1 -0  a␊‹U+001B›[2Jb");
  expect(describePatch({ files, patch: "+\x1b]0;x\x07\r\n", truncated: false })).toBe("+‹U+001B›]0;x‹U+0007›␍");
});

const updated = (fields: object) => ({ method: "goal/updated", params: { goal: goalWith(fields), seq: 1 } }) as const;

test("a log does not say that an attempt from before a reopening began", () => {
  const log = createLog();
  const lines = [1, 1, 2].flatMap((attempts) => log(updated({ usage: { attempts }, verdict: null })));
  expect(lines.filter((line) => line.includes("began"))).toEqual(["attempt 2 began"]);
});

test("of 1,000 tasks, those that run or were set aside are shown, and a log names only what changed", () => {
  const stages = Array.from({ length: 1000 }, (_, id) => ({
    id: `t${id}`,
    title: "Do",
    state: "pending",
    attempts: 0,
  }));
  const reason = { code: "needs_input", message: "Which\x1b[2J port?" };
  const later = stages.with(900, { ...stages[900], state: "blocked", attempts: 2, usage: { costUsd: 0.5 }, reason });
  const backlog = goalWith({ mode: "backlog", stages: later });
  expect(describeGoal(backlog)).toContain(
    "✗ t900 (set aside · 2 attempts · $0.50) Do\n    Which port?\n  and 970 more",
  );
  expect(describeGoal(backlog, Infinity).match(/ t\d+ /g)).toHaveLength(1000);
  const log = createLog();
  expect(log(updated({ mode: "backlog", stages })).length).toBeLessThan(30);
  expect(log(updated(backlog))).toEqual([
    "✗ t900 (set aside · 2 attempts · $0.50) Do: Which port?",
    "0/1,000 tasks done, 1 set aside",
  ]);
});
