import { rmSync, statSync } from "node:fs";
import { approve, bash, call, hang, httpError, report, verdict, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  DONE,
  eventually,
  FINISH,
  goalWhere,
  has,
  isAlive,
  PIS,
  pidIn,
  refusal,
  SETUPS,
  testPi,
} from "../support/kit.ts";

const JUDGED = { objective: "Write the report", criteria: ["It cites a source"] };
const states = (goal) => Object.fromEntries(goal.verdict.criteria.map(({ id, state }) => [id, state]));
const workThenStop = ({ index }) => (index % 2 ? "Done." : bash(`echo ${index}`));

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode, role }) => {
  test("no model overrules a check", async () => {
    const kit = await testPi({ pi, script: { [role]: [report("complete")], evaluator: approve } });
    const goal = await kit.client.run({
      ...DONE,
      mode,
      evaluator: {},
      criteria: [...DONE.criteria, "Neat"],
      limits: { attempts: 1 },
    });
    expect([goal.reason.code, states(goal)]).toEqual(["attempt_limit", { c1: "unmet", c2: "unknown" }]);
    expect(kit.model.of("evaluator")).toEqual([]);
  });

  test("editing a protected test does not complete the goal, and the next attempt is told which", async () => {
    const script = [
      write("test/a.sh", "true"),
      write("test/new.sh", ""),
      "Passing.",
      bash("git checkout test/a.sh; touch done"),
      "Restored.",
    ];
    const kit = await testPi({ pi, git: true, files: { "test/a.sh": "test -f done" }, script: { [role]: script } });
    const goal = await kit.client.run({
      ...DONE,
      mode,
      criteria: [{ text: "Passes", check: "sh test/a.sh" }],
      protect: ["test/**"],
    });
    expect([goal.status, goal.usage.attempts, states(goal)]).toEqual(["complete", 2, { protect: "met", c1: "met" }]);
    expect(kit.model.requests[3].fresh).toContain("test/a.sh was changed");
  });

  test("passing checks are not enough, and the evaluator sees the evidence and cannot write", async () => {
    const evaluator = [
      verdict({ objective: ["unmet", "No report exists."] }),
      write("forged", ""),
      call("read", { path: "report.md" }),
      verdict({ objective: "met", c2: "met" }),
    ];
    const kit = await testPi({
      pi,
      git: true,
      script: { [role]: ["All done.", write("report.md", "See RFC 1."), "Wrote it."], evaluator },
    });
    const goal = await kit.client.run({
      ...JUDGED,
      mode,
      criteria: [{ text: "Builds", check: "echo built" }, "It cites a source"],
    });
    expect(goal).toMatchObject({
      reason: { code: "verified" },
      usage: { attempts: 2, turns: 7, byRole: { evaluator: { tokens: 440 } } },
    });
    expect(kit.model.of(role)[1].fresh).toMatch(/c2 is unknown[\s\S]*objective is unmet[\s\S]*No report exists/);
    const [, second, , last] = kit.model.of("evaluator");
    expect(second.tools.toSorted()).toEqual(["find", "grep", "ls", "read", "submit_verdict"]);
    expect(second.text).toMatch(
      /built[\s\S]*<changed-files>\nreport.md[\s\S]*write \{"path":"report.md"[\s\S]*<last-reply-a-claim>\nWrote it/,
    );
    expect(second.body.messages).toHaveLength(2);
    expect([last.fresh, has(kit, "forged")]).toEqual([expect.stringContaining("See RFC 1."), false]);
    expect((await kit.client.workers()).workers).toHaveLength(mode === "worker" ? 2 : 0);
  });

  test("the same blocker three times stops the goal", async () => {
    const kit = await testPi({
      pi,
      script: { [role]: workThenStop, evaluator: () => verdict({ objective: "unmet" }, "no-credentials") },
    });
    const goal = await kit.client.run({ ...JUDGED, mode });
    expect(goal).toMatchObject({ reason: { code: "repeated_blocker" }, usage: { attempts: 3 } });
    expect(kit.model.of("evaluator").map(({ text }) => text.includes("no-credentials"))).toEqual([false, true, true]);
  });
});

