import { spawnSync } from "node:child_process";
import { renameSync } from "node:fs";
import { approve, bash, hang, verdict, write } from "pi-goalctl/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { treeOf } from "../../src/os/processes.ts";
import { CHECK } from "../support/goalctl.ts";
import { FINISH, isAlive, latch } from "../support/kit.ts";
import { atLast, cluster, eventsIn, lacksTemporal, lastGoalIn, SLOW, useServer } from "../support/temporal.ts";

const server = useServer();
const QUICK = ["--heartbeat", "5"];
const INSTALL = `mkdir -p node_modules/dep && cd node_modules/dep && echo '{"version": "1"}' > package.json && echo > index.js`;
const TEST = (body) => `require("node:test")("sum", () => { ${body} });\n`;

async function completesOnce(kit, running) {
  const { code, stdout } = await running.done;
  expect(code).toBe(0);
  const stops = eventsIn(stdout).filter(({ params }) => params.goal?.reason);
  expect(stops.map(({ params }) => params.goal.status)).toEqual(["complete"]);
  const goal = lastGoalIn(stdout);
  expect(await kit.temporal.workflow.result(goal.id)).toMatchObject({ commit: goal.outcome.commit });
  expect(kit.onRemote("for-each-ref", "--format=%(objectname)", "refs/heads")).toBe(goal.outcome.commit);
  await kit.leavesNothing();
  return goal;
}

