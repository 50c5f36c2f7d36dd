import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { approve, bash, call, hang, report, together, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  busywork,
  CURRENT,
  chat,
  DONE,
  eventually,
  FINISH,
  fixture,
  goalWhere,
  has,
  isAlive,
  latch,
  PIS,
  pidIn,
  record,
  refusal,
  root,
  say,
  testPi,
} from "../support/kit.ts";

const SPEC = { ...DONE, mode: "worker" };
const JOBS =
  "sleep 600 >/dev/null 2>&1 & echo $! > job; (setsid sh -c 'echo $$ > daemon; exec sleep 600' >/dev/null 2>&1 &)";
const alive = (kit, ...names) => Promise.all(names.map(async (name) => isAlive(await pidIn(kit, name))));
const ended = (seen) => seen.of("subagent:complete").map(({ worker }) => worker.state);

describe.each(PIS)("Pi $version", (pi) => {
  test("workers run in fresh contexts in one child while the main agent chats, and each is reported once", async () => {
    const [gate, talking] = [latch(), latch()];
    const script = {
      worker: [{ text: "I tried the left way.", until: gate }, ...FINISH],
      main: [{ text: "Hello.", until: talking }, "It is done."],
    };
    const kit = await testPi({ pi, script });
    const { client, model } = kit;
    const seen = record(client);
    await client.create(SPEC);
    await model.request("worker");
    const chatting = chat(client, "Hello");
    await model.request("main");
    expect((await client.workers()).workers).toMatchObject([
      { state: "running", role: "worker", runner: "pi", attempt: 1, model: "scripted/model" },
    ]);
    gate.open();
    await client.wait();
    talking.open();
    await chatting;
    const { workers } = await client.workers();
    expect(seen.of("subagent:complete").map(({ worker }) => worker)).toEqual(workers);
    expect(workers).toMatchObject([
      { output: "I tried the left way.", usage: { turns: 1, tokens: 110 } },
      { pid: workers[0].pid, attempt: 2 },
    ]);
    const second = model.of("worker")[1];
    expect(second.body.messages).toHaveLength(2);
    expect(second.text).toMatch(/Make the file[\s\S]*c1 is unmet[\s\S]*I tried the left way/);
    expect(readFileSync(workers[1].sessionFile, "utf8")).toContain("Finished.");
    expect(readdirSync(dirname(client.info.session.file)).filter((name) => name.endsWith(".jsonl"))).toHaveLength(1);
    await eventually(async () =>
      expect(JSON.stringify(await client.pi.request({ type: "get_messages" }))).toContain("it is complete"),
    );
    if (pi.version === CURRENT?.version)
      expect((await client.pi.request({ type: "get_session_stats" })).tokens.total).toBe(440);
    await eventually(() => expect(isAlive(workers[0].pid)).toBe(false));
    expect((await refusal(client.workers({ workerId: "nobody" }))).kind).toBe("not_found");
  });

  test("a worker has no more tools than its parent, and starts no goal or subagent", async () => {
    const worker = [
      together(call("create_goal", { objective: "Mine" }), call("subagent", {}), write("sneaked", "")),
      bash("cat /proc/$PPID/cmdline; touch done"),
      "/goal Mine",
    ];
    const kit = await testPi({
      pi,
      script: { worker },
      args: ["--tools", "read,bash", "--model", "scripted/model", "--api-key", "sk-secret"],
    });
    const goal = await kit.client.run(SPEC);
    expect([goal.status, goal.objective, has(kit, "sneaked")]).toEqual(["complete", DONE.objective, false]);
    expect(kit.model.requests[0].tools.toSorted()).toEqual(["bash", "read", "update_goal"]);
    expect(kit.model.requests[0].headers.authorization).toBe("Bearer sk-secret");
    expect(kit.model.requests[2].text).not.toContain("sk-secret");
  });

  test("a child that is stuck between sessions still dies with its parent", async () => {
    const kit = await testPi({ pi, script: { worker: ["Done."] }, extensions: [fixture("stuck-shutdown")] });
    await kit.client.create(SPEC);
    const child = await pidIn(kit, "stuck");
    await kit.kill();
    await eventually(() => expect(isAlive(child)).toBe(false));
  });

  test("what a worker's Pi asks as it starts reaches the host, though it started during the baseline", async () => {
    const [extensions, onDialog] = [[fixture("ask-as-worker-starts")], () => ({ confirmed: true })];
    const kit = await testPi({ pi, script: { worker: FINISH }, extensions, onDialog });
    const criteria = [{ text: "Done", check: "until test -f asked; do sleep 0.05; done; test -f done" }];
    await kit.client.run({ ...SPEC, criteria });
    expect([has(kit, "yes"), has(kit, "no")]).toEqual([true, false]);
  });

  test("a dialog that nobody answers is declined", async () => {
    const kit = await testPi({ pi, script: { worker: FINISH }, extensions: [fixture("ask-first")] });
    await kit.client.run({ ...SPEC, limits: { attempts: 1 } });
    expect([has(kit, "done"), kit.model.requests[1].fresh]).toEqual([false, "Declined."]);
  });

  test("a killed worker is reported once and replaced; three in a row block the goal", async () => {
    const kit = await testPi({ pi, script: { worker: [bash("kill -9 $PPID"), ...FINISH] } });
    const seen = record(kit.client);
    expect((await kit.client.run(SPEC)).status).toBe("complete");
    expect(ended(seen)).toEqual(["failed", "completed"]);
    kit.write(
      "../home/.pi/agent/extensions/dies.ts",
      'export default () => { console.error("No luck"); process.exit(7); }',
    );
    expect((await kit.client.run(SPEC)).reason).toEqual({
      code: "worker_error",
      message: expect.stringContaining("code 7. No luck"),
    });
    expect(ended(seen).slice(2)).toEqual(["failed", "failed", "failed"]);
  });

  test.each([
    ["worker/stop", (kit) => kit.client.stopWorkers(), "worker_stopped", "stopped"],
    ["a shutdown", (kit) => kit.restart(), "interrupted", "stopped"],
    [
      "the parent's death",
      (kit) =>
        kit
          .kill()
          .then(() =>
            eventually(async () => expect(await alive(kit, "job", "daemon", "tool")).toEqual([false, false, false])),
          )
          .then(kit.restart),
      "interrupted",
      "failed",
    ],
  ])("%s ends all that the goal's workers started", async (_, stop, code, state) => {
    const kit = await testPi({
      pi,
      script: {
        worker: [
          bash("sleep 600 >/dev/null 2>&1 & echo $! > server"),
          "It serves.",
          bash(JOBS),
          bash("echo $$ > tool; sleep 600"),
        ],
      },
    });
    const seen = record(kit.client);
    await kit.client.create(SPEC);
    const server = await pidIn(kit, "server");
    expect(await alive(kit, "job", "daemon", "tool")).toEqual([true, true, true]);
    await eventually(() =>
      expect(seen.of("goal/progress").at(-1)).toMatchObject({
        currentTool: "bash",
        workerId: seen.of("subagent:started")[1].worker.id,
      }),
    );
    await stop(kit);
    await eventually(async () => expect(await alive(kit, "job", "daemon", "tool")).toEqual([false, false, false]));
    await eventually(() => expect(isAlive(server)).toBe(false));
    expect((await kit.client.get()).goal.reason.code).toBe(code);
    const { events } = await kit.client.request("goal/events", { after: 0 });
    expect(
      events.filter(({ method }) => method === "subagent:complete").map(({ params }) => params.worker.state),
    ).toEqual(["completed", state]);
  });
});

