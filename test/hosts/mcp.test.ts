import { symlinkSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { approve, hang, report } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";
import { DONE, FINISH, latch, withGoalctl, workspace } from "../support/kit.ts";

async function mcp(space, ...options) {
  const [command, ...args] = withGoalctl(space);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command, args: [...args, "mcp", ...options], cwd: space.cwd, env: space.env }),
  );
  onTestFinished(() => client.close());
  // After this, the SDK checks each structured result against its tool's schema.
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
    "goal_create goal_get goal_update goal_steer goal_pause goal_resume goal_clear goal_wait worker_status goal_list",
  );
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
  for (const cwd of ["..", "link", "missing"])
    expect(await why("goal_create", { objective: "x", cwd })).toContain("must be a folder inside");
  expect(await why("goal_create", { objective: "x", criteria: [{ txt: "a" }] })).toContain("/criteria/0/text");
  expect(await why("goal_create", { objective: "x", limits: { costUsd: null } })).toContain("Only $10");

  await call("goal_create", { objective: "x", id: "a", limits: { costUsd: 7 } });
  expect(await why("goal_update", { goalId: "a", criteria: DONE.criteria })).toContain("--allow-checks");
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
