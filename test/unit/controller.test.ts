import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { totalSpent } from "../../src/goal/state.ts";
import { GoalError } from "../../src/protocol/errors.ts";
import { Simulation } from "../support/simulation.ts";
import { checkMessage } from "../support/wire.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const limits = fc.record({
  tokens: fc.constantFrom(null, 300, 2000),
  turns: fc.constantFrom(3, 40),
  attempts: fc.constantFrom(1, 6),
  idleSec: fc.constant(2),
});
const mode = fc.constantFrom(
  { mode: "solo" },
  { mode: "worker" },
  { mode: "pipeline" },
  { mode: "pipeline", pipeline: { planning: "direct", execution: "team", approvePlan: true } },
  { mode: "backlog" },
  { mode: "backlog", backlog: { maxParallel: 3 } },
);
const options = fc.record({
  objective: fc.constantFrom("One", "Two"),
  criteria: fc.constantFrom([], [{ text: "Checked", check: "true" }]),
  worktree: fc.constant(false),
  evaluator: fc.constantFrom(false, { timeoutSec: 5 }),
  limits,
  replace: fc.boolean(),
  start: fc.constantFrom(true, true, false),
});
const spec = fc.tuple(mode, options).map(([one, other]) => ({ ...one, ...other }));
const task = { id: "D", title: "Fourth", dependsOn: ["C"], limits: { turns: 3 } };
const request = fc.oneof(
  fc.constant(["goal/enqueue", { tasks: [task] }]),
  { weight: 3, arbitrary: fc.tuple(fc.constant("goal/create"), spec) },
  { weight: 3, arbitrary: fc.tuple(fc.constant("goal/resume"), fc.record({ limits }, { requiredKeys: [] })) },
  fc.tuple(fc.constant("goal/update"), fc.record({ objective: fc.constantFrom("One", "Three"), limits })),
  fc.tuple(fc.constantFrom("goal/steer", "goal/reopen"), fc.constant({ message: "Go" })),
  fc.constantFrom(["goal/attempts", {}], ["goal/diff", {}], ["goal/rollback", { to: 1 }], ["goal/discard", {}]),
  fc.tuple(
    fc.constantFrom("goal/pause", "goal/pause", "goal/clear", "goal/complete", "goal/skip", "worker/stop"),
    fc.constant({}),
  ),
);
const move = fc.oneof(
  { weight: 5, arbitrary: fc.record({ requests: fc.array(request, { minLength: 1, maxLength: 2 }) }) },
  { weight: 5, arbitrary: fc.record({ ms: fc.constantFrom(1, 50, 400, 3000) }) },
  fc.record({ crash: fc.constantFrom("", '{"n":9,"p":{"go') }),
  fc.record({ diskIsFull: fc.constantFrom(true, false, false) }),
);

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

async function send(simulation, [method, params]) {
  try {
    const result = await simulation.call(method, params);
    checkMessage({ jsonrpc: "2.0", result }, { method, params });
  } catch (error) {
    expect(error).toBeInstanceOf(GoalError);
    expect(error.kind).not.toMatch(/internal|invalid_params|unavailable/);
  }
}

