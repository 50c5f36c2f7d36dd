import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, hang, report, write } from "pi-goalctl/testing";
import { expect, test } from "vitest";
import { goalctlHome } from "../../src/os/paths.ts";
import { jsonBytes } from "../../src/text/strings.ts";
import { goalctlIn } from "../support/goalctl.ts";
import { DONE, FINISH, has, latch, workspace } from "../support/kit.ts";
import { mcp } from "../support/mcp.ts";
import { BACKLOG, task, workers } from "../support/tasks.ts";

test("a parent supervises several goals, and finds them again after a restart", async () => {
  const gate = latch();
  const main = ({ text, fresh }) =>
    text.includes("Slow") ? hang() : fresh.includes("wrote") ? FINISH[1] : { ...FINISH[0], until: gate };
  const space = await workspace({ files: { "a/x": "", "b/x": "", "c/x": "" }, script: { main } });
  const { client, tools, call } = await mcp(space, "--allow-checks", "--max-goals", "2");
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "goal_create goal_get goal_update goal_steer goal_pause goal_resume goal_clear goal_wait worker_status goal_list " +
      "goal_attempts goal_diff goal_rollback goal_reopen goal_accept goal_discard " +
      "goal_log goal_skip goal_enqueue goal_artifacts worker_stop",
  );
  expect(jsonBytes({ tools })).toBeLessThanOrEqual(25_000);
  await call("goal_create", { ...DONE, id: "slow", objective: "Slow", cwd: "a" });
  await call("goal_create", { ...DONE, id: "quick", cwd: "b" });
  expect((await call("goal_create", { ...DONE, cwd: "c" })).error.message).toContain("2 goals are active");
  expect(await call("goal_wait", { goalId: "slow", timeoutMs: 10 })).toMatchObject({ timedOut: true });
  const first = await call("goal_wait", { goalIds: ["slow", "quick"] }, { onprogress: gate.open });
  expect(first).toMatchObject({ timedOut: false, goal: { id: "quick", status: "complete" } });
  const again = await call("goal_wait", { goalIds: ["slow", "quick"] });
  expect(again).toMatchObject({
    stopped: ["quick"],
    stillActive: ["slow"],
    note: expect.stringContaining("stillActive"),
  });
  expect(await goalctlIn(space).ok("list")).toContain("Slow");
  expect((await call("goal_create", { ...DONE, id: "quick", cwd: "b" })).goal).toEqual(first.goal);
  const harder = { ...DONE, id: "quick", cwd: "b", criteria: [{ text: "More", check: "true" }], start: false };
  expect((await call("goal_create", harder)).goal).toMatchObject({ status: "paused", verdict: null });
  await call("goal_resume", { goalId: "quick" });
  await call("goal_wait", { goalId: "quick" });
  expect(await call("goal_steer", { goalId: "slow", message: "Hurry." })).not.toHaveProperty("note");
  await client.close();
  const servers = join(goalctlHome(space.env), "mcp");
  for (const name of [".DS_Store", "._0a1b.json"]) writeFileSync(join(servers, readdirSync(servers)[0], name), "\0");

  const next = await mcp(space, "--allow-checks");
  expect((await next.call("goal_list")).goals).toMatchObject([
    { id: "slow", reason: { code: "interrupted" } },
    { status: "complete" },
  ]);
  space.model.script.main = ({ fresh }) => FINISH[Number(fresh.includes("wrote"))];
  expect((await next.call("goal_update", { goalId: "slow", objective: "Now" })).goal.revision).toBe(2);
  await next.call("goal_resume", { goalId: "slow" });
  expect((await next.call("goal_wait", { goalId: "slow" })).goal.status).toBe("complete");
  expect(await next.call("worker_status", { goalId: "slow" })).toEqual({ workers: [] });
  expect(await next.call("goal_clear", { goalId: "quick" })).toMatchObject({ cleared: true });
  expect((await next.call("goal_get", { goalId: "quick" })).error.data.code).toBe("no_goal");
});

