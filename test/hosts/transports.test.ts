// One behaviour suite over Pi's channel, `goalctl serve` and the socket.
import { approve, bash, hang, report } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { GIF, imagesIn, PNG } from "../support/images.ts";
import { DONE, eventually, FINISH, fixture, goalWhere, latch, PIS, record, refusal } from "../support/kit.ts";
import { connectBy, TRANSPORTS } from "../support/transports.ts";
import { checkMessage } from "../support/wire.ts";

describe.each(PIS.flatMap((pi) => TRANSPORTS.map((name) => ({ pi, name }))))(
  "$name, Pi $pi.version",
  ({ pi, name }) => {
    test("a goal's life, its events and its refusals", async () => {
      const { client } = await connectBy(name, { pi, script: { worker: [report("waiting"), ...FINISH], main: hang } });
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

    test("a worker's activity, dialogs and images", async () => {
      const [speaking, dialogs] = [latch(), []];
      const onDialog = (dialog, { signal }) => new Promise((answer) => dialogs.push({ dialog, signal, answer }));
      const { client, space } = await connectBy(name, {
        pi,
        activity: true,
        onDialog,
        args: ["-e", fixture("ask-first")],
        script: {
          worker: [{ ...bash("echo hello"), text: "Looking.", until: speaking }, FINISH[0], ...FINISH],
          evaluator: approve,
        },
      });
      const seen = record(client);
      const activity = () => seen.of("goal/activity");
      const { goal } = await client.create({ ...DONE, mode: "worker", evaluator: {}, images: [PNG] });
      // The reply has not ended yet.
      await eventually(() => expect(activity().at(-1)).toMatchObject({ kind: "text", text: "Looking." }));
      await client.steer({ message: "Like this.", images: [GIF] });
      speaking.open();

      await goalWhere(client, ({ waitingFor }) => waitingFor?.kind === "dialog");
      const [{ id: workerId }] = (await client.workers()).workers;
      await eventually(() => expect(dialogs).toMatchObject([{ dialog: { message: "done", workerId } }]));
      await client.pause();
      await eventually(() => expect(dialogs[0].signal.aborted).toBe(true));
      await client.resume();
      await eventually(() => dialogs[1].answer({ confirmed: true }));
      expect((await client.wait()).goal.reason.code).toBe("verified");
      expect(dialogs[1].dialog.id).not.toBe(dialogs[0].dialog.id);

      const both = ["image/png", "image/gif"];
      expect(space.model.requests.map(imagesIn)).toEqual([["image/png"], both, both, both, both]);
      const items = activity();
      const check = { role: "check", criterionId: "c1", command: "test -f done" };
      expect(items).toMatchObject([
        { ...check, kind: "check_start", attempt: 0, goalId: goal.id },
        { ...check, kind: "check_end", state: "unmet", id: items[0].id },
        { kind: "text", role: "worker", workerId, attempt: 1 },
        { kind: "steer", role: "user", text: "Like this." },
        { kind: "tool_start", name: "bash", args: { command: "echo hello" } },
        { kind: "tool_end", ok: true, result: "hello\n", id: items[4].id },
        { kind: "tool_start", name: "write" },
        { kind: "tool_end", ok: false, id: items[6].id },
        { kind: "tool_start", name: "write", attempt: 2 },
        { kind: "tool_end", ok: true },
        { kind: "text", text: "Finished." },
        { ...check, kind: "check_start" },
        { ...check, kind: "check_end", state: "met" },
        { kind: "tool_start", role: "evaluator", workerId: null, name: "submit_verdict" },
        { kind: "tool_end", role: "evaluator", ok: true },
      ]);
      expect(await client.log()).toEqual({ items, more: false });
      expect(await client.log({ after: 2, limit: 3 })).toEqual({ items: items.slice(2, 5), more: true });
      expect((await client.log({ limit: 2 })).items).toEqual(items.slice(-2));

      await client.request("initialize", { activity: false });
      await client.create({ ...DONE, start: false });
      await client.steer({ message: "Unheard." });
      expect([(await client.log()).items, activity()]).toMatchObject([[{ index: 1, text: "Unheard." }], items]);
    });

    test("JSON-RPC's own rules: batches, notifications and malformed messages", async () => {
      const { client, send, listen } = await connectBy(name, { pi, script: { main: hang } });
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
      await exchange(call("r", "goal/resume"));
      const waiting = exchange(call("w", "goal/wait"));
      send(JSON.stringify(call(undefined, "$/cancelRequest", { id: "w" })));
      expect(await waiting).toMatchObject({ id: "w", error: { code: -32800 } });
      await client.update({ objective: "x".repeat(100_000) });
      const many = await exchange(Array.from({ length: 100 }, (_, id) => call(id, "goal/get")));
      expect([many.length, JSON.stringify(many).length < 4 * 1024 * 1024]).toEqual([100, true]);
      expect(await exchange([call(undefined, "goal/get"), call(0, "goal/get")])).toMatchObject([{ id: 0 }]);
    });
  },
);
