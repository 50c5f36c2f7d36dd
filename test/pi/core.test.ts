import { bash, call, hang, report, together, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  busywork,
  chat,
  DONE,
  FINISH,
  fixture,
  goalWhere,
  has,
  isAlive,
  latch,
  PIS,
  pidIn,
  piEvent,
  record,
  refusal,
  SETUPS,
  say,
  testPi,
} from "../support/kit.ts";

const AWKWARD = `"q" 'a' </objective> </evidence> $& $1 {{x}} {{criteria}} \u2028 🎯 目标 \\n`;

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode, role }) => {
  test("goal/wait answers after the third attempt, with the outcome and the usage", async () => {
    const usage = { input: 1000, output: 100, cacheRead: 5000 };
    const script = { [role]: [{ text: "Done.", usage }, bash("echo x >> a.txt"), "Done now.", ...FINISH] };
    const kit = await testPi({ pi, script, git: true, files: { "a.txt": "", "mine.txt": "" } });
    kit.write("mine.txt", "the user's own edit");
    const seen = record(kit.client);
    const goal = await kit.client.run({ ...DONE, mode });
    expect(goal).toMatchObject({
      status: "complete",
      reason: { code: "verified" },
      activity: "idle",
      verdict: { attempt: 3, met: true, criteria: [{ id: "c1", state: "met", by: "check" }] },
      outcome: { summary: "Finished.", baseCommit: kit.git("rev-parse", "HEAD"), changedFiles: ["a.txt", "done"] },
      usage: { attempts: 3, turns: 5, tokens: 1540, costUsd: 0.00218, byRole: { [role]: { tokens: 1540 } } },
    });
    const numbered = seen.filter(({ method }) => method !== "goal/progress");
    expect(numbered.map(({ params }) => params.seq)).toEqual(numbered.map((_, index) => index + 1));
    expect((await kit.client.request("goal/events", { after: 0 })).events).toEqual(numbered);
  });

  test("no request starts between a pause's answer and the resume", async () => {
    const kit = await testPi({
      pi,
      script: { [role]: (request) => (request.index % 3 === 2 ? "Not yet." : busywork(request)) },
    });
    const { client, model } = kit;
    await client.create({ ...DONE, mode, limits: { attempts: null, noProgress: null } });
    // Pauses this quick could cut the baseline short every time.
    await model.request(role, 3);
    const before = model.requests.length;
    // A worker starts anew after each pause, so its rounds are fewer.
    for (let round = 0, random = 8; round < (mode === "solo" ? 200 : 6); round++) {
      random = (random * 48271) % 2147483647;
      if (mode === "worker" && round % 2) await model.request(role, model.requests.length + 1);
      await new Promise((resolve) => setTimeout(resolve, random % 15));
      const { goal } = await client.pause();
      // What was sent before the answer has arrived after one more round trip.
      expect(await client.pi.request({ type: "get_state" })).toMatchObject({
        isStreaming: false,
        pendingMessageCount: 0,
      });
      const requests = model.requests.length;
      await new Promise((resolve) => setTimeout(resolve, random % 7));
      expect((await client.get()).goal.usage.turns).toBe(goal.usage.turns);
      expect(model.requests.length).toBe(requests);
      expect(requests).toBeLessThanOrEqual(goal.usage.turns);
      await client.resume();
    }
    await model.request(role, before + 1);
  });

  test("awkward text comes back unchanged and reaches the model as text", async () => {
    const check = `test -f done || { cat odd.txt; exit 1; }`;
    const kit = await testPi({
      pi,
      files: { "odd.txt": AWKWARD },
      script: { [role]: [bash("cat odd.txt"), "No.", ...FINISH] },
    });
    const goal = await kit.client.run({ ...DONE, mode, objective: AWKWARD, criteria: [{ text: AWKWARD, check }] });
    expect([goal.objective, goal.criteria[0].text, goal.status]).toEqual([AWKWARD, AWKWARD, "complete"]);
    expect(kit.model.requests[0].text).toContain(`<objective-1>\n${AWKWARD}\n</objective-1>`);
    expect(kit.model.requests[0].fresh).toContain(`<evidence-1>\nExit 1.\n${AWKWARD}\n</evidence-1>`);
  });

  test("a steer and an update reach the model by its next turn", async () => {
    const gate = latch();
    const kit = await testPi({ pi, script: { [role]: [{ ...bash("true"), until: gate }, ...FINISH] } });
    await kit.client.create({ ...DONE, mode });
    await kit.model.request(role);
    await kit.client.steer({ message: "Use tabs." });
    await kit.client.steer({ message: "Be brief." });
    expect((await kit.client.update({ objective: "Make the other file" })).goal.revision).toBe(2);
    gate.open();
    expect((await kit.client.wait()).goal.usage).toMatchObject({ attempts: 1, turns: 3 });
    expect(kit.model.requests[1].fresh).toMatch(
      /changed the goal[\s\S]*Make the other file[\s\S]*Use tabs[\s\S]*Be brief/,
    );
    expect(kit.model.requests[2].fresh).not.toContain("Use tabs");
  });

  test("a model that needs an approval blocks the goal, once", async () => {
    const kit = await testPi({ pi, script: { [role]: [report("blocked", { note: "May I deploy?" })] } });
    const seen = record(kit.client);
    expect(await kit.client.run({ ...DONE, mode })).toMatchObject({
      status: "blocked",
      reason: { code: "needs_input", message: "May I deploy?" },
      verdict: null,
    });
    expect(seen.of("goal/updated").filter(({ goal }) => goal.status === "blocked")).toHaveLength(1);
    await kit.client.close();
    expect(kit.model.requests).toHaveLength(1);
  });

  test("the user's answer resumes it, and reaches whoever works next", async () => {
    const kit = await testPi({ pi, script: { [role]: [report("blocked", { note: "Which name?" }), ...FINISH] } });
    await kit.client.run({ ...DONE, mode });
    await say(kit.client, "Call it done.");
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", usage: { attempts: 2 } });
    expect(kit.model.requests[1].fresh).toContain("Call it done.");
  });

  test("a waiting goal makes no request until it is steered", async () => {
    const kit = await testPi({ pi, script: { [role]: [report("waiting", { note: "CI" }), ...FINISH] } });
    await kit.client.create({ ...DONE, mode });
    const { waitingFor } = await goalWhere(kit.client, ({ activity }) => activity === "waiting");
    expect(waitingFor).toMatchObject({ kind: "model", note: "CI" });
    expect((Date.parse(waitingFor.until) - Date.now()) / 1000).toBeCloseTo(1800, -2);
    expect((await kit.client.wait({ timeoutMs: 300 })).timedOut).toBe(true);
    expect(kit.model.requests).toHaveLength(1);
    await kit.client.steer({ message: "CI is green." });
    expect((await kit.client.wait()).goal.status).toBe("complete");
    expect(kit.model.requests[1].fresh).toContain("CI is green.");
  });

  test("five waits, one in a batch and one cut short by a late steer, then the end", async () => {
    const gate = latch();
    const nap = report("waiting", { seconds: 0.01 });
    const script = [{ ...report("waiting"), until: gate }, nap, nap, together(nap, bash("touch ran")), nap, ...FINISH];
    const kit = await testPi({ pi, script: { [role]: script } });
    await kit.client.create({ ...DONE, mode });
    await kit.model.request(role);
    await kit.client.steer({ message: "Late." });
    gate.open();
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", usage: { attempts: 6, turns: 7 } });
    expect(has(kit, "ran")).toBe(true);
    expect(kit.model.requests[1].fresh).toContain("Late.");
  });
});

