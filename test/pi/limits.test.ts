import { approve, bash, call, hang, httpError, report, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  busywork,
  DONE,
  FINISH,
  fixture,
  goalWhere,
  isAlive,
  latch,
  PIS,
  pidIn,
  piEvent,
  record,
  refusal,
  SETUPS,
  testPi,
} from "../support/kit.ts";
import { play as playIn } from "../support/play.ts";

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode, role }) => {
  const play = (kit, lines, more) => playIn(kit, lines, { mode, ...more });

  test("attempts that only talk, or only rerun a failing test, are blocked after three", async () => {
    const kit = await testPi({ pi, git: true });
    const talk = await play(kit, ({ index }) => `Thought ${index}.`);
    expect(talk.goal).toMatchObject({
      reason: { code: "no_progress", message: expect.stringContaining("Thought 2.") },
      usage: { attempts: 3 },
    });
    expect(talk.requests[1].fresh).toContain("report `blocked`");
    const rerun = await play(kit, ({ index }) => (index % 2 ? "Fails." : bash("echo failed in $RANDOM ms; exit 1")));
    expect(rerun.goal).toMatchObject({ reason: { code: "no_progress" }, usage: { attempts: 3 } });
    const rewrite = await play(kit, ({ index }) => (index % 2 ? "Same." : write("a", "same")));
    expect([rewrite.goal.reason.code, rewrite.goal.usage.attempts < 6]).toEqual(["no_progress", true]);
  });

  test("refused calls bring a warning after 10 turns, and a stop after 20", async () => {
    const kit = await testPi({ pi, extensions: [fixture("refuse-tools")] });
    const { goal, requests } = await play(kit, busywork);
    expect(goal).toMatchObject({ reason: { code: "no_progress" }, usage: { attempts: 1, turns: 20 } });
    expect(requests.flatMap(({ fresh }, index) => (fresh.includes("Your last 10 turns") ? [index] : []))).toEqual([10]);
    expect(requests).toHaveLength(20);
  });

  test("turn, token and cost limits hold to the request, with a wrap-up", async () => {
    const kit = await testPi({ pi });
    const turns = await play(kit, busywork, { limits: { turns: 30 } });
    expect([turns.goal.reason.code, turns.requests.length]).toEqual(["turn_limit", 30]);
    await kit.client.resume();
    expect((await kit.client.wait()).goal.usage.turns).toBe(60);

    const thousand = (request) => ({ ...busywork(request), usage: { input: 900, output: 100 } });
    const tokens = await play(kit, thousand, { limits: { tokens: 4500 } });
    expect(tokens.goal).toMatchObject({
      status: "budget_limited",
      reason: { code: "tokens" },
      usage: { tokens: 5000 },
    });
    expect(tokens.requests.map(({ fresh }) => fresh.includes("Wrap up"))).toEqual([false, false, false, true, false]);
    expect((await refusal(kit.client.resume())).kind).toBe("limit_reached");

    const cost = await play(kit, thousand, { limits: { costUsd: 0.0033 } });
    expect([cost.goal.reason.code, cost.requests.length]).toEqual(["cost", 3]);
  });

  test("honest work is not stopped: edit and retest, a command that does new work each time, research", async () => {
    const kit = await testPi({ pi, git: true, script: { evaluator: approve } });
    const retest = await play(kit, ({ index }) =>
      index === 44 ? FINISH[0] : index > 44 ? "Done." : index % 2 ? bash("exit 1") : write("a", `${index}`),
    );
    expect(retest.goal.status).toBe("complete");
    const criteria = [{ text: "Long enough", check: "test $(wc -l < log) -ge 30" }];
    const migrate = await play(
      kit,
      ({ index }) =>
        index > 24 && index % 2 ? "More to do." : bash("echo step >> log; git add -A; git commit -qm Step"),
      { criteria },
    );
    expect(migrate.goal).toMatchObject({ status: "complete", usage: { attempts: 6 } });
    const research = await play(
      kit,
      ({ index }) => (index < 25 ? call("read", { path: "log", offset: index + 1 }) : "It has 30 lines."),
      { criteria: [], evaluator: {} },
    );
    expect(research.goal).toMatchObject({
      status: "complete",
      outcome: { summary: "It has 30 lines.", changedFiles: [] },
    });
  });

  test("a silent tool is ended and the goal goes on; a quiet build within the limit is not", async () => {
    const kit = await testPi({ pi });
    const running = play(
      kit,
      [bash("echo $$ > pid; sleep 600"), bash("for i in 1 2 3 4 5 6; do sleep 0.5; echo $i; done"), ...FINISH],
      { limits: { idleSec: 2 } },
    );
    const pid = await pidIn(kit, "pid");
    const { goal, requests } = await running;
    expect([goal.status, goal.usage.attempts, isAlive(pid)]).toEqual(["complete", 2, false]);
    if (mode === "solo") expect(requests[1].fresh).toContain("Your tool gave no output for 2 seconds");
    else expect((await kit.client.workers()).workers.map(({ state }) => state)).toEqual(["stalled", "completed"]);
  });

  test("provider faults are retried, waited out, or stop the goal", async () => {
    const kit = await testPi({ pi, settings: { goal: { retryDelaysSec: [0.05, 0.05] } } });
    const seen = record(kit.client);
    const retried = await play(kit, [httpError(500), httpError(429), ...FINISH]);
    expect(retried.goal).toMatchObject({ status: "complete", usage: { attempts: 1, turns: 4 } });
    expect(retried.requests[2].body.messages).toEqual(retried.requests[0].body.messages);
    const limited = httpError(429, "Slow down");
    expect((await play(kit, [limited, limited, limited, "Back."])).goal.status).toBe("complete");
    expect(seen.of("goal/updated").filter(({ goal }) => goal.waitingFor?.kind === "provider")).toHaveLength(1);

    const spread = await play(kit, (request) =>
      request.index >= 16 ? "Back." : request.index % 4 === 3 ? busywork(request) : limited,
    );
    expect(spread.goal).toMatchObject({ status: "complete", usage: { attempts: 5 } });

    const stops = async (reply) =>
      play(kit, () => reply).then(({ goal, requests }) => [goal.status, goal.reason.code, requests.length]);
    expect(await stops(limited)).toEqual(["usage_limited", "rate_limit", 9]);
    expect(await stops(httpError(503))).toEqual(["blocked", "provider_error", 9]);
    expect(await stops(httpError(401, "Bad key"))).toEqual(["blocked", "provider_error", 1]);
    const [status, code] = await stops(httpError(429, "insufficient_quota: check your billing"));
    expect([status, code]).toEqual(["usage_limited", "quota"]);
  });

  test("a dialog reaches the host, and its time does not count as silence", async () => {
    const answered = latch();
    const kit = await testPi({
      pi,
      extensions: [fixture("ask-first")],
      onDialog: () => answered.then(() => ({ confirmed: true })),
    });
    const running = play(kit, FINISH, { limits: { idleSec: 2 } });
    await kit.model.request(role);
    expect((await goalWhere(kit.client, ({ waitingFor }) => waitingFor)).waitingFor).toEqual({
      kind: "dialog",
      until: null,
      note: "Allow this write?",
    });
    expect((await kit.client.wait({ timeoutMs: 2500 })).goal.activity).toBe("waiting");
    answered.open();
    expect((await running).goal).toMatchObject({ status: "complete", usage: { attempts: 1 } });
  });
});