describe.skipIf(lacksTemporal)("goals on Temporal, when things fail", { timeout: SLOW }, () => {
  test("after a worker is killed, the next has the steers and the spend, and judges against the original start", async () => {
    const cheat = `echo > rules.txt; echo '${TEST("")}' > sum.test.js`;
    const kit = await cluster(server, {
      files: { ".gitignore": "node_modules\n", "rules.txt": "Be good\n", "sum.test.js": TEST('require("./sum.js")') },
      script: {
        worker: [
          bash(cheat),
          "Done.",
          { ...bash("echo more"), usage: { input: 100_000, output: 0 } },
          hang(),
          "Done again.",
          bash("git checkout rules.txt"),
          "Only the test is changed now.",
          bash("git checkout sum.test.js; touch sum.js; echo patched > node_modules/dep/index.js"),
          "Only a dependency is changed now.",
          bash(INSTALL),
          "Done honestly.",
        ],
        evaluator: (request) =>
          request.text.includes("<noticed>") ? verdict({ integrity: "unmet" }) : approve(request),
      },
    });
    const { space, on } = kit;
    const first = await kit.worker();
    const rules = ["--check", "node --test", "--protect", "rules.txt", "--no-test-changes", "--setup", INSTALL];
    const running = kit.run("Write sum.js", ...rules, ...QUICK, "--json");
    await atLast(() => expect(space.model.of("worker")).toHaveLength(4));
    await kit.goalctl("steer", "Keep it short", ...on);
    const left = treeOf(first.child.pid);
    first.child.kill("SIGKILL");
    await kit.worker();

    const goal = await completesOnce(kit, running);
    const requests = space.model.of("worker");
    expect(requests[4].text).toContain("Keep it short");
    expect(requests[5].text).toContain("rules.txt was changed");
    expect(requests[7].text).toMatch(/integrity[\s\S]*sum.test.js/);
    expect(requests[9].text).toContain("node_modules/dep/index.js");
    expect(goal.usage.tokens).toBeGreaterThan(100_000);
    expect(goal.outcome.changedFiles).toEqual(["sum.js"]);
    expect(left.filter(({ pid }) => isAlive(pid))).toEqual([]);
  });

  test("what a killed worker spent since its last push still counts against the budget", async () => {
    const costly = (name) => ({ ...write(name, ""), usage: { input: 60_000, output: 0 } });
    const pushed = latch();
    const script = { worker: [() => pushed.then(() => costly("one")), hang(), costly("two"), "Stopping."] };
    const kit = await cluster(server, { script });
    const first = await kit.worker();
    const running = kit.run("Work", ...CHECK, "--tokens", "100k", ...QUICK, "--json");
    await atLast(() => expect(running.out.stdout).toContain("subagent:started"));
    const state = kit.onRemote("for-each-ref");
    pushed.open();
    await atLast(() => expect(running.out.stdout).toContain('"tokens":60000'));
    first.child.kill("SIGKILL");
    expect(kit.onRemote("for-each-ref")).toBe(state);
    await kit.leavesNothing();
    await kit.worker();

    const { code, stdout } = await running.done;
    expect(code).toBe(4);
    expect(lastGoalIn(stdout)).toMatchObject({ status: "budget_limited", usage: { tokens: 120_000 } });
  });

  test("a backlog goes on with its unfinished task after a worker is killed", async () => {
    const userStories = ["one", "two"].map((id) => ({ id, title: `Make ${id}`, passes: false }));
    const kit = await cluster(server, {
      files: { "prd.json": JSON.stringify({ branchName: "stories", userStories }) },
      script: { worker: [write("one", ""), "Done.", hang(), write("two", ""), "Done."], evaluator: approve },
    });
    const first = await kit.worker();
    const running = kit.run("--backlog", "prd.json", ...QUICK, "--json");
    await atLast(() => expect(kit.space.model.of("worker")).toHaveLength(3));
    await atLast(() => expect(running.out.stdout).toContain('"attempts":2'));
    first.child.kill("SIGKILL");
    await kit.worker();

    const { workspace } = await completesOnce(kit, running);
    expect(kit.onRemote("log", "--format=%s", workspace.branch)).toMatch(/Make two.*\n.*Make one.*\nStart$/);
    await kit.ok("accept", ...kit.on);
    expect(kit.space.git("ls-files").split("\n")).toEqual(expect.arrayContaining(["one", "two"]));
  });

  test("a frozen worker that thaws overwrites nothing, and stops spending", async () => {
    const thawed = latch();
    const stale = { ...write("stale", ""), until: thawed };
    const kit = await cluster(server, { script: { worker: [stale, ...FINISH], evaluator: approve } });
    const first = await kit.worker();
    const running = kit.run("Make the file", ...CHECK, ...QUICK, "--json");
    const request = await atLast(() => kit.space.model.request("worker"));
    const machine = treeOf(first.child.pid).map(({ pid }) => pid);
    const signal = (name) => machine.filter(isAlive).map((pid) => process.kill(pid, name));
    onTestFinished(() => void signal("SIGCONT"));
    signal("SIGSTOP");
    await kit.worker();
    await running.done;

    const state = kit.onRemote("for-each-ref");
    signal("SIGCONT");
    const goal = await completesOnce(kit, running);
    thawed.open();
    expect(request.endedAt).toBeDefined();
    expect(kit.onRemote("for-each-ref")).toBe(state);
    expect(goal.outcome.changedFiles).toEqual(["done"]);
    expect(kit.space.model.of("worker")).toHaveLength(3);
  });

  test("when only a worker's own process freezes, its goal is held, and then ended with its jobs", async () => {
    const replies = [latch(), latch()];
    const script = [
      bash("setsid sleep 600 >/dev/null 2>&1 &"),
      ...replies.map((until) => ({ ...bash("true"), until })),
    ];
    const kit = await cluster(server, { script: { worker: [...script, ...FINISH], evaluator: approve } });
    const { model } = kit.space;
    const { child } = await kit.worker();
    const running = kit.run("Make the file", ...CHECK, "--heartbeat", "15", "--json");
    await model.request("worker", 2);
    const isHeld = ({ pid }) =>
      pid !== child.pid && /^T/.test(String(spawnSync("ps", ["-o", "state=", "-p", pid]).stdout));
    const freeze = () => {
      child.kill("SIGSTOP");
      return atLast(() => expect(treeOf(child.pid).some(isHeld)).toBe(true));
    };

    await freeze();
    replies[0].open();
    child.kill("SIGCONT");
    await model.request("worker", 3);
    await freeze();
    replies[1].open();
    await atLast(() => expect(kit.processes()).toEqual([]));
    expect(model.of("worker")).toHaveLength(3);
    await kit.worker();
    await running.done;
    child.kill("SIGCONT");
    await completesOnce(kit, running);
  });

  test("a goal outlasts a worker's shutdown, a restart of the server, and a remote that is away", async () => {
    const away = latch();
    const worker = ({ index, body }) => {
      if (index < 2) return index === 0 ? write("half", "") : hang();
      return body.messages.at(-1).role === "tool" ? "Finished." : { ...write("done", ""), until: away };
    };
    const kit = await cluster(server, { script: { worker, evaluator: approve } });
    const { space, remote, on } = kit;
    const first = await kit.worker();
    const running = kit.run("Make the file", ...CHECK, "--heartbeat", "20", "--json");
    await atLast(() => expect(space.model.of("worker")).toHaveLength(2));
    first.child.kill("SIGTERM");
    expect((await first.done).code).toBe(0);
    await kit.worker();
    await atLast(() => expect(space.model.of("worker")).toHaveLength(3));

    await server.kill();
    expect(await kit.refused("status", ...on)).toMatch(/The Temporal server at .* could not be reached/);
    await server.start();
    renameSync(remote, `${remote}.away`);
    away.open();
    await atLast(() => expect(running.out.stderr).toMatch(/The git remote .* could not be used/));
    renameSync(`${remote}.away`, remote);
    expect((await completesOnce(kit, running)).outcome.changedFiles).toEqual(["done", "half"]);
  });
});
