import { expect, test } from "vitest";

import { Briefing } from "../../src/controller/runs/briefing.ts";
import { Watchdog } from "../../src/controller/runs/watchdog.ts";
import { nextStep } from "../../src/goal/next-step.ts";
import { reduce, reduceAll } from "../../src/goal/reducer.ts";
import { attemptBarrier } from "../../src/goal/rules.ts";
import { newSpec } from "../../src/goal/spec.ts";
import { created, resumed, withStreaks } from "../../src/goal/transitions.ts";
import { withFindings } from "../../src/goal/verdicts.ts";
import { inheritedArgs } from "../../src/pi/child-command.ts";

const goalOf = (spec, settings = {}) => created({ spec: newSpec({ objective: "x", ...spec }, settings) }, 0);

test("where several reasons apply, the contract's first wins", () => {
  const deadline = new Date(1000).toISOString();
  const spent = {
    ...reduce(goalOf({}), { type: "spent", role: "main", usage: { tokens: 9, costUsd: 9 } }),
    turns: 9,
    attempts: 9,
  };
  const goal = withStreaks(spent, { noProgress: 9, sameBlocker: 3, onlyUnknown: 3 });
  const limits = { tokens: 9, costUsd: 9, deadline, turns: 9, noProgress: 9, attempts: 9 };
  const codes = Object.keys(limits).map((key) => {
    const { code } = attemptBarrier({ ...goal, spec: { ...goal.spec, limits: { ...limits } } }, 1000);
    limits[key] = null;
    return code;
  });
  expect(codes).toEqual(["tokens", "cost", "deadline", "turn_limit", "no_progress", "repeated_blocker"]);
});

test("the next step follows from the state, and work that is done is verified even past a limit", () => {
  const after = (...events) => nextStep(reduceAll(goalOf({ limits: { attempts: 1 } }), events), 0);
  const worked = [{ type: "attemptBegan" }, { type: "attemptEnded", madeProgress: true }];
  const unmet = { type: "judged", judgement: { findings: [{ id: "c1", state: "unmet" }] } };
  expect([after(), after({ type: "providerFailed", retryAt: 5 }), after(...worked), after(...worked, unmet)]).toEqual([
    { kind: "attempt" },
    { kind: "sleep", until: 5 },
    { kind: "verify" },
    { kind: "stop", reason: expect.objectContaining({ code: "attempt_limit" }) },
  ]);
});

test("resuming grants the allowance again, unless the limit was raised", () => {
  const stoppedAt = (attempts) => ({
    ...goalOf({ limits: { attempts } }),
    attempts: 2,
    reason: { code: "attempt_limit" },
  });
  expect([2, 5].map((limit) => resumed(stoppedAt(limit), "a/b", 0).allowanceFrom.attempts)).toEqual([2, 0]);
});

test("a request wins over settings, and ids are given by position", () => {
  const { spec } = goalOf(
    { limits: { turns: 7 }, criteria: ["a", { id: "c1", text: "b" }, { text: "c", check: "true" }] },
    { goal: { limits: { turns: 1, costUsd: 2 } } },
  );
  expect(spec.limits).toEqual({
    tokens: null,
    costUsd: 2,
    deadline: null,
    attempts: 50,
    turns: 7,
    noProgress: 3,
    idleSec: 900,
    toolSec: 3600,
  });
  expect(spec.criteria).toEqual([
    { id: "c2", text: "a" },
    { id: "c1", text: "b" },
    { id: "c3", text: "c", check: "true", timeoutSec: 600 },
  ]);
});

test("evidence is told again only when more than its timings changed", () => {
  const briefing = new Briefing();
  const goal = goalOf({ criteria: ["a"] });
  const tell = (evidence) =>
    briefing.opening(withFindings(goal, [{ id: "c1", state: "unmet", evidence }])).text.includes(evidence);
  const runs = [
    "3 failed (12ms)\n# duration_ms 40.5\nStart at 10:00:01",
    "3 failed (9ms)\n# duration_ms 7.25\nStart at 10:00:09",
    "2 failed (9ms)",
  ];
  expect(runs.map(tell)).toEqual([true, false, true]);
});

test("past the deadline a running tool gets a minute, and a request may finish", () => {
  const goal = goalOf({ limits: { deadline: new Date().toISOString() } });
  const [tool, request] = [0, 1].map(() => new Watchdog("main"));
  request.askedToRequest();
  tool.observe({ type: "toolStart", id: "a", name: "bash", text: "make" });
  const cutOffAfter = (ms) => [tool, request].map((run) => run.cutOffAt(goal, Date.now() + ms)?.by);
  expect([cutOffAfter(20_000), cutOffAfter(61_000)]).toEqual([
    [undefined, undefined],
    ["limit", undefined],
  ]);
});

test("a child inherits extensions and their flags, and nothing of the parent's session", () => {
  const argv =
    "-p --mode json -e npm:guard --session s --plan --level 3 --goal-max-turns 5 --api-key k -c -ne @file --tools=read hello".split(
      " ",
    );
  expect(inheritedArgs(argv, true).join(" ")).toBe("-e npm:guard --plan --level 3 --api-key k -ne");
  expect(inheritedArgs(argv, false)).not.toContain("k");
});
