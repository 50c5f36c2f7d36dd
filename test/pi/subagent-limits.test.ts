// The goal's limits, on the runs that the model starts with pi-subagents.
import { bash, call, report } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { busywork, CURRENT, DONE, FINISH, isAlive, pidIn, root, testPi } from "../support/kit.ts";

const launch = (async, model = "subagent") =>
  call("subagent", { agent: "delegate", task: "Make the file", model: `scripted/${model}`, async });
const withSubagents = (script) => testPi({ pi: CURRENT, script, extensions: [root("node_modules/pi-subagents")] });
const isParent = ({ tools }) => tools.includes("get_goal");

describe.runIf(CURRENT).each([true, false])("a run with async: %s", (async) => {
  test.each([
    ["prices", "model", { input: 10_000 }, false],
    ["no prices", "free", { input: 10_000 }, true],
    ["no usage", "model", null, true],
  ])("on a model with %s is stopped at the cost limit", async (_, model, usage, estimated) => {
    const main = (request) => {
      if (!isParent(request)) return { ...busywork(request), usage, delayMs: 100 };
      return request.index === 0 ? launch(async, model) : report("waiting");
    };
    const kit = await withSubagents({ main });
    const goal = await kit.client.run({ ...DONE, limits: { costUsd: 0.03 } });
    expect(goal).toMatchObject({ reason: { code: "cost" }, usage: { estimated } });
  });

  test("is counted once, and its quiet build is no stall", async () => {
    const build = bash(`node -e 'for (const end = Date.now() + 12_000; Date.now() < end; );'; touch done`);
    const main = ({ index }) => [launch(async), async && call("bg_wait")][index] || "Done.";
    const kit = await withSubagents({ main, subagent: [build, "Made it."] });
    const goal = await kit.client.run({ ...DONE, limits: { idleSec: 9 } });
    expect(goal).toMatchObject({ status: "complete", usage: { estimated: false } });
    expect(goal.usage.byRole).toMatchObject({
      worker: { tokens: 220 },
      main: { tokens: 110 * kit.model.of("main").length },
    });
  });

  test("is ended when one of its tool calls runs too long, and the model is told", async () => {
    const server = bash("echo $$ > pid; while true; do echo listening; sleep 0.2; done");
    const main = ({ index, text }) => {
      if (index === 0) return launch(async);
      return text.includes("limit for one tool call") && !text.includes("Successfully wrote") ? FINISH[0] : "Waiting.";
    };
    const kit = await withSubagents({ main, subagent: [server] });
    const running = kit.client.run({ ...DONE, limits: { toolSec: 8 } });
    const pid = await pidIn(kit, "pid");
    expect([(await running).status, isAlive(pid)]).toEqual(["complete", false]);
  });
});
