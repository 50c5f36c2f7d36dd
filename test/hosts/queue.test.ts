// goalctl queue, and backlogs as the commands show them.
import { dirname } from "node:path";
import { approve, hang, plan, report } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";
import { withCommands } from "../support/goalctl.ts";
import { eventually, has, isAlive, latch } from "../support/kit.ts";
import { prd, titles, workers } from "../support/tasks.ts";

async function withQueue(moves, options = {}) {
  const worker = workers(moves);
  const kit = await withCommands({ git: true, script: { worker, evaluator: approve, main: hang }, ...options });
  const queue = async (id, ...more) => {
    const queued = await kit.json("queue", `Write ${id}`, "--id", id, "--check", `test -f ${id}`, ...more);
    if (queued.pid) onTestFinished(() => void (isAlive(queued.pid) && process.kill(queued.pid)));
    return queued;
  };
  const stopped = async () => JSON.parse((await kit.goalctl("wait", "--json")).stdout).goal;
  return { ...kit, worker, queue, stopped };
}

test("commands that come at once make one queue, and one that comes as it ends is not lost", async () => {
  const gate = latch();
  const held = (id) => [id, [() => gate.then(() => `echo ${id} > ${id}`)]];
  const ids = ["a", "b", "c", "d", "e"];
  const { space, queue, stopped, goalctl, refused } = await withQueue({
    ...Object.fromEntries(ids.map(held)),
    g: ["cp a g"],
  });
  const queued = await Promise.all(ids.map((id) => queue(id, "--jobs", "2", "--cost", "7")));
  expect(new Set(queued.map(({ goal }) => goal.id)).size).toBe(1);
  expect(await refused("queue", "Other", "--id", "a")).toContain("a");
  expect(await refused("queue", "Other", "--after", "nobody")).toContain("nobody");

  // Once its own task has landed, this check holds the queue's last verification open.
  const hold = `touch ${dirname(space.cwd)}/held; until [ -f ${dirname(space.cwd)}/free ]; do sleep 0.1; done`;
  const check = `if git log --branches --format=%s | grep -q "Write last"; then ${hold}; fi`;
  await queue("last", "--check", check, ...ids.flatMap((id) => ["--after", id]));
  gate.open();
  await expect.poll(() => has(space, "../held"), { timeout: 120_000 }).toBe(true);
  expect((await queue("f")).goal.id).toBe(queued[0].goal.id);
  space.write("../free", "");
  const first = await stopped();
  expect([first.reason.code, first.stages.filter(({ commit }) => commit).length]).toEqual(["verified", 7]);

  const next = await queue("g", "--after", "a");
  expect(next.goal).toMatchObject({ worktree: { base: first.id }, backlog: { maxParallel: 2 } });
  expect(next.goal.limits.costUsd).toBeCloseTo(7 - first.usage.costUsd, 5);
  await queue("h", "--after", "b");
  expect((await stopped()).reason.code).toBe("verified");
  space.write("mine", "");
  space.git("add", "mine");
  space.git("commit", "-m", "Mine");
  expect((await goalctl("accept")).code).toBe(0);
  expect([...ids, "last", "f", "g", "h", "mine"].filter((name) => !has(space, name))).toEqual([]);
}, 240_000);

test("a queue shows why a task was set aside, goes on for a new task, and stays paused if it was paused", async () => {
  const { space, queue, stopped, goalctl, ok } = await withQueue({
    a: [report("blocked", { note: "Which port?" })],
    c: [hang],
  });
  const { pid } = await queue("a");
  expect((await goalctl("watch")).stdout).toMatch(/✗ a \(set aside · 1 attempt · \$[\d.]+\) Write a.*Which port\?/);
  process.kill(pid);
  await eventually(() => !isAlive(pid));

  await queue("b");
  expect((await stopped()).reason.code).toBe("needs_input");
  expect(await ok("show")).toMatch(
    /1\/2 tasks done, 1 set aside\n {2}✗ a .*\n.*Which port\?[\s\S]*✓ b \(done · 1 attempt · \$[\d.]+ · [\da-f]{7}\) Write b/,
  );
  await ok("report", "--out", "report.md");
  expect(space.read("report.md")).toMatch(/Set aside \| .*a.* Write a<br>.*Which port/);
  await ok("skip", "a");
  await queue("c");
  await ok("pause");
  expect(await goalctl("queue", "Write d")).toMatchObject({ code: 4, stdout: expect.stringContaining("is paused") });
}, 240_000);

test("a backlog is refused in a busy checkout only if its branch would be checked out there", async () => {
  const files = { "prd.json": prd(["a"]), "plan.json": prd(["a", "b"], null).replace('"branchName": null,', "") };
  const { space, detached, refused, goalctl } = await withQueue({}, { files });
  await detached("run", "Keep busy");
  expect(await refused("run", "--backlog", "prd.json")).toContain("would switch the branch there");
  const { code, stdout } = await goalctl("run", "--backlog", "plan.json", "--jobs", "2");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/2 under way[\s\S]*2\/2 tasks done/)]);
  expect([space.git("branch", "--show-current"), titles(space)]).toEqual(["main", []]);
}, 240_000);

test("a task joins a backlog that runs in the foreground, and lands on its branch", async () => {
  const [begun, gate] = [latch(), latch()];
  const held = () => {
    begun.open();
    return gate.then(() => "echo a > a");
  };
  const { space, goalctl, queue } = await withQueue({ a: [held] }, { files: { "prd.json": prd(["a"]) } });
  const running = goalctl("run", "--backlog", "prd.json");
  await begun;
  await queue("b", "--after", "a");
  gate.open();
  expect((await running).code).toBe(0);
  expect(titles(space, "work")).toEqual([expect.stringContaining("Write a"), "b: Write b"]);
}, 240_000);

test("run --approve-plan stops with the plan, and the commands that answer it", async () => {
  const script = { planner: () => plan(undefined, { plan: "Parser first" }), architect: approve, critic: approve };
  const { goalctl, refused } = await withCommands({ script });
  expect(await refused("run", "Build it", "--approve-plan")).toContain("--pipeline");
  expect(await refused("run", "Build it", "--jobs", "2")).toContain("--backlog");
  expect(await goalctl("run", "Build it", "--pipeline", "--approve-plan")).toMatchObject({
    code: 4,
    stdout: expect.stringMatching(/## Plan\n\nParser first[\s\S]*goalctl resume \w+ +# carry out the plan/),
  });
});