async function play(seed, moves) {
  const simulation = new Simulation(seeded((seed * 7919) % 2147483647));
  const goal = () => simulation.engine.ledger.goal;
  simulation.onRequest = () => {
    if (goal()?.reason !== null) simulation.faults.push("A request started for a goal that is not active.");
    else if (totalSpent(goal()).tokens >= (goal().spec.limits.tokens ?? Infinity))
      simulation.faults.push("A request started over budget.");
  };
  for (const { requests, ms = 0, crash, diskIsFull } of moves) {
    simulation.diskIsFull = diskIsFull ?? simulation.diskIsFull;
    await Promise.all((requests ?? []).map((one) => send(simulation, one)));
    if (crash !== undefined) {
      const before = goal();
      simulation.diskIsFull = false;
      simulation.boot(crash);
      const reopened = (await simulation.call("goal/get", {})).goal;
      // Whatever was answered is there, and nothing runs.
      expect([reopened?.id, reopened?.revision]).toEqual([before?.id, before?.revision]);
      expect(reopened?.status).not.toBe("active");
    }
    await vi.advanceTimersByTimeAsync(ms);
    const isActive = goal()?.reason === null;
    expect(simulation.busy.size > 0 || Date.parse(goal()?.waitingFor?.until) > 0).toBe(isActive);
  }

  // Left alone, every goal stops.
  simulation.diskIsFull = false;
  for (let seconds = 0; goal()?.reason === null; seconds++) {
    expect(seconds).toBeLessThan(300);
    await vi.advanceTimersByTimeAsync(1000);
  }
  await vi.advanceTimersByTimeAsync(3000);
  const { events, seq } = await simulation.call("goal/events", { after: 0, limit: 100_000 });
  expect(events.map(({ params }) => params.seq)).toEqual(Array.from({ length: seq }, (_, index) => index + 1));
  const numbered = simulation.heard.filter((event, index, all) => event.params.seq !== all[index - 1]?.params.seq);
  expect(numbered).toEqual(events);
  for (const event of events) checkMessage({ jsonrpc: "2.0", ...event });
  const ids = (name) => events.flatMap(({ method, params }) => (method === name ? [params.worker.id] : [])).sort();
  expect(ids("subagent:complete")).toEqual(ids("subagent:started"));
  expect(simulation.faults).toEqual([]);
  await simulation.engine.close();
  const verified = events.map(({ params }) => params.goal).filter((one) => one?.reason?.code === "verified");
  for (const { verdict } of verified) expect([verdict.met, verdict.stage]).toEqual([true, undefined]);
  return { requests: simulation.requests, verifiedModes: verified.map(({ mode }) => mode) };
}

test("random commands, faults and crashes: an active goal always has work or a wait, and no other makes a request", async () => {
  let requests = 0;
  const verifiedIn = { solo: 0, worker: 0, pipeline: 0, backlog: 0 };
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 2 ** 30 }),
    fc.array(move, { minLength: 10, maxLength: 40, size: "max" }),
    async (seed, moves) => {
      vi.clearAllTimers();
      const played = await play(seed, moves);
      requests += played.requests;
      for (const mode of played.verifiedModes) verifiedIn[mode]++;
    },
  );
  await fc.assert(property, { seed: 20270102, numRuns: 1200 });
  expect(requests).toBeGreaterThan(2000);
  for (const [mode, count] of Object.entries(verifiedIn)) expect(count, mode).toBeGreaterThan(2);
});

test("a bug in a verification blocks the goal as internal_error, and names the log that has its stack", async () => {
  const simulation = new Simulation(() => 0);
  const { ports } = simulation.engine;
  const logged = [];
  ports.runChecks = () => undefined.length;
  ports.logBug = (error) => logged.push(error) && "/the/log";
  await simulation.call("goal/create", { objective: "One", criteria: [{ text: "Checked", check: "true" }] });
  await vi.advanceTimersByTimeAsync(1000);
  const { goal } = await simulation.call("goal/get", {});
  expect(goal).toMatchObject({ status: "blocked", reason: { code: "internal_error" } });
  expect([goal.reason.message.endsWith("/the/log"), logged]).toEqual([true, [expect.any(TypeError)]]);
});

test("a check that is added while a verified backlog's trees are removed still runs", async () => {
  const simulation = new Simulation(() => 0);
  const { ports, ledger } = simulation.engine;
  const ran = [];
  ports.runChecks = async (_, criteria) =>
    criteria.map(({ id, check }) => ran.push(check) && { id, by: "check", state: "met", evidence: "" });
  const remove = async () => {
    if (ledger.goal.revision === 1 && ledger.goal.verdict?.met)
      await simulation.call("goal/update", { criteria: [{ text: "Late", check: "late" }] });
  };
  ports.worktrees = { ...ports.worktrees, scratch: async () => ({ path: "/copy", switchTo() {}, remove }) };
  ports.runners.pi.run = async () => ({ kind: "ended" });
  await simulation.call("goal/create", {
    objective: "One",
    mode: "backlog",
    evaluator: false,
    criteria: [{ text: "Early", check: "early" }],
  });
  await vi.advanceTimersByTimeAsync(1000);
  expect([ledger.goal.reason.code, ledger.goal.revision, ran.at(-1)]).toEqual(["verified", 2, "late"]);
});
