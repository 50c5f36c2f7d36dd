// One behaviour suite over Pi's channel, `goalctl serve` and the socket.
import { once } from "node:events";
import { connect as connectSocket } from "node:net";
import { attach, connect, list } from "pi-goalctl/client";
import { hang, report } from "pi-goalctl/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { readLines } from "../../src/text/lines.ts";
import {
  DONE,
  FINISH,
  goalWhere,
  launch,
  PIS,
  record,
  refusal,
  say,
  testPi,
  withGoalctl,
  workspace,
} from "../support/kit.ts";
import { checkMessage } from "../support/wire.ts";

/** Each gives a client, and a way to send and hear raw text. */
const TRANSPORTS = {
  async channel(options) {
    const { client } = await testPi(options);
    return {
      client,
      send: (text) => say(client, `/goal-rpc ${text}`),
      listen: (hear) => client.pi.onStatus("goal-rpc", hear),
    };
  },
  async serve(options) {
    const space = await workspace(options);
    const { stdin, stdout } = launch(space, [...withGoalctl(space), "serve"]).child;
    return {
      client: await connect({ input: stdin, output: stdout }),
      send: (text) => stdin.write(`${text}\n`),
      listen: (hear) => readLines(stdout, hear),
    };
  },
  async socket(options) {
    const { cwd, env } = await testPi({ ...options, args: ["--goal-socket"] });
    const socket = connectSocket((await list({ env }))[0].socket);
    await once(socket, "connect");
    const client = await attach({ cwd, env });
    onTestFinished(() => socket.destroy() && client.close());
    return { client, send: (text) => socket.write(`${text}\n`), listen: (hear) => readLines(socket, hear) };
  },
};

