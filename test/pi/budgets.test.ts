import { approve, call, report } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  busywork,
  CURRENT,
  chat,
  DONE,
  FINISH,
  fixture,
  goalWhere,
  PIS,
  root,
  SETUPS,
  testPi,
} from "../support/kit.ts";
import { play } from "../support/play.ts";

const FREE = ["--model", "scripted/free"];
/** At the nominal rate, $5 and $5. */
const HUGE = { input: 5_000_000, output: 1_000_000 };
const NO_COMPACTION = { compaction: { enabled: false } };

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode }) => {
  test("a model with no prices, or with no usage, is estimated and stopped", async () => {
    const kit = await testPi({ pi, args: FREE, settings: NO_COMPACTION });
    const unpriced = await play(kit, (request) => ({ ...busywork(request), usage: HUGE }), { mode });
    expect(unpriced.goal).toMatchObject({
      reason: { code: "cost", message: expect.stringMatching(/~\$30 of \$25.*--cost none/) },
      usage: { costUsd: 30, tokens: 18_000_000, estimated: true },
    });
    expect((await kit.client.pi.request({ type: "get_session_stats" })).cost).toBe(0);

    const unreported = (request) => ({ ...busywork(request), usage: null });
    const { goal, requests } = await play(kit, unreported, { mode, limits: { tokens: 1000 } });
    expect([goal.reason.code, goal.usage.estimated, requests.length]).toEqual(["tokens", true, 1]);
    expect(goal.usage.costUsd).toBeGreaterThan(goal.usage.tokens / 1_000_000);
  });
});

describe.each(PIS)("Pi $version", (pi) => {
  test("an evaluator with no prices is estimated, and a stream that fails midway is counted", async () => {
    const evaluator = (request) => ({ ...approve(request), usage: { input: 10_000, output: 2000 } });
    const kit = await testPi({ pi, script: { evaluator } });
    const judged = await play(kit, ["Done."], { criteria: [], evaluator: { model: "scripted/free" } });
    // The control question adds 110 tokens to the verdict's.
    expect(judged.goal).toMatchObject({
      status: "complete",
      usage: { estimated: true, byRole: { main: { tokens: 110 }, evaluator: { tokens: 12_110, costUsd: 0.02015 } } },
    });

    const dying = () => ({ text: "word ".repeat(8000), streamError: "Connection lost" });
    const { goal, requests } = await play(kit, dying, { limits: { tokens: 15_000 } });
    expect([goal.reason.code, requests.length]).toEqual(["tokens", 2]);
  });
});

test("chat during a goal is estimated too", async () => {
  const script = { worker: () => report("waiting"), main: [{ text: "Hello.", usage: { input: 50_000, output: 0 } }] };
  const { client } = await testPi({ args: FREE, script });
  await client.create({ ...DONE, mode: "worker", worker: { model: "scripted/model" } });
  expect((await goalWhere(client, ({ waitingFor }) => waitingFor)).usage.estimated).toBe(false);
  await chat(client, "Hello?");
  expect((await client.get()).goal.usage).toMatchObject({ estimated: true, byRole: { main: { costUsd: 0.05 } } });
});

describe.runIf(CURRENT)("the current Pi", () => {
  const pi = CURRENT;
  const extensions = [fixture("paid-tools")];

  test.each(["solo", "worker"])("what a tool spends is counted once, in %s mode", async (mode) => {
    const kit = await testPi({ pi, extensions });
    const direct = await play(kit, ({ index }) => call("oracle", { index }), { mode, limits: { costUsd: 1 } });
    expect(direct.goal).toMatchObject({ reason: { code: "cost" }, usage: { tokens: 2220, estimated: false } });
    expect((await kit.client.pi.request({ type: "get_session_stats" })).cost).toBeCloseTo(direct.goal.usage.costUsd, 6);

    const nested = await play(kit, [call("council"), ...FINISH], { mode });
    expect([nested.goal.usage.tokens, nested.goal.usage.costUsd.toFixed(2)]).toEqual([2830, "1.30"]);
    const unpriced = await play(kit, [call("unpriced_oracle"), "Done."], { mode });
    expect([unpriced.goal.usage.estimated, unpriced.goal.usage.costUsd.toFixed(2)]).toEqual([true, "1.00"]);
  });

  test("a router costs what the model behind it costs", async () => {
    const kit = await testPi({ pi, extensions, args: ["--model", "router/to-model"], script: { evaluator: approve } });
    const priced = await play(kit, ["Done."], { criteria: [], evaluator: {} });
    expect(priced.goal).toMatchObject({
      status: "complete",
      usage: { costUsd: expect.closeTo(0.00024, 7), estimated: false },
    });
    const free = await play(kit, FINISH, { mode: "worker", worker: { model: "router/to-free" } });
    expect(free.goal).toMatchObject({
      status: "complete",
      usage: { costUsd: expect.closeTo(0.0003, 7), estimated: true },
    });
  });

  test("a worker that pi-subagents runs is estimated too", async () => {
    const kit = await testPi({
      pi,
      args: FREE,
      settings: NO_COMPACTION,
      extensions: [root("node_modules/pi-subagents")],
    });
    const spec = { mode: "worker", worker: { runner: "pi-subagents" } };
    const { goal } = await play(kit, (request) => ({ ...busywork(request), usage: HUGE }), spec);
    expect(goal).toMatchObject({ reason: { code: "cost" }, usage: { costUsd: 30, estimated: true } });
  });
});
