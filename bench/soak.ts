// npm run soak [-- part…]: stresses real Pi on every line that is installed. Throws at the first broken promise.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import type { GoalClient, Notification, NumberedEvent } from "../clients/typescript/index.ts";
import { Condition } from "../src/async/condition.ts";
import { CHANNEL } from "../src/protocol/types.ts";
import {
  bash,
  type InstalledPi,
  installedPis,
  type Responder,
  report,
  startTestPi,
  write,
} from "../src/testing/index.ts";
import { ENDLESS, forAttempts, ms, row, table, timed } from "./measure.ts";
import { killsInAccepts, killsInRollbacks } from "./soak-files.ts";
import { killsInLandings } from "./soak-tasks.ts";

const TIME_LIMIT_MS = 45 * 60_000;
const SEED = 20270102;

async function allEvents(client: GoalClient): Promise<NumberedEvent[]> {
  const events: NumberedEvent[] = [];
  for (let more = true; more; ) {
    const page = await client.request("goal/events", { after: events.length });
    events.push(...page.events);
    more = page.more;
  }
  assert.deepEqual(
    events.map(({ params }) => params.seq),
    events.map((_, index) => index + 1),
  );
  return events;
}

/** Every process that this Pi started has its HOME. Linux only. */
function processesOf(home: string): string[] {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "latin1").includes(`HOME=${home}\0`);
    } catch {
      return false;
    }
  });
}

async function kills(pi: InstalledPi, mode: "solo" | "worker"): Promise<string> {
  const job = mode === "worker" ? "; sleep 600 >/dev/null 2>&1 & sleep 0.05; kill $!" : "";
  const work: Responder = ({ index, body }) =>
    body.messages.at(-1)?.role === "tool" ? "Still failing." : bash(`echo ${index}${job}`);
  await using kit = await startTestPi({ pi, git: true, script: { main: work, worker: work } });
  kit.model.isRecording = false;
  const heard: Notification[] = [];
  let answered = (await kit.client.create({ ...ENDLESS, mode, start: false })).goal.revision;
  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: mode === "solo" ? 200 : 1200 })), {
    seed: SEED,
    numRuns: 100,
  });
  for (const [round, delay] of delays.entries()) {
    const { client } = kit;
    client.onNotification((event) => event.method === "goal/progress" || heard.push(event));
    const updating = (async () => {
      await client.resume();
      for (;;) {
        answered = (await client.update({ objective: `Revision after ${answered}` })).goal.revision;
        await sleep(40);
      }
    })().catch(() => {});
    // On a slow machine every kill would otherwise come before the first worker.
    if (mode === "worker" && round % 2) await new Promise((resolve) => client.on("subagent:started", resolve));
    await sleep(delay);
    await kit.kill();
    await updating;
    assert.ok(
      await new Condition(50).until(() => processesOf(kit.home).length === 0, 15_000),
      `Left running: ${processesOf(kit.home)}`,
    );
    const { goal } = await (await kit.restart()).get();
    assert.ok(goal && goal.revision >= answered && goal.status === "paused", JSON.stringify(goal));
    answered = goal.revision;
  }
  await kit.client.resume();
  await kit.client.update({ criteria: [{ text: "Ends", check: "true" }], evaluator: false });
  assert.equal((await kit.client.wait()).goal?.status, "complete");
  const events = await allEvents(kit.client);
  for (const event of heard) assert.deepEqual(events["seq" in event.params ? event.params.seq - 1 : -1], event);
  const workers = (name: string): string[] =>
    events.flatMap(({ method, params }) => (method === name && "worker" in params ? [params.worker.id] : [])).sort();
  assert.deepEqual(workers("subagent:complete"), workers("subagent:started"));
  return `${delays.length} kills, ${events.length} events, ${workers("subagent:started").length} workers; nothing lost or left`;
}

/** A message, with the error codes that it may get. With none, any of the contract's answers will do. */
function randomMessages(count: number): [text: string, codes: number[]][] {
  const harmless = fc.constantFrom(
    "initialize",
    "goal/get",
    "goal/events",
    "goal/resume",
    "goal/steer",
    "goal/create",
    "goal/skip",
    "goal/artifacts",
    "worker/status",
  );
  const key = fc.constantFrom(
    "goalId",
    "after",
    "limit",
    "message",
    "objective",
    "criteria",
    "client",
    "workerId",
    "__proto__",
    "x",
  );
  const call = (method: string, params: unknown): string => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const isJson = (text: string): boolean => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  const kinds: fc.Arbitrary<[string, number[]]>[] = [
    fc
      .string({ unit: "binary" })
      .filter((text) => !isJson(text))
      .map((text) => [text, [-32700]]),
    fc.tuple(harmless, fc.nat(30)).map(([method, length]) => [call(method, {}).slice(0, length), [-32700]]),
    fc.json({ maxDepth: 2 }).map((text) => [text, [-32600]]),
    fc.string().map((method) => [call(`x${method}`, {}), [-32601]]),
    fc
      .tuple(fc.constantFrom("goal/pause", "goal/clear", "goal/update"), fc.jsonValue())
      .map(([method, x]) => [call(method, { x }), [-32602]]),
    fc
      .constantFrom("goal/pause", "goal/clear", "goal/complete", "goal/wait")
      .map((method) => [call(method, { goalId: "other" }), [-32004]]),
    fc
      .tuple(harmless, fc.dictionary(key, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }))
      .map(([method, params]) => [call(method, params), []]),
  ];
  return fc.sample(fc.oneof(...kinds), { seed: SEED, numRuns: count });
}