describe.each(PIS)("Pi $version", (pi) => {
  test("an evaluator that gives no verdict blocks the goal, and resuming verifies first", async () => {
    const evaluator = ["Looks good.", verdict({ other: "met" })];
    const kit = await testPi({ pi, script: { main: ["Done."], evaluator } });
    const { client } = kit;
    const stopped = async () => (await client.resume().then(() => client.wait())).goal.reason;
    expect((await client.run(JUDGED)).reason).toEqual({
      code: "evaluator_error",
      message: expect.stringContaining("no usable verdict twice"),
    });
    kit.model.script.evaluator = hang;
    await client.update({ evaluator: { timeoutSec: 2 } });
    expect(await stopped()).toEqual({
      code: "evaluator_error",
      message: expect.stringMatching(/timed out.*higher evaluator.timeoutSec/),
    });
    kit.model.script.evaluator = () => httpError(401, "Bad key");
    await client.update({ evaluator: {} });
    expect(await stopped()).toEqual({ code: "evaluator_error", message: expect.stringContaining("Bad key") });
    kit.model.script.evaluator = (request) =>
      request.text.includes("Prose does not count") ? approve(request) : "Prose.";
    expect((await stopped()).code).toBe("verified");
    expect(kit.model.of("main")).toHaveLength(1);
  });

  test("huge tool results fit a small evaluator, which is told what was cut", async () => {
    const main = ({ index }) => (index < 30 ? bash(`yes 目标${index} | head -c ${index ? 9000 : 5_000_000}`) : "Done.");
    const kit = await testPi({ pi, script: { main, evaluator: approve } });
    expect((await kit.client.run({ ...JUDGED, evaluator: { model: "scripted/small" } })).status).toBe("complete");
    const [{ text, body }] = kit.model.of("evaluator");
    expect(body.model).toBe("small");
    expect(Buffer.byteLength(JSON.stringify(body.messages[1]))).toBeLessThan(24_000 * 1.5);
    expect(text).toMatch(/<tool-calls>\n[\s\S]*\[… \d+ characters cut …\][\s\S]*目标29/);
  });

  test("three verdicts with only unknowns left are unverifiable", async () => {
    const kit = await testPi({ pi, script: { main: workThenStop, evaluator: () => verdict({ objective: "met" }) } });
    expect(await kit.client.run(JUDGED)).toMatchObject({ reason: { code: "unverifiable" }, usage: { attempts: 3 } });
  });

  test("without an evaluator, a criterion with no check needs the model's report", async () => {
    const kit = await testPi({ pi, script: { main: ["I think so.", report("complete")] } });
    const goal = await kit.client.run({ ...JUDGED, evaluator: false });
    expect(goal).toMatchObject({
      reason: { code: "claimed" },
      verdict: { attempt: 2, criteria: [{ id: "c1", by: "model" }] },
    });
  });

  test("checks that hang, flood, read input or leave a child behind neither hang nor bloat Pi", async () => {
    const kit = await testPi({ pi, script: { main: ["Done."] }, settings: { shellCommandPrefix: "GREETING=hello" } });
    const criteria = [
      { id: "hangs", text: "a", check: "setsid sleep 600 & echo $! > hung; echo started; sleep 600", timeoutSec: 1 },
      { id: "floods", text: "b", check: "yes | head -c 200000000; printf '\\033[31mthe end\\033[0m' >&2; exit 3" },
      { id: "leaves", text: "c", check: "set -m; sleep 600 & echo $! > left" },
      { id: "uses", text: "d", check: '[[ $GREETING == hello ]] && kill -0 "$(cat left)" && cat && wait' },
    ];
    const goal = await kit.client.run({ ...DONE, criteria, limits: { attempts: 1 } });
    expect(states(goal)).toEqual({ hangs: "unmet", floods: "unmet", leaves: "met", uses: "met" });
    const [hangs, floods] = goal.verdict.criteria.map(({ evidence }) => evidence);
    expect(hangs).toBe("Timed out after 1 seconds.\nstarted");
    expect(floods).toMatch(/^Exit 3\.[\s\S]*y\nthe end$/);
    expect(floods.length).toBeLessThanOrEqual(2000);
    await eventually(async () =>
      expect([isAlive(await pidIn(kit, "hung")), isAlive(await pidIn(kit, "left"))]).toEqual([false, false]),
    );
  });

  test("a check dies with Pi", async () => {
    const kit = await testPi({ pi, script: { main: ["Done."] } });
    await kit.client.create({ ...DONE, criteria: [{ text: "Slow", check: "sleep 600 & echo $! > pid; wait" }] });
    const pid = await pidIn(kit, "pid");
    await kit.kill();
    await eventually(() => expect(isAlive(pid)).toBe(false));
  });

  test.each(["pause", "crash"])(
    "after a %s, the user's edits to protected files count and the model's do not",
    async (how) => {
      const files = { "t/a": "a", "t/b": "b", "t/c": "c", "t/d": "d", "t/skipped.log": "", ".gitignore": "*.log" };
      const kit = await testPi({
        pi,
        git: true,
        files,
        script: { main: [bash("echo x > t/a; echo x > t/skipped.log; touch done"), report("waiting"), "Done."] },
      });
      expect((await refusal(kit.client.create({ ...DONE, protect: ["t", "tests/**"] }))).data.issues[0].path).toBe(
        "/protect/1",
      );
      await kit.client.create({ ...DONE, protect: ["t"], limits: { attempts: 2 } });
      await goalWhere(kit.client, ({ activity }) => activity === "waiting");
      await (how === "pause" ? kit.client.pause() : kit.kill());
      // File times come from a coarse clock.
      const stoppedAt = Date.now();
      await eventually(() => {
        kit.write("t/b", "the user's");
        expect(statSync(`${kit.cwd}/t/b`).ctimeMs).toBeGreaterThan(stoppedAt + 1);
      });
      rmSync(`${kit.cwd}/t/c`);
      if (how === "crash") await kit.restart();
      await kit.client.resume();
      const { goal } = await kit.client.wait();
      expect(goal.verdict.criteria[0]).toMatchObject({
        id: "protect",
        state: "unmet",
        evidence: expect.stringMatching(/:\nt\/a was changed\nThis puts them back/),
      });
    },
  );

  test("the checks still decide when the budget ends the attempt", async () => {
    const kit = await testPi({ pi, script: { main: [FINISH[0]], evaluator: [approve] } });
    expect((await kit.client.run({ ...DONE, limits: { tokens: 100 } })).reason.code).toBe("verified");
    kit.model.script.main.push(FINISH[0]);
    const goal = await kit.client.run({ ...DONE, evaluator: {}, limits: { tokens: 100 } });
    expect([goal.reason.code, states(goal)]).toEqual(["tokens", { c1: "met", objective: "unknown" }]);
    await kit.restart();
    await kit.client.resume({ limits: { tokens: null } });
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", usage: { attempts: 1 } });
    expect(kit.model.of("evaluator")[0].text).toContain('write {"path":"done"');
  });
});