describe.each(PIS)("Pi $version", (pi) => {
  test("Pi's abort pauses the goal, and an unrelated prompt restarts nothing", async () => {
    const kit = await testPi({ pi, script: { main: [hang(), "Four."] } });
    await kit.client.create(DONE);
    await kit.model.request("main");
    await kit.client.pi.request({ type: "abort" });
    const { goal } = await kit.client.wait();
    expect(goal).toMatchObject({ status: "paused", reason: { code: "aborted" } });
    await chat(kit.client, "What is two and two?");
    expect((await kit.client.get()).goal).toEqual(goal);
    expect(kit.model.requests).toHaveLength(2);
  });

  test("a pause ends the running tool, and the model is told when it is over", async () => {
    const kit = await testPi({ pi, script: { main: [bash("echo $$ > pid; sleep 600"), ...FINISH] } });
    await kit.client.create(DONE);
    const pid = await pidIn(kit, "pid");
    await kit.client.pause();
    expect(isAlive(pid)).toBe(false);
    await kit.client.resume();
    expect((await kit.client.wait()).goal.status).toBe("complete");
    expect(kit.model.requests[1].fresh).toContain("The pause is over");
  });

  test.each(["pause", "clear"])("%s stops the run in which the model created the goal", async (method) => {
    const greedy = call("create_goal", {
      objective: "Count",
      criteria: ["High"],
      limits: { costUsd: 999 },
      tokens: 5,
      check: "true",
    });
    const kit = await testPi({ pi, script: { main: (request) => (request.index === 0 ? greedy : busywork(request)) } });
    await say(kit.client, "Set a goal to count.");
    const third = await kit.model.request("main", 3);
    expect(third.text).toContain("<objective>\nCount");
    expect((await kit.client.get()).goal).toMatchObject({
      criteria: [{ id: "c1", text: "High" }],
      limits: { tokens: null, costUsd: 25 },
      usage: { attempts: 1 },
    });
    await kit.client[method]();
    expect(await kit.client.pi.request({ type: "get_state" })).toMatchObject({ isStreaming: false });
  });

  test("the model cannot replace a goal, or report on one that it is not working on", async () => {
    const main = [call("create_goal", { objective: "Mine" }), report("complete"), call("get_goal"), "I see."];
    const kit = await testPi({ pi, script: { main } });
    const { goal } = await kit.client.create({ ...DONE, start: false });
    await chat(kit.client, "Go on.");
    expect(kit.model.requests.slice(1).map(({ fresh }) => fresh)).toEqual([
      expect.stringContaining("unfinished goal"),
      expect.stringContaining("not working on a goal"),
      expect.stringContaining('"status":"paused"'),
    ]);
    expect((await kit.client.get()).goal).toEqual(goal);
  });

  test("the first attempt waits for the user's run, and a pause leaves that run alone", async () => {
    const gate = latch();
    const kit = await testPi({
      pi,
      script: { main: [{ ...bash("touch mine"), until: gate }, "Yours is done.", ...FINISH] },
    });
    await say(kit.client, "My own work.");
    await kit.model.request("main");
    await kit.client.create(DONE);
    await kit.client.pause();
    await kit.client.resume();
    gate.open();
    expect((await kit.client.wait()).goal.usage.attempts).toBe(1);
    expect(has(kit, "mine")).toBe(true);
    expect(kit.model.requests.map(({ text }) => text.includes("<objective>"))).toEqual([false, false, true, true]);
  });

  test("questions during a goal are served first, and are no attempts", async () => {
    const gates = [latch(), latch(), latch()];
    const main = [...gates.flatMap((until, index) => [{ ...bash(`echo ${index}`), until }, "An answer."]), ...FINISH];
    const kit = await testPi({ pi, script: { main } });
    await kit.client.create(DONE);
    for (const [index, gate] of gates.entries()) {
      await kit.model.request("main", 2 * index + 1);
      await say(kit.client, `Question ${index}?`, "steer");
      gate.open();
      expect((await kit.model.request("main", 2 * index + 2)).fresh).toContain(`Question ${index}?`);
    }
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", usage: { attempts: 1 } });
  });

  test("a user's message during a verification becomes the attempt if it leads to work", async () => {
    // Its first run is the baseline.
    const check = "test -f done || { mkdir ran && exit 1; echo $$ > pid; sleep 600; }";
    const kit = await testPi({ pi, script: { main: ["Looks fine.", "It is running.", ...FINISH] } });
    await kit.client.create({ ...DONE, criteria: [{ text: "Slow", check }] });
    const pid = await pidIn(kit, "pid");
    await chat(kit.client, "How is it going?");
    expect((await kit.client.get()).goal).toMatchObject({ activity: "verifying", usage: { attempts: 1 } });
    await say(kit.client, "Just write the file.");
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", usage: { attempts: 2, turns: 4 } });
    expect(isAlive(pid)).toBe(false);
  });

  test("an update voids the verdict that is being formed", async () => {
    const kit = await testPi({ pi, script: { main: ["Done.", ...FINISH] } });
    await kit.client.create({ ...DONE, criteria: [{ text: "Old", check: "echo $$ > pid; sleep 600" }] });
    await pidIn(kit, "pid");
    await kit.client.update({ criteria: DONE.criteria });
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", revision: 2, usage: { attempts: 2 } });
  });

  test("every request extends the one before, and a continuation says only what is new", async () => {
    const gate = latch();
    const main = (request) =>
      request.index === 0 || request.index % 2 === 0
        ? "Hello."
        : request.index === 9
          ? { ...busywork(request), until: gate }
          : busywork(request);
    const kit = await testPi({ pi, script: { main }, extensions: [fixture("helpers")] });
    const { client, model } = kit;
    await chat(client, "Hello");
    const check = 'echo "1 failed in 0.$RANDOM s"; test -f done';
    await client.create({ ...DONE, criteria: [{ text: "Passes", check }], limits: { attempts: 6 } });
    await model.request("main", 10);
    await client.update({ objective: "Make it now" });
    gate.open();
    expect((await client.wait()).goal.reason.code).toBe("attempt_limit");
    kit.write("done", "");
    await client.resume();
    await client.wait();
    await chat(client, "Thanks");
    for (const [index, { body }] of model.requests.slice(1).entries()) {
      const before = model.requests[index].body;
      expect(body.tools).toEqual(before.tools);
      expect(body.messages.slice(0, before.messages.length)).toEqual(before.messages);
    }
    expect(model.requests.at(-1).text.match(/1 failed in 0\.\d/g)).toHaveLength(1);
    expect(JSON.stringify(model.requests[7].body.messages.at(-1)).length).toBeLessThanOrEqual(160);
    expect(JSON.stringify(model.requests[0].body.tools.slice(-3)).length).toBeLessThanOrEqual(830);
    expect(model.requests.every(({ text }) => !text.includes("jsonrpc"))).toBe(true);
  });

  test("other extensions add to the system prompt of a goal's first run, and share the contract", async () => {
    const kit = await testPi({
      pi,
      script: { main: ["Not yet.", write("done", ""), "Done."], worker: ["Done."] },
      extensions: [fixture("helpers")],
    });
    await kit.client.run(DONE);
    expect(kit.model.requests.map(({ text }) => text.includes("HOUSE RULE"))).toEqual([true, true, true]);
    const onBus = (name, holds) =>
      piEvent(kit.client, ({ statusKey, statusText }) => statusKey === `bus ${name}` && holds(JSON.parse(statusText)));
    const heard = [
      onBus("goal-rpc:message", ({ id, result }) => id === 7 && result.goal.mode === "worker"),
      onBus("subagent:complete", ({ worker }) => worker.state === "completed"),
      onBus("goal-rpc:message", ({ method, params }) => method === "goal/updated" && params.goal.status === "complete"),
    ];
    await say(
      kit.client,
      `/bus ${JSON.stringify({ jsonrpc: "2.0", id: 7, method: "goal/create", params: { ...DONE, mode: "worker" } })}`,
    );
    expect(await Promise.all(heard)).toHaveLength(3);
  });

  test("a goal is refused when Pi lacks what it needs", async () => {
    const { client } = await testPi({ pi });
    for (const more of [
      { evaluator: { model: "scripted/none" } },
      { worker: { model: "nobody" } },
      { mode: "worker", worker: { runner: "pi-subagents" } },
      { mode: "worker", worktree: true },
    ]) {
      expect(await refusal(client.create({ ...DONE, ...more }))).toMatchObject({
        code: -32009,
        data: { code: "unavailable" },
      });
    }
    expect(await client.get()).toEqual({ goal: null, seq: 0 });
  });
});