async function requests(pi: InstalledPi): Promise<string> {
  await using kit = await startTestPi({
    pi,
    git: true,
    script: { worker: ({ index }) => (index % 2 ? "Still failing." : bash("sleep 0.1")) },
  });
  const { client } = kit;
  kit.model.isRecording = false;
  await client.create({ ...ENDLESS, mode: "worker" });
  const exchange = async (text: string, codes: number[]): Promise<void> => {
    let stop = (): void => {};
    const answer = new Promise<string>((resolve) => {
      stop = client.pi.onStatus(CHANNEL, (line) => /^\[?\{"jsonrpc":"2.0","id"/.test(line) && resolve(line));
    });
    await client.pi.request({ type: "prompt", message: `/${CHANNEL} ${text}` });
    for (const { error } of [JSON.parse(await answer.finally(stop))].flat()) {
      assert.ok(
        codes.length > 0 ? codes.includes(error?.code) : error?.code !== -32603,
        `${text.slice(0, 200)}: ${JSON.stringify(error)}`,
      );
    }
  };
  for (const [text, codes] of randomMessages(10_000)) await exchange(text, codes);
  const update = (params: string): string => `{"jsonrpc":"2.0","id":1,"method":"goal/update","params":${params}}`;
  const oversized = await timed(() => exchange(update(`{"objective":"${"x".repeat(8_000_000)}"}`), [-32600]));
  const nested = await timed(() => exchange(update(`{"limits":${"[".repeat(1e6)}${"]".repeat(1e6)}}`), [-32602]));
  const { goal } = await client.get();
  assert.equal(goal?.status, "active");
  return `10,000 proper answers over ${goal.usage.attempts} attempts; 8 MB refused in ${ms(oversized)}, a million levels in ${ms(nested)}`;
}

async function longGoal(pi: InstalledPi): Promise<string> {
  let compactions = 0;
  const main: Responder = ({ bytes }) => ({ text: "Still failing.", usage: { input: Math.ceil(bytes / 4) } });
  const settings = { compaction: { reserveTokens: 2000, keepRecentTokens: 500 } };
  await using kit = await startTestPi({
    pi,
    git: true,
    settings,
    contextWindow: 10_000,
    script: { main, compaction: () => `Summary ${++compactions}` },
  });
  kit.model.isRecording = false;
  const time = await timed(() => kit.client.run(forAttempts(2000)));
  const { goal } = await (await kit.restart()).get();
  assert.deepEqual([goal?.reason?.code, goal?.usage.attempts, goal?.usage.turns], ["attempt_limit", 2000, 2000]);
  return `2,000 attempts, ${compactions} summaries and ${(await allEvents(kit.client)).length} events in ${Math.round(time / 1000)} s`;
}

async function crowd(pi: InstalledPi): Promise<string> {
  const work: Responder = ({ text, fresh }) =>
    fresh.includes("wrote") ? report("complete") : write(/file-\d+/.exec(text)?.[0] ?? "", "");
  await using kit = await startTestPi({ pi, git: true, script: { main: work, worker: work } });
  const clients = [kit.client, ...(await Promise.all(Array.from({ length: 19 }, () => kit.startAnother())))];
  const run = async (client: GoalClient, index: number): Promise<void> => {
    const objective = `Write file-${index}`;
    const criteria = [{ text: "It exists", check: `test -f file-${index}` }];
    const goal = await client.run({ objective, criteria, evaluator: false, mode: index % 2 ? "worker" : "solo" });
    assert.deepEqual(
      [goal.objective, goal.status, (await client.workers()).workers.length],
      [objective, "complete", index % 2],
    );
  };
  return `20 goals complete, none seeing another's, in ${Math.round((await timed(() => Promise.all(clients.map(run)))) / 1000)} s`;
}

const PARTS: Record<string, (pi: InstalledPi) => Promise<string>> = {
  "kills-solo": (pi) => kills(pi, "solo"),
  "kills-worker": (pi) => kills(pi, "worker"),
  "kills-rollback": killsInRollbacks,
  "kills-accept": killsInAccepts,
  "kills-landing": killsInLandings,
  requests,
  "long-goal": longGoal,
  crowd,
};

setTimeout(() => assert.fail("The soak ran out of time."), TIME_LIMIT_MS).unref();
table("Part", "Pi", "Result");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const part = PARTS[name] ?? assert.fail(`The parts are: ${Object.keys(PARTS).join(", ")}`);
  for (const pi of installedPis()) row(name, pi.version, await part(pi));
}
