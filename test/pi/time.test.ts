import { approve, bash } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { FINISH, isAlive, latch, pidIn, record, SETUPS, testPi } from "../support/kit.ts";
import { play } from "../support/play.ts";

const until = (path) => bash(`echo $$ > pid; until test -f ${path}\ndo sleep 0.2; done`);

/** To Pi, being stopped and continued is what the machine's sleep is. */
async function sleepMachine({ client }, seconds) {
  process.kill(client.pid, "SIGSTOP");
  try {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  } finally {
    process.kill(client.pid, "SIGCONT");
  }
  // Long enough for the watchdog to have looked.
  await client.wait({ timeoutMs: 400 });
}

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode }) => {
  test("a server in the foreground is named while it runs, ended at the limit, and the model is told", async () => {
    const kit = await testPi({ pi });
    const seen = record(kit.client);
    const server = "echo $$ > pid; while true\ndo echo listening; sleep 0.2; done";
    const running = play(kit, [bash(server), ...FINISH], { mode, limits: { toolSec: 2 } });
    const pid = await pidIn(kit, "pid");
    const { goal, requests } = await running;
    expect([goal.status, isAlive(pid)]).toEqual(["complete", false]);
    expect(requests[1].fresh).toMatch(/ran for 2 seconds.*\n<call>\necho \$\$ > pid; while true do/);

    if (mode === "worker") {
      expect((await kit.client.workers()).workers[0]).toMatchObject({
        state: "stalled",
        error: expect.stringContaining("ran for 2 seconds"),
      });
    }

    const shown = seen.of("goal/progress").find(({ running }) => running?.kind === "tool").running;
    expect(shown.text).toBe(server.replace("\n", " "));
    expect(Date.parse(shown.since)).toBeGreaterThan(Date.parse(goal.createdAt));
  });

  test("neither a quiet build nor the machine's sleep is a stall", async () => {
    const kit = await testPi({ pi });
    const build = bash(`node -e 'for (const end = Date.now() + 3500; Date.now() < end; );'`);
    const built = await play(kit, [build, ...FINISH], { mode, limits: { idleSec: 2 } });
    expect(built.goal).toMatchObject({ status: "complete", usage: { attempts: 1 } });

    const running = play(kit, [until("go"), "Done."], { mode, limits: { idleSec: 3, toolSec: 3 } });
    await pidIn(kit, "pid");
    await sleepMachine(kit, 3);
    kit.write("go", "");
    const { goal, requests } = await running;
    expect([goal.status, goal.usage.attempts, requests[1].fresh.includes("was ended")]).toEqual(["complete", 1, false]);
  });
});

test("the machine's sleep is not the evaluator's time", async () => {
  const awake = latch();
  const evaluator = [(request) => ({ ...approve(request), until: awake })];
  const kit = await testPi({ script: { main: ["Done."], evaluator } });
  await kit.client.create({ objective: "Say done", evaluator: { timeoutSec: 8 } });
  await kit.model.request("evaluator");
  await sleepMachine(kit, 8);
  awake.open();
  expect((await kit.client.wait()).goal.reason.code).toBe("verified");
});
