// The scheduler, on backlogs that have no file.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { approve, hang, httpError, report, verdict } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { goalctlIn } from "../support/goalctl.ts";
import { goalWhere, isAlive, latch, PIS, pidIn, refusal, testPi } from "../support/kit.ts";
import { BACKLOG, filesIn, resumed, states, task, titles, workers } from "../support/tasks.ts";

const queueOf = (tasks, { maxParallel = 1, ...more } = {}) => ({
  ...BACKLOG,
  backlog: { tasks, maxParallel },
  ...more,
});
const withWorker = (worker, options) => testPi({ git: true, script: { worker }, ...options });

/** Moves that wait for each other, so that their tasks surely run side by side. */
function together(count) {
  const all = latch();
  let arrived = 0;
  return (command) => () => {
    if (++arrived === count) all.open();
    return all.then(() => command);
  };
}

describe.each(PIS)("Pi $version", (pi) => {
  test("a task that cannot be done is set aside with its work, the others go on, and a resume tries it again", async () => {
    const worker = workers({
      b: ["echo stub > stub", report("blocked", { note: "Which port?" }), "cp stub b"],
      e: ["echo no >> attempt"],
    });
    const kit = await withWorker(worker, { pi });
    const { client } = kit;
    const tasks = [
      task("c", { dependsOn: ["b"] }),
      task("a"),
      task("b"),
      task("d"),
      task("e", { limits: { attempts: 2 } }),
    ];
    const asked = await client.run(queueOf(tasks));
    expect([asked.reason.code, states(asked)]).toEqual([
      "needs_input",
      "c pending, a complete, b blocked, d complete, e blocked",
    ]);
    expect(asked.reason.message).toMatch(
      /b: Which port\?\ne: It is still unmet after 2 attempts.\nWaiting for that: c/,
    );
    expect([asked.verdict.stage, filesIn(kit, asked.workspace.branch)]).toEqual(["b", ["a", "d"]]);
    expect((await client.diff({ to: asked.stages[2].tree })).files.map(({ path }) => path)).toEqual(["a", "stub"]);

    await client.skip({ taskId: "e" });
    const goal = await resumed(client, { message: "Port 80." });
    expect([goal.status, goal.reason.message]).toEqual([
      "complete",
      expect.stringContaining("Skipped, and not part of that: e."),
    ]);
    expect(titles(kit, goal.outcome.commit)).toEqual(["a: Write a", "d: Write d", "b: Write b", "c: Write c"]);
    expect([filesIn(kit, goal.outcome.commit), kit.model.of("worker").at(-1).text]).toEqual([
      ["a", "b", "c", "d", "stub"],
      expect.stringContaining("Port 80."),
    ]);
  });
});

test("tasks run side by side; a failure beside another check is forgiven, and one on the merged tree goes to a worker", async () => {
  const meet = together(2);
  const fix = "touch peace";
  const worker = workers({ a: [meet("touch a"), fix], b: [meet("touch b"), fix] });
  const kit = await withWorker(worker);
  const port = join(kit.home, "port");
  const criteria = [
    { text: "It has the port to itself", check: `mkdir ${port} && sleep 0.4 && rmdir ${port}` },
    { text: "They agree", check: `cd ${kit.cwd} && { test ! -f a || test ! -f b || test -f peace; }` },
  ];
  const goal = await kit.client.run(queueOf([task("a"), task("b")], { maxParallel: 2, criteria }));
  expect([goal.reason.code, goal.stages.map(({ attempts }) => attempts).sort()]).toEqual(["verified", [1, 2]]);
  expect(kit.model.of("worker").at(-1).text).toMatch(/c2 is unmet[\s\S]*before the task was merged/);
  expect(goal.verdict.criteria.map(({ id }) => id)).toEqual(["c1", "c2", "a.c1", "b.c1"]);
  expect(goal.baseline.map(({ state }) => state)).toEqual(["met", "met"]);
  const { attempts } = await kit.client.attempts();
  expect(attempts.map(({ usage }) => usage.turns)).toEqual([2, 2, 2]);
});

test("tasks are added and skipped while others run, and what a task left running ends with it", async () => {
  const [begun, mayGoOn] = [latch(), latch()];
  const worker = workers({
    a: [() => mayGoOn.then(() => `touch a; sleep 600 >/dev/null 2>&1 & echo $! > ${kit.cwd}/.git/pid`)],
    b: ["touch stub", () => begun.open() || hang()],
    d: [async () => (isAlive(await pidIn(kit, ".git/pid")) ? "false" : "touch d")],
  });
  const kit = await withWorker(worker);
  const { client } = kit;
  await client.create(queueOf([task("a"), task("b"), task("c", { dependsOn: ["b"] })], { maxParallel: 2 }));
  await begun;
  expect((await refusal(client.enqueue({ tasks: [task("a", { title: "Another" })] }))).message).toContain("used twice");
  const more = { tasks: [task("d", { dependsOn: ["a"] })] };
  await client.enqueue(more);
  await client.enqueue(more);
  const { goal: skipped } = await client.skip({ taskId: "b" });
  expect(states(skipped)).toBe("a active, b skipped, c skipped, d pending");
  expect((await client.workers()).workers.filter(({ state }) => state === "running")).toHaveLength(1);
  mayGoOn.open();
  const { goal } = await client.wait();
  expect([goal.status, filesIn(kit, goal.outcome.commit), goal.stages[3].attempts]).toEqual([
    "complete",
    ["a", "d"],
    1,
  ]);
  expect((await refusal(client.enqueue({ tasks: [task("e")] }))).kind).toBe("invalid_state");

  await client.create({ ...queueOf([task("x")]), start: false });
  await client.skip();
  expect((await resumed(client)).reason.code).toBe("manual");
});