describe.each(PIS.flatMap((pi) => Object.keys(TRANSPORTS).map((name) => ({ pi, name }))))(
  "$name, Pi $pi.version",
  ({ pi, name }) => {
    test("a goal's life, its events and its refusals", async () => {
      const { client } = await TRANSPORTS[name]({ pi, script: { worker: [report("waiting"), ...FINISH], main: hang } });
      const seen = record(client);
      const kind = async (promise) => (await refusal(promise)).kind;
      expect(client.info).toMatchObject({
        protocolVersion: 1,
        server: { name: "pi-goalctl" },
        pi: { version: pi.version },
      });
      expect((await client.request("rpc.discover", {})).methods.map(({ name }) => name)).toContain("goal/create");
      expect([await kind(client.pause()), await kind(client.wait()), (await client.clear()).cleared]).toEqual([
        "no_goal",
        "no_goal",
        false,
      ]);

      const spec = { ...DONE, id: "first", start: false };
      const first = await client.create(spec);
      expect(first.goal).toMatchObject({
        status: "paused",
        reason: { code: "requested" },
        revision: 1,
        worker: { model: "scripted/model", runner: "pi" },
      });
      expect([
        await client.create(spec),
        await client.pause(),
        await client.update({ objective: DONE.objective }),
      ]).toEqual([first, first, first]);
      expect([
        await kind(client.create(DONE)),
        await kind(client.update({ objective: "x", ifRevision: 2 })),
        await kind(client.skip()),
      ]).toEqual(["goal_exists", "stale", "invalid_state"]);

      // 33
      const longest = "🎯".repeat(100_000);
      expect((await client.update({ objective: longest, limits: { turns: 9 } })).goal).toMatchObject({
        objective: longest,
        revision: 2,
        limits: { turns: 9, attempts: 50 },
      });
      const tooLong = await refusal(client.create({ objective: `${longest}!`, replace: true }));
      expect([tooLong.code, tooLong.data]).toEqual([
        -32602,
        { issues: [{ path: "/objective", message: "is over the limit of 100,000 characters" }] },
      ]);
      expect((await client.get()).goal.id).toBe("first");

      // 34
      await client.create({ ...DONE, mode: "worker", replace: true });
      expect(await kind(client.pause({ goalId: "first" }))).toBe("stale");
      await goalWhere(client, ({ activity }) => activity === "waiting");
      const waiting = client.wait();
      expect([(await client.wait({ timeoutMs: 0 })).timedOut, (await client.resume()).goal.status]).toEqual([
        true,
        "active",
      ]);
      await client.steer({ message: "Now." });
      expect(await waiting).toMatchObject({ timedOut: false, goal: { status: "complete" } });
      expect([await kind(client.resume()), await kind(client.update({ objective: "x" }))]).toEqual([
        "invalid_state",
        "invalid_state",
      ]);

      const dropped = [client.create(DONE), client.wait(), client.create({ ...DONE, start: false, replace: true })];
      expect((await Promise.all(dropped))[1]).toMatchObject({ goal: null, timedOut: false });
      expect((await client.complete()).goal.reason.code).toBe("manual");
      const { seq } = await client.clear();
      const numbered = seen.filter(({ method }) => method !== "goal/progress");
      expect(await client.request("goal/events", { after: 1, limit: 2 })).toEqual({
        events: numbered.slice(1, 3),
        more: true,
        seq,
      });
      expect(await client.request("goal/events", { after: 3 })).toEqual({
        events: numbered.slice(3),
        more: false,
        seq,
      });
      expect(numbered.at(-1).params).toEqual({ seq, goal: null });
    });

    test("JSON-RPC's own rules: batches, notifications and malformed messages", async () => {
      const { client, send, listen } = await TRANSPORTS[name]({ pi });
      const exchange = (message) =>
        new Promise((resolve) => {
          const stop = listen((text) => {
            const answer = JSON.parse(text);
            if (answer.method) return;
            stop();
            for (const one of [answer].flat()) checkMessage(one);
            resolve(answer);
          });
          send(typeof message === "string" ? message : JSON.stringify(message));
        });
      const call = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
      const cases = [
        ["{nope", null, -32700],
        ["null", null, -32600],
        ["[]", null, -32600],
        [{ id: 1, method: "goal/get" }, 1, -32600],
        [call({}, "goal/get"), null, -32600],
        [call(2, "constructor"), 2, -32601],
        [call(3, "goal/get", [1]), 3, -32602],
        [call(4, "goal/create", { objective: "x".repeat(5_000_000) }), 4, -32600],
        [
          `{"jsonrpc":"2.0","id":5,"method":"goal/create","params":{"objective":"x","limits":${"[".repeat(500_000)}${"]".repeat(500_000)}}}`,
          5,
          -32602,
        ],
      ];
      for (const [message, id, code] of cases) expect(await exchange(message)).toMatchObject({ id, error: { code } });

      const issues = [
        [{ objective: " \n" }, "/objective"],
        [{ "a/b": 1 }, "/a~1b"],
        [{ criteria: ["a", 5] }, "/criteria/1"],
        [{ criteria: [{ text: "a", check: "a\0" }] }, "/criteria/0/check"],
        [{ criteria: [{ id: "objective", text: "a" }] }, "/criteria/0/id"],
        [{ criteria: Array(201).fill("a") }, "/criteria"],
        [{ limits: { deadline: "2027-02-31T00:00:00Z" } }, "/limits/deadline"],
        [{ evaluator: true }, "/evaluator"],
        [{ worktree: true }, "/worktree"],
        [{ pipeline: {} }, "/pipeline"],
      ];
      for (const [params, path] of issues)
        expect((await refusal(client.create({ objective: "x", ...params }))).data.issues[0].path).toBe(path);
      expect(await client.get()).toEqual({ goal: null, seq: 0 });

      const batch = [
        call(undefined, "goal/create", { ...DONE, start: false }),
        null,
        call("u", "goal/update", { objective: "Second" }),
        call("g", "goal/get"),
      ];
      expect(await exchange(batch)).toMatchObject([
        { error: { code: -32600 } },
        { id: "u" },
        { id: "g", result: { goal: { objective: "Second" } } },
      ]);
      await client.update({ objective: "x".repeat(100_000) });
      const many = await exchange(Array.from({ length: 100 }, (_, id) => call(id, "goal/get")));
      expect([many.length, JSON.stringify(many).length < 4 * 1024 * 1024]).toEqual([100, true]);
      expect(await exchange([call(undefined, "goal/get"), call(0, "goal/get")])).toMatchObject([{ id: 0 }]);
    });
  },
);