test("it refuses checks, folders outside its own, a shared folder and spending over its cap", async () => {
  const space = await workspace({
    git: true,
    files: { "sub/x": "" },
    script: { main: () => report("waiting"), worker: () => report("waiting"), evaluator: approve },
  });
  symlinkSync(space.home, `${space.cwd}/link`);
  const { call } = await mcp(space, "--max-cost", "10");
  const why = async (name, args) => (await call(name, args)).error?.message;
  expect(await why("goal_create", DONE)).toContain("--allow-checks");
  expect(await why("goal_create", { objective: "x", mode: "pipeline" })).toContain("--allow-checks");
  for (const command of [{ onStop: "true" }, { mode: "worker", worktree: { setup: "true" } }])
    expect(await why("goal_create", { objective: "x", ...command })).toContain("--allow-checks");
  for (const cwd of ["..", "link", "missing"])
    expect(await why("goal_create", { objective: "x", cwd })).toContain("must be a folder inside");
  expect(await why("goal_create", { objective: "x", criteria: [{ txt: "a" }] })).toContain("/criteria/0/text");
  expect(await why("goal_create", { objective: "x", limits: { costUsd: null } })).toContain("Only $10");

  await call("goal_create", { objective: "x", id: "a", limits: { costUsd: 7 } });
  expect(await why("goal_update", { goalId: "a", criteria: DONE.criteria })).toContain("--allow-checks");
  expect(await why("goal_update", { goalId: "a", onStop: "true" })).toContain("--allow-checks");
  expect(await why("goal_reopen", { goalId: "a", message: "x", criteria: DONE.criteria })).toContain("--allow-checks");
  expect(await why("goal_create", { objective: "y", cwd: "sub" })).toContain('"worktree": true');
  const second = { objective: "y", id: "b", mode: "worker", worktree: true };
  expect(await why("goal_create", { ...second, limits: { costUsd: 4 } })).toContain("Only $3");
  expect((await call("goal_create", second)).goal).toMatchObject({ status: "active", limits: { costUsd: 1 } });
  expect(await why("goal_update", { goalId: "b", limits: { costUsd: 4 } })).toContain("Only $3");
  await call("goal_pause", { goalId: "a" });
  await call("goal_update", { goalId: "b", limits: { costUsd: 8 } });
  expect((await call("goal_resume", { goalId: "a" })).goal.limits.costUsd).toBeCloseTo(2, 2);

  const nested = await mcp(space, "--cwd", "sub", "--max-cost", "400");
  expect((await nested.call("goal_create", { objective: "z" })).error.message).toContain("Goal a is active");
  expect((await nested.call("goal_create", { objective: "z", start: false })).goal.limits.costUsd).toBe(25);
});

test("clearing a goal and restarting gives no money back, and a window does", async () => {
  const space = await workspace({ script: { main: [{ ...report("blocked"), usage: { input: 150_000, output: 0 } }] } });
  const first = await mcp(space, "--max-cost", "1");
  await first.call("goal_create", { objective: "x", id: "a" });
  expect((await first.call("goal_wait", { goalId: "a" })).budget).toEqual({
    maxCostUsd: 1,
    leftUsd: 0.85,
    window: null,
  });
  expect((await first.call("goal_steer", { goalId: "a", message: "Try again." })).note).toContain("goal_resume");
  await first.call("goal_clear", { goalId: "a" });
  await first.client.close();
  const { call } = await mcp(space, "--max-cost", "1");
  const { error } = await call("goal_create", { objective: "x", limits: { costUsd: 1 } });
  expect(error.message).toMatch(/Only \$0\.85.*--cost-window/);
  const leftWithin = async (window) =>
    (await (await mcp(space, "--max-cost", "1", "--cost-window", window)).call("goal_list")).budget.leftUsd;
  expect([await leftWithin("24h"), await leftWithin("1ms")]).toEqual([0.85, 1]);
});

const GUARD = `export default (pi) => pi.on("tool_call", async ({ toolName }, { ui }) => {
  if (toolName === "write" && !(await ui.confirm("Allow write?", "To done"))) return { block: true, reason: "No." };
});`;