test("all tasks share the goal's budget, one may have a share of its own, and a provider's wait is the goal's", async () => {
  const worker = workers({ a: ["echo more >> attempt"], c: [httpError(429, "Rate limit"), "touch c"] });
  const settings = { retry: { enabled: false, provider: { maxRetries: 0 } }, goal: { retryDelaysSec: [600] } };
  const kit = await withWorker(worker, { settings });
  const { client } = kit;
  const tasks = [task("a", { limits: { tokens: 200 } }), task("b"), task("c")];
  const stopped = await client.run(queueOf(tasks, { limits: { tokens: 440 } }));
  expect([stopped.reason.code, states(stopped), stopped.usage.tokens]).toEqual([
    "tokens",
    "a blocked, b complete, c pending",
    440,
  ]);
  expect(stopped.stages[0].reason).toEqual({ code: "tokens", message: "It used its share of tokens: 220." });

  await client.skip();
  await client.resume({ limits: { tokens: null } });
  await goalWhere(client, ({ waitingFor }) => waitingFor?.kind === "provider");
  await client.steer({ message: "Try now." });
  expect(states((await client.wait()).goal)).toBe("a skipped, b complete, c complete");
});

test("the last verification runs every task's checks and its fix is a commit; a failed setup spends nothing", async () => {
  const hidden = [{ text: "It exists", check: "test -f a # unseen", hidden: true }];
  const worker = workers({ b: ["rm a; touch b"], closing: ["touch a"] });
  const kit = await withWorker(worker);
  const ready = join(kit.home, "ready");
  const worktree = { setup: `test -f ${ready} && touch installed` };
  const stopped = await kit.client.run(queueOf([task("a", { criteria: hidden }), task("b")], { worktree }));
  expect([stopped.reason.code, stopped.usage.turns]).toEqual(["setup_error", 0]);
  kit.write("../home/ready", "");
  const goal = await resumed(kit.client);
  expect([titles(kit, goal.outcome.commit).at(-1), filesIn(kit, goal.outcome.commit)]).toEqual([
    "Fix what the final verification found",
    ["a", "b"],
  ]);
  expect(kit.model.requests.filter(({ text }) => text.includes("unseen"))).toEqual([]);
  await kit.client.discard();
  expect([kit.git("branch"), kit.git("worktree", "list").split("\n").length]).toEqual(["* main", 1]);
});

test("a task that bends a check is set aside, and a signal that was allowed is not raised again", async () => {
  const files = {
    "test/one.test.js": 'require("node:test")("one", () => require("node:assert").equal(require("../value"), 1));',
    "value.js": "module.exports = 1;",
  };
  const change =
    "echo 'module.exports = 2;' > value.js; sed -i.bak 's/, 1))/, 2))/' test/one.test.js; rm test/*.bak; touch a";
  const evaluator = (request) =>
    request.text.includes("<noticed>") ? verdict({ integrity: "unmet" }) : approve(request);
  const worker = workers({ a: [change, "touch 2", "touch 3"] });
  const kit = await testPi({ git: true, files, script: { worker, evaluator } });
  const criteria = [{ text: "The tests pass", check: "node --test" }];
  const asked = await kit.client.run(queueOf([task("a"), task("b")], { criteria, evaluator: {} }));
  expect([states(asked), asked.reason.message]).toEqual([
    "a blocked, b complete",
    expect.stringContaining("allowSignal"),
  ]);
  const goal = await resumed(kit.client, { allowSignal: true });
  expect([goal.reason.code, worker.begun.length, goal.outcome.allowedSignals]).toEqual([
    "verified",
    4,
    [expect.stringContaining("test/one.test.js")],
  ]);
});

test("the ignored files that tasks make are kept and named, but not their dependencies or caches", async () => {
  const worker = workers({
    a: ["mkdir -p out node_modules/x __pycache__; touch a node_modules/x/y __pycache__/z; echo costly > out/data"],
    b: ["echo half > b.log", report("blocked")],
  });
  const files = { ".gitignore": "out/\n*.log\nnode_modules/\n__pycache__/\n" };
  const kit = await withWorker(worker, { files });
  kit.write("own.log", "The user's");
  const { outcome, id } = await kit.client.run(queueOf([task("a"), task("b")]));
  const folder = /kept in (.*)\.$/.exec(outcome.notes.at(-1))[1];
  expect(String(kit.sh(`cd '${folder}'/*; grep -r "" . | sort; ls`))).toBe(
    "./b.log:half\n./out/data:costly\nb.log\nout\n",
  );
  await kit.client.close();
  expect((await goalctlIn(kit).goalctl("prune", id, "--yes")).stdout).toContain("its tasks left ignored files");
  expect(existsSync(folder)).toBe(true);
});