describe.skipIf(!CURRENT)("pi-subagents", () => {
  const withSubagents = (script) => testPi({ pi: CURRENT, script, extensions: [root("node_modules/pi-subagents")] });
  const launch = (more) =>
    call("subagent", { agent: "delegate", task: "Make the file", model: "scripted/subagent", async: true, ...more });
  const DELEGATED = { ...SPEC, worker: { runner: "pi-subagents" } };

  test("runs the goal's workers and its evaluator, with steering and no turn of the main agent", async () => {
    const gate = latch();
    const kit = await withSubagents({
      worker: ["Not yet.", { ...write("done", ""), until: gate }, report("complete", { note: "Made." })],
      evaluator: approve,
      main: [launch(), "I cannot."],
    });
    expect(kit.client.info.capabilities.runners).toEqual(["pi", "pi-subagents"]);
    await kit.client.create({ ...DELEGATED, evaluator: {} });
    await kit.model.request("worker", 2);
    await chat(kit.client, "Launch a helper.");
    expect(kit.model.of("main")[1].fresh).toContain("Launch no other");
    await kit.client.steer({ message: "Use tabs." });
    gate.open();
    expect((await kit.client.wait()).goal).toMatchObject({
      reason: { code: "verified" },
      usage: { byRole: { worker: { tokens: 330 }, evaluator: { tokens: 110 } } },
    });
    expect(kit.model.of("worker")[2].fresh).toContain("Use tabs.");
    expect((await kit.client.workers()).workers).toMatchObject([
      { runner: "pi-subagents", state: "completed" },
      { state: "completed", output: "Made." },
    ]);
    expect((await kit.client.pi.request({ type: "get_session_stats" })).tokens.total).toBe(660);
    expect(kit.model.of("main")).toHaveLength(2);
  });

  test("its workers obey limits, and a pause ends their processes", async () => {
    const kit = await withSubagents({
      worker: ({ index }) => (index < 4 ? call("missing", { index }) : bash(`${JOBS}; sleep 600`)),
    });
    expect(await kit.client.run({ ...DELEGATED, limits: { turns: 4 } })).toMatchObject({
      reason: { code: "turn_limit" },
      usage: { turns: 4 },
    });
    expect(kit.model.requests).toHaveLength(4);
    await kit.client.resume();
    await alive(kit, "job", "daemon");
    await kit.client.pause();
    await eventually(async () => expect(await alive(kit, "job", "daemon")).toEqual([false, false]));
  });

  test("a run that the model starts holds the verification, and its end brings exactly one turn", async () => {
    const gate = latch();
    const kit = await withSubagents({
      main: [launch(), "It is on its way.", "The helper made it."],
      subagent: [{ ...write("done", ""), until: gate }, "Made it."],
    });
    const seen = record(kit.client);
    await kit.client.create(DONE);
    await kit.model.request("subagent");
    expect(await goalWhere(kit.client, ({ waitingFor }) => waitingFor)).toMatchObject({
      waitingFor: { kind: "subagent" },
      verdict: null,
    });
    expect((await (await kit.startAnother()).workers()).workers).toEqual([]);
    gate.open();
    expect((await kit.client.wait()).goal).toMatchObject({
      status: "complete",
      usage: { attempts: 2, byRole: { worker: { tokens: 220 } } },
    });
    expect(ended(seen)).toEqual(["completed"]);
    expect(kit.model.of("main")).toHaveLength(3);
  });

  test.each([true, false])(
    "a run that the model starts (async: %s) is stopped once the budget is spent",
    async (async) => {
      const subagent = (request) => ({ ...busywork(request), delayMs: 50 });
      const kit = await withSubagents({ main: [launch({ async }), report("waiting")], subagent });
      expect((await kit.client.run({ ...DONE, limits: { tokens: 600 } })).reason.code).toBe("tokens");
      expect((await kit.client.workers()).workers).toMatchObject([{ state: expect.stringMatching(/stopped|failed/) }]);
    },
  );

  test("a deadline holds when a run ends behind a run of the user's own", async () => {
    const gate = latch();
    const kit = await withSubagents({
      main: [launch(), "On its way.", hang()],
      subagent: [{ text: "Done.", until: gate }],
    });
    await kit.client.create(DONE);
    await goalWhere(kit.client, ({ waitingFor }) => waitingFor);
    await say(kit.client, "Take your time.");
    await kit.model.request("main", 3);
    const done = new Promise((resolve) => kit.client.on("subagent:complete", resolve));
    gate.open();
    await done;
    await kit.client.update({ limits: { deadline: new Date(Date.now() + 300).toISOString() } });
    expect((await kit.client.wait()).goal.status).toBe("expired");
  });

  test("a pause stops the goal's run, whose end starts no turn", async () => {
    const kit = await withSubagents({ main: [launch(), "On its way.", "Hello."], subagent: hang });
    const seen = record(kit.client);
    await kit.client.create(DONE);
    await kit.model.request("subagent");
    await goalWhere(kit.client, ({ waitingFor }) => waitingFor);
    await kit.client.pause();
    expect(ended(seen)).toEqual(["stopped"]);
    await chat(kit.client, "Are you there?");
    expect(kit.model.of("main")[2].fresh).toContain("Are you there?");
  });

  test("the user's own runs are listed, outlive a goal, and can be stopped", async () => {
    const gate = latch();
    const main = [launch({ async: false }), launch(), "Started.", "It was stopped."];
    const kit = await withSubagents({ main, subagent: [{ text: "Quick.", until: gate }, hang()] });
    await say(kit.client, "Start two helpers.");
    await kit.model.request("subagent");
    gate.open();
    await kit.model.request("subagent", 2);
    await kit.client.create({ ...DONE, start: false });
    await kit.client.clear();
    const { workers } = await kit.client.workers();
    expect(workers).toMatchObject([
      { state: "completed", usage: { tokens: 110 } },
      { state: "running", goalId: null, role: "delegate" },
    ]);
    expect((await kit.client.stopWorkers({ workerId: workers[1].id })).workers).toMatchObject([{ state: "stopped" }]);
  });
});
