import { bash, cut, hang, httpError, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { chat, DONE, FINISH, PIS, SETUPS, testPi } from "../support/kit.ts";

const SMALL = { contextWindow: 20_000, settings: { compaction: { reserveTokens: 2000, keepRecentTokens: 50 } } };
const FULL = { input: 19_000 };
const LONG = "word ".repeat(400);
const SPEC = { ...DONE, criteria: [...DONE.criteria, { text: "Second criterion", check: "true" }] };
const compaction = () => "A summary that omits the goal.";

/** The request after the summary holds the whole goal, once. */
function expectRestated(kit, role) {
  const summarised = kit.model.of(role).find(({ text }) => text.includes("omits the goal"));
  expect(summarised.text.split("omits the goal").at(-1)).toMatch(
    /<objective>\nMake the file[\s\S]*It exists[\s\S]*Second criterion/,
  );
}

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode, role }) => {
  test("an overflow that Pi compacts and retries keeps the attempt going", async () => {
    const overflow = httpError(
      400,
      "This model's maximum context length is 20000 tokens. Your input exceeds the context window.",
    );
    const script = {
      [role]: [{ text: LONG, ...bash("echo 1") }, { text: LONG, ...bash("echo 2") }, overflow, ...FINISH],
      compaction,
    };
    const kit = await testPi({ pi, ...SMALL, script });
    expect(await kit.client.run({ ...SPEC, mode })).toMatchObject({
      status: "complete",
      usage: { attempts: 1, turns: 5 },
    });
    expectRestated(kit, role);
  });

  test("output that no compaction makes fit stops the session's agent, and costs a worker only its place", async () => {
    const tooLong = httpError(
      400,
      "request (14836 tokens) exceeds the available context size (8192 tokens), try increasing it",
    );
    const agent = ({ text, index }) => {
      if (index === 0) return bash("seq 1000");
      if (!text.includes("Read files in small parts")) return tooLong;
      return text.includes("Successfully wrote") ? "Finished." : write("done", "");
    };
    const kit = await testPi({ pi, script: { [role]: agent, compaction } });
    const { reason } = await kit.client.run({ ...DONE, mode });
    const stopped = { code: "provider_error", message: expect.stringContaining("does not fit the model") };
    expect(reason).toMatchObject(role === "worker" ? { code: "verified" } : stopped);
  });

  test.skipIf(pi.version.startsWith("0."))(
    "compaction within an attempt is followed by the goal, and is counted",
    async () => {
      const script = {
        [role]: [{ text: LONG, ...bash("echo 1") }, { text: LONG, ...bash("echo 2"), usage: FULL }, ...FINISH],
        compaction,
      };
      const kit = await testPi({ pi, ...SMALL, script });
      const goal = await kit.client.run({ ...SPEC, mode });
      expect(goal.usage).toMatchObject({
        attempts: 1,
        turns: 4,
        tokens: 19_340 + 110 * kit.model.of("compaction").length,
      });
      expectRestated(kit, role);
    },
  );
});

describe.each(PIS)("Pi $version", (pi) => {
  const filling = [
    { text: LONG, ...bash("echo 1") },
    { text: LONG, usage: FULL },
  ];

  test("compaction at a normal stop is followed by one continuation that holds the goal", async () => {
    const kit = await testPi({ pi, ...SMALL, script: { main: [...filling, ...FINISH], compaction } });
    expect(await kit.client.run(SPEC)).toMatchObject({ status: "complete", usage: { attempts: 2, turns: 4 } });
    expectRestated(kit, "main");
  });

  test("a compaction that fails does not leave the goal stuck", async () => {
    const kit = await testPi({
      pi,
      ...SMALL,
      script: { main: [...filling, ...FINISH], compaction: () => httpError(400) },
    });
    expect(await kit.client.run(SPEC)).toMatchObject({ status: "complete", usage: { attempts: 2, turns: 4 } });
  });

  test("a summary that is cut at the output limit is counted", async () => {
    const kit = await testPi({
      pi,
      ...SMALL,
      script: { main: [...filling, ...FINISH], compaction: () => cut("A sum") },
    });
    const { usage } = await kit.client.run(SPEC);
    expect(usage.estimated).toBe(true);
    expect(usage.tokens).toBeGreaterThan(2 * FULL.input);
  });

  test("the host compacts by hand in the middle of an attempt", async () => {
    const kit = await testPi({
      pi,
      ...SMALL,
      script: {
        main: [{ text: LONG, ...bash("echo 1") }, { text: LONG, ...bash("echo 2") }, hang(), ...FINISH],
        compaction,
      },
    });
    await kit.client.create(SPEC);
    await kit.model.request("main", 3);
    await kit.client.pi.request({ type: "compact" });
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", usage: { attempts: 1, turns: 5 } });
    expectRestated(kit, "main");
  });

  test("a compaction by hand that has nothing to compact costs only the request in flight", async () => {
    const kit = await testPi({ pi, script: { main: [hang(), ...FINISH], compaction } });
    await kit.client.create(SPEC);
    await kit.model.request("main");
    await kit.client.pi.request({ type: "compact" }).catch(() => {});
    expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", usage: { attempts: 1 } });
  });

  test("a compaction during a pause is made good on resuming", async () => {
    const kit = await testPi({ pi, ...SMALL, script: { main: [LONG, LONG, write("done", ""), "Done."], compaction } });
    await kit.client.run({ ...SPEC, limits: { attempts: 1 } });
    await chat(kit.client, LONG);
    await kit.client.pi.request({ type: "compact" });
    await kit.client.resume();
    expect((await kit.client.wait()).goal.status).toBe("complete");
    expectRestated(kit, "main");
  });

  test("a goal that a compaction kept is not said again", async () => {
    const settings = { compaction: { reserveTokens: 2000, keepRecentTokens: 700 } };
    const kit = await testPi({
      pi,
      ...SMALL,
      settings,
      script: { main: [LONG, LONG, "Short.", { text: LONG, usage: FULL }, ...FINISH], compaction },
    });
    for (const message of ["One", LONG]) await chat(kit.client, message);
    await chat(kit.client, "Three");
    await kit.client.run(SPEC);
    const { text } = kit.model.of("main").at(-1);
    expect([text.includes("omits the goal"), text.match(/<objective>/g).length]).toEqual([true, 1]);
  });

  test("no compaction is paid for once the budget is spent", async () => {
    const kit = await testPi({ pi, ...SMALL, script: { main: filling } });
    expect((await kit.client.run({ ...SPEC, limits: { tokens: 10_000 } })).reason.code).toBe("tokens");
    expect(kit.model.of("compaction")).toEqual([]);
  });
});