describe.each(PIS)("Pi $version", (pi) => {
  test("the wait lasts until the provider's reset, and a pause cancels it", async () => {
    const kit = await testPi({ pi, script: { main: () => httpError(429, "Rate limit. Please try again in 10m.") } });
    await kit.client.create(DONE);
    const { waitingFor } = await goalWhere(kit.client, ({ waitingFor }) => waitingFor);
    expect((Date.parse(waitingFor.until) - Date.now()) / 1000).toBeCloseTo(600, -2);
    expect((await kit.client.pause()).goal).toMatchObject({ status: "paused", waitingFor: null, usage: { turns: 3 } });
  });

  test.each([
    ["requested", (client) => client.pause()],
    ["aborted", (client) => client.pi.request({ type: "abort" })],
  ])("a stop during Pi's own back-off is %s, and no retry follows", async (code, stop) => {
    const kit = await testPi({
      pi,
      script: { main: [httpError(500)] },
      settings: { retry: { baseDelayMs: 2000, provider: { maxRetries: 0 } } },
    });
    const backingOff = piEvent(kit.client, ({ type }) => type === "auto_retry_start");
    const cancelled = piEvent(kit.client, ({ type }) => type === "auto_retry_end");
    await kit.client.create(DONE);
    await backingOff;
    await stop(kit.client);
    expect((await kit.client.wait()).goal.reason.code).toBe(code);
    expect((await cancelled).success).toBe(false);
  });

  test("a deadline ends a wait, and runs on during a pause", async () => {
    const kit = await testPi({ pi, script: { main: [report("waiting"), ...FINISH] } });
    const { client } = kit;
    await client.create(DONE);
    await goalWhere(client, ({ waitingFor }) => waitingFor);
    await client.update({ limits: { deadline: new Date(Date.now() + 300).toISOString() } });
    expect((await client.wait()).goal).toMatchObject({
      status: "expired",
      reason: { code: "deadline" },
      usage: { turns: 1 },
    });
    expect((await refusal(client.resume())).kind).toBe("limit_reached");
    await client.resume({ limits: { deadline: null } });
    expect((await client.wait()).goal.status).toBe("complete");
  });

  test("a request that hangs is ended, and one that always does stops the goal", async () => {
    const kit = await testPi({ pi, script: { main: hang } });
    expect(await kit.client.run({ ...DONE, limits: { idleSec: 1 } })).toMatchObject({
      reason: { code: "no_progress" },
      usage: { attempts: 3 },
    });
    expect(kit.model.requests.at(-1).fresh).toContain("Your request gave no output");
  });
});