test("a dialog goes to the person, and where they cannot be asked the answer names it", async () => {
  const main = ({ body }) => (body.messages.at(-1).role === "tool" ? "Tried." : FINISH[0]);
  const space = await workspace({ files: { "guard.js": GUARD }, script: { main } });
  const options = ["--allow-checks", "--", "-e", "./guard.js"];
  const goalId = "a";
  const deaf = await mcp(space, ...options);
  await deaf.call("goal_create", { ...DONE, id: goalId, limits: { attempts: 1 } });
  const { goal, declined } = await deaf.call("goal_wait", { goalId });
  expect([goal.reason.message, declined.questions]).toEqual([
    expect.stringContaining("Allow write?"),
    ["Allow write? To done"],
  ]);
  await deaf.client.close();

  const asked = [];
  const answers = [
    { action: "decline" },
    ...["No", "Yes"].map((answer) => ({ action: "accept", content: { answer } })),
  ];
  const person = ({ message }) => answers[asked.push([message, has(space, "done")]) - 1];
  const { call } = await mcp({ ...space, person }, ...options);
  await call("goal_resume", { goalId, limits: { attempts: 5, noProgress: null } });
  const ended = await call("goal_wait", { goalId });
  expect([ended.goal.status, ended.declined]).toEqual(["complete", undefined]);
  expect(asked).toEqual(Array(3).fill(["Goal a asks: Allow write?\nTo done", false]));
});

test("a parent sees what a worker runs, reads its log and stops it", async () => {
  const space = await workspace({ script: { worker: [bash("echo first"), bash("sleep 600")] } });
  const { call } = await mcp(space, "--allow-checks");
  const goalId = "a";
  await call("goal_create", { ...DONE, id: goalId, mode: "worker" });
  const running = async () => (await call("goal_wait", { goalId, timeoutMs: 300 })).running?.text;
  await expect.poll(running, { timeout: 60_000 }).toContain("sleep 600");
  const { items } = await call("goal_log", { goalId });
  expect(items).toContainEqual(expect.objectContaining({ kind: "tool_end", result: expect.stringContaining("first") }));
  const [{ id }] = (await call("worker_status", { goalId })).workers;
  await call("worker_stop", { goalId, workerId: id });
  expect((await call("goal_wait", { goalId })).goal.reason.code).toBe("worker_stopped");
});

test("a parent reviews, revises and accepts work, on a model with no prices, and sees what goalctl did", async () => {
  const worker = [write("draft", "x\n"), "I wrote a draft. ".repeat(100), ...FINISH, write("more", ""), "Added."];
  const space = await workspace({ git: true, script: { worker, main: () => report("waiting") } });
  const first = await mcp(space, "--allow-checks", "--max-cost", "5", "--model", "scripted/free");
  const goalId = "a";
  const criteria = [{ text: "It exists", check: "seq 2000; test -f done", hidden: true }];
  const spec = { ...DONE, criteria, id: goalId, mode: "worker", worktree: true, limits: { attempts: 1 } };
  await first.call("goal_create", spec);
  const failed = await first.client.callTool({ name: "goal_wait", arguments: { goalId } });
  expect(jsonBytes(failed)).toBeLessThanOrEqual(3000);
  expect(failed.structuredContent).toMatchObject({
    goal: { usage: { estimated: true }, verdict: { criteria: [{ evidence: expect.stringMatching(/2000\s*$/) }] } },
    next: expect.stringContaining("goal_resume"),
  });
  expect((await first.call("goal_get", { goalId, full: true })).goal.criteria).toMatchObject(criteria);
  await first.call("goal_resume", { goalId });
  await first.call("goal_wait", { goalId });
  expect((await first.call("goal_reopen", { goalId, message: "x", limits: { costUsd: 6 } })).error.code).toBe(-32006);
  await first.call("goal_reopen", { goalId, message: "Add more", limits: { attempts: 5 } });
  expect((await first.call("goal_wait", { goalId })).next).toContain("goal_accept");
  await first.call("goal_create", { objective: "Other", id: "b", start: false });
  await first.client.close();

  const strict = await mcp(space);
  expect((await strict.call("goal_accept", { goalId })).error.message).toContain("--allow-checks");
  const { call } = await mcp(space, "--allow-checks");
  const { ok } = goalctlIn(space);
  rmSync(`${space.home}/pi`);
  const { attempts } = await call("goal_attempts", { goalId, after: 1 });
  expect(attempts.map(({ changedFiles }) => changedFiles)).toEqual([["done"], ["more"]]);
  expect(await call("goal_diff", { goalId, to: 1 })).toMatchObject({ patch: expect.stringContaining("+x\n") });
  expect(await call("goal_diff", { goalId, maxChars: 0 })).toMatchObject({ patch: "", truncated: true });
  expect(await call("goal_rollback", { goalId, to: 2 })).toMatchObject({ files: ["more"], goal: { status: "paused" } });
  expect((await call("goal_accept", { goalId, unverified: true })).commit).toBe(space.git("rev-parse", "HEAD"));
  expect([has(space, "done"), has(space, "more")]).toEqual([true, false]);
  expect((await call("goal_list", { project: true })).goals).toMatchObject([{ id: "b" }, { id: "a", accepted: true }]);
  await ok("discard", "b");
  expect((await call("goal_list")).goals).toMatchObject([{ id: "a" }]);
  expect(await call("goal_discard", { goalId })).toMatchObject({ discarded: true });
  expect([await call("goal_list"), space.git("branch")]).toEqual([{ goals: [] }, "* main"]);
});

