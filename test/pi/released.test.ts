import { start } from "pi-goalctl/client";
import { approve, bash, write } from "pi-goalctl/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { FINISH, PIS, workspace } from "../support/kit.ts";
import { layOutReleasedGoal } from "../support/released.ts";

const stages = (goal) => goal.stages.map(({ id, state }) => `${id} ${state}`);

describe.each(PIS)("what release 0.1.0 stored, on Pi $version", (pi) => {
  /** Opens the goal, and holds all that it answers against what the release did. */
  async function open(name, script) {
    const space = await workspace({ pi, script });
    const { sessionFile, answers } = layOutReleasedGoal(space, name);
    const connect = async () => {
      const args = ["--session", sessionFile];
      const client = await start({ command: pi.command, loadExtension: true, args, cwd: space.cwd, env: space.env });
      onTestFinished(() => client.close());
      return client;
    };
    const client = await connect();
    expect({
      ...(await client.get()),
      ...(await client.request("goal/events", { after: 0 })),
      ...(await client.workers()),
      ...(await client.artifacts()),
    }).toMatchObject(answers);

    /** The stopped goal, as a later Pi reads it from the journal, whose old events must still be there. */
    const readAgain = async () => {
      await client.wait();
      await client.close();
      const next = await connect();
      const { events } = await next.request("goal/events", { after: 0, limit: answers.seq });
      expect(events).toMatchObject(answers.events);
      return (await next.get()).goal;
    };
    return { space, client, readAgain };
  }

  test("a paused solo goal keeps its steer, its protection and the user's edit apart", async () => {
    const main = [...FINISH, write("test/a", "a\n"), "Put back."];
    const { space, client, readAgain } = await open("paused-solo", { main, evaluator: approve });
    await client.resume();
    expect(await readAgain()).toMatchObject({
      reason: { code: "verified" },
      usage: { attempts: 4 },
      outcome: { changedFiles: ["done", "draft"] },
    });
    const [first] = space.model.of("main");
    expect(first.fresh).toContain("Use tabs.");
    expect(first.fresh).not.toContain("c2 is unknown");
    expect(first.fresh).toContain("test/a was changed");
  });

  test("a finished worker goal stays as it ended, and another can follow it", async () => {
    const { client, readAgain } = await open("finished-worker", { main: [bash("true"), "Done."], evaluator: approve });
    await client.create({ objective: "The next one" });
    expect(await readAgain()).toMatchObject({ objective: "The next one", status: "complete" });
  });

  test("a backlog goes on with its second story", async () => {
    const worker = [write("b", ""), "B is done."];
    const { space, client, readAgain } = await open("backlog-midway", { worker, evaluator: approve });
    await client.resume();
    const goal = await readAgain();
    expect([goal.status, stages(goal)]).toEqual(["complete", ["A complete", "B complete"]]);
    expect(space.git("log", "--format=%s", "work")).toBe("B: Second\nA: First\nStart");
  });

  test("a half-done story goes on from its files", async () => {
    const worker = [bash("cp draft done"), "Done."];
    const { space, client, readAgain } = await open("story-half-done", { worker, evaluator: approve });
    await client.resume();
    expect(stages(await readAgain())).toEqual(["A complete"]);
    expect([space.git("show", "work:done"), space.git("log", "--format=%s")]).toEqual(["half", "A: First\nStart"]);
    expect(space.read("draft")).toBe("half\n");
  });

  test("a team keeps the task that it had merged, and the work of the one that it had not", async () => {
    const worker = [bash("cat a draft > done"), "Done."];
    const { space, client, readAgain } = await open("team-midway", { worker, evaluator: approve });
    await client.resume();
    const { status, outcome } = await readAgain();
    expect([status, space.git("show", `${outcome.commit}:done`)]).toEqual(["complete", "a\nhalf"]);
    expect(space.git("log", "--format=%s", outcome.commit)).toBe("b: Write done\na: Write a\nStart");
  });

  test("a pipeline verifies first, and goes on from its plan", async () => {
    const script = { worker: FINISH, evaluator: approve, reviewer: approve };
    const { space, client, readAgain } = await open("pipeline-midway", script);
    await client.resume();
    const goal = await readAgain();
    expect([goal.status, goal.outcome.changedFiles]).toEqual(["complete", ["code", "done"]]);
    expect(stages(goal)).toEqual(["plan complete", "execute complete", "verify complete", "qa complete"]);
    expect(space.model.requests[0].role).toBe("evaluator");
    expect(space.model.of("worker")[0].text).toContain("The plan");
  });
});
