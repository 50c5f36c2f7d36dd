import { rmSync, symlinkSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { approve, hang, report, write } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";
import { jsonBytes } from "../../src/text/strings.ts";
import { goalctlIn } from "../support/goalctl.ts";
import { DONE, FINISH, has, latch, withGoalctl, workspace } from "../support/kit.ts";

async function mcp(space, ...options) {
  const [command, ...args] = withGoalctl(space);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command, args: [...args, "mcp", ...options], cwd: space.cwd, env: space.env }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = async (name, args = {}, more = undefined) => {
    const { structuredContent, content } = await client.callTool({ name, arguments: args }, undefined, more);
    return structuredContent ?? JSON.parse(content[0].text);
  };
  return { client, tools, call };
}

test("a parent supervises several goals, and finds them again after a restart", async () => {
  const gate = latch();
  const main = ({ text, fresh }) =>
    text.includes("Slow") ? hang() : fresh.includes("wrote") ? FINISH[1] : { ...FINISH[0], until: gate };
  const space = await workspace({ files: { "a/x": "", "b/x": "", "c/x": "" }, script: { main } });
  const { client, tools, call } = await mcp(space, "--allow-checks", "--max-goals", "2");
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "goal_create goal_get goal_update goal_steer goal_pause goal_resume goal_clear goal_wait worker_status goal_list " +
      "goal_attempts goal_diff goal_rollback goal_reopen goal_accept goal_discard",
  );
  expect(jsonBytes({ tools })).toBeLessThanOrEqual(25_000);
  await call("goal_create", { ...DONE, id: "slow", objective: "Slow", cwd: "a" });
  await call("goal_create", { ...DONE, id: "quick", cwd: "b" });
  expect((await call("goal_create", { ...DONE, cwd: "c" })).error.message).toContain("2 goals are active");
  expect(await call("goal_wait", { goalId: "slow", timeoutMs: 10 })).toMatchObject({ timedOut: true });
  const first = await call("goal_wait", { goalIds: ["slow", "quick"] }, { onprogress: gate.open });
  expect(first).toMatchObject({ timedOut: false, goal: { id: "quick", status: "complete" } });
  expect((await call("goal_create", { ...DONE, id: "quick", cwd: "b" })).goal).toEqual(first.goal);
  const harder = { ...DONE, id: "quick", cwd: "b", criteria: [{ text: "More", check: "true" }], start: false };
  expect((await call("goal_create", harder)).goal).toMatchObject({ status: "paused", verdict: null });
  await call("goal_resume", { goalId: "quick" });
  await call("goal_wait", { goalId: "quick" });
  await call("goal_steer", { goalId: "slow", message: "Hurry." });
  await client.close();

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

test("clearing a goal and restarting gives no money back", async () => {
  const space = await workspace({ script: { main: [{ ...report("blocked"), usage: { input: 150_000, output: 0 } }] } });
  const first = await mcp(space, "--max-cost", "1");
  await first.call("goal_create", { objective: "x", id: "a" });
  await first.call("goal_wait", { goalId: "a" });
  await first.call("goal_clear", { goalId: "a" });
  await first.client.close();
  const { call } = await mcp(space, "--max-cost", "1");
  expect((await call("goal_create", { objective: "x", limits: { costUsd: 1 } })).error.message).toContain("Only $0.85");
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