test("a parent queues tasks beside another goal, and their checks need leave, after a restart too", async () => {
  const worker = workers({ b: [report("blocked", { note: "Which port?" })] });
  const space = await workspace({ git: true, script: { worker, main: hang } });
  const [{ call, client }, strict] = [await mcp(space, "--allow-checks"), await mcp(space)];
  const goalId = "q";
  const spec = { ...BACKLOG, id: goalId, backlog: { tasks: [task("a")] }, start: false };
  const refusal = async (name, args) => (await strict.call(name, args)).error.message;
  expect(await refusal("goal_create", spec)).toContain("--allow-checks");
  await call("goal_create", { ...DONE, id: "solo" });
  await call("goal_create", spec);
  expect((await call("goal_enqueue", { goalId, tasks: [task("b"), task("c")] })).note).toContain("goal_resume");
  await call("goal_skip", { goalId, taskId: "c" });
  await call("goal_resume", { goalId });
  expect((await call("goal_wait", { goalId })).goal).toMatchObject({
    tally: "1/3 tasks done, 1 set aside, 1 skipped",
    stages: [{ commit: expect.any(String) }, { reason: { message: expect.stringContaining("Which port?") } }, {}],
  });
  expect(await call("goal_artifacts", { goalId })).toEqual({ artifacts: [] });
  await client.close();
  expect(await refusal("goal_enqueue", { goalId, tasks: [task("d")] })).toContain("--allow-checks");
  expect(await refusal("goal_resume", { goalId })).toContain("--allow-checks");
});

test("a parent's onStop needs leave after a restart too, and the user's own needs none", async () => {
  const settings = { goal: { onStop: "touch told" } };
  const space = await workspace({ settings, script: { main: () => report("blocked") } });
  const { call, client } = await mcp(space, "--allow-checks");
  const paused = { objective: "Ask", start: false };
  await call("goal_create", { ...paused, id: "created", onStop: "touch ran" });
  await call("goal_create", { ...paused, id: "users" });
  await client.close();
  const second = await mcp(space, "--allow-checks");
  await second.call("goal_create", { ...paused, id: "updated" });
  await second.call("goal_update", { goalId: "updated", onStop: "touch ran" });
  await second.client.close();

  const strict = await mcp(space);
  for (const goalId of ["created", "updated"])
    expect((await strict.call("goal_resume", { goalId })).error.message).toContain("--allow-checks");
  await strict.call("goal_resume", { goalId: "users" });
  await expect.poll(() => has(space, "told"), { timeout: 60_000 }).toBe(true);
  expect(has(space, "ran")).toBe(false);
});
