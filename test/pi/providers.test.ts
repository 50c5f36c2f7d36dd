// Faults and usage in the wire formats of real providers, through Pi's own clients for them.
import { existsSync } from "node:fs";
import { APIS, approve, bash, cut, httpError, report, verdict, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  CURRENT,
  DONE,
  FINISH,
  goalWhere,
  has,
  PIS,
  record,
  root,
  runToEnd,
  testPi,
  workspace,
} from "../support/kit.ts";
import { play } from "../support/play.ts";

const NO_PI_RETRIES = { retry: { enabled: false, provider: { maxRetries: 0 } }, goal: { retryDelaysSec: [0.01] } };
const GEMINI_QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const inMinutes = (minutes) => Math.round(Date.now() / 1000) + minutes * 60;

/** For each format: faults that pass, and faults that stop the goal, with the reason. */
const FAULTS = {
  "openai-completions": {
    passing: [httpError(400, "Provider returned error"), { streamError: "Selected model is at capacity." }],
    lasting: [
      [httpError(402, "Insufficient credits"), "quota"],
      [{ finishReason: "content_filter" }, "provider_error"],
    ],
  },
  "anthropic-messages": {
    passing: [
      httpError(529, "Overloaded"),
      httpError(429, "This request would exceed your rate limit", { "retry-after": "0" }),
      { text: "Half", streamError: "Unable to complete this request right now." },
    ],
    lasting: [
      [httpError(400, "You're out of extra usage. Add more and keep going."), "quota"],
      [httpError(400, "Your credit balance is too low to access the API."), "quota"],
      [httpError(401, "invalid x-api-key"), "provider_error"],
    ],
  },
  "openai-responses": {
    passing: [
      { streamError: "We're currently experiencing high demand." },
      { streamError: "stream disconnected before completion" },
    ],
    lasting: [
      [httpError(429, GEMINI_QUOTA, {}, { code: "insufficient_quota" }), "quota"],
      [httpError(404, "No such model"), "provider_error"],
    ],
  },
  "openai-codex-responses": {
    passing: [httpError(503, "Please wait"), httpError(429, "Slow down", { "retry-after": "0" })],
    lasting: [[httpError(400, "Unsupported parameter"), "provider_error"]],
  },
  "google-generative-ai": {
    passing: [
      httpError(429, `${GEMINI_QUOTA} Please retry in 0.04s.`),
      httpError(429, "Resource has been exhausted (e.g. check quota)."),
      httpError(503, "This model is currently experiencing high demand."),
      { finishReason: "MALFORMED_FUNCTION_CALL" },
    ],
    lasting: [[httpError(400, "Request contains an invalid argument."), "provider_error"]],
  },
};

describe.each(PIS.flatMap((pi) => APIS.map((api) => ({ pi, api }))))("Pi $pi.version, $api", ({ pi, api }) => {
  test("usage is counted or estimated, passing faults are waited for, and lasting ones stop the goal", async () => {
    const kit = await testPi({ pi, api, settings: NO_PI_RETRIES });
    const usage = { input: 1000, output: 50, cacheRead: 2000 };
    const counted = await play(kit, [
      { ...bash("echo seen-$((6 * 7)); touch done"), usage },
      { text: "Done.", usage },
    ]);
    expect(counted.goal).toMatchObject({ status: "complete", usage: { tokens: 2100, estimated: false } });
    expect(counted.goal.usage.costUsd).toBeCloseTo(0.0026, 6);
    expect(counted.requests[1].fresh).toContain("seen-42");

    const silent = await play(kit, [{ text: "Done.", usage: null }]);
    expect(silent.goal.usage.estimated).toBe(true);
    expect(silent.goal.usage.tokens / (silent.requests[0].bytes / 4)).toBeCloseTo(1, 1);

    // The Codex client of Pi 0.73.1 sends a failed request four times, whatever the settings say.
    const tries = api === "openai-codex-responses" && pi !== CURRENT ? 4 : 1;
    const seen = record(kit.client);
    const { passing, lasting } = FAULTS[api];
    const faults = tries === 1 ? passing : passing.slice(0, 1);
    const lines = faults.flatMap((fault, index) => [...Array(tries).fill(fault), bash(`echo ${index}`)]);
    expect((await play(kit, [...lines, "Done."])).goal.status).toBe("complete");
    const waits = seen.of("goal/updated").filter(({ goal }) => goal.waitingFor?.kind === "provider");
    expect(waits).toHaveLength(faults.length);

    for (const [fault, code] of lasting) {
      const { goal, requests } = await play(kit, () => fault);
      expect([goal.reason.code, requests.length], goal.reason.message).toEqual([code, tries]);
    }
  });

  test("no call of a reply that was cut is run, and the stop names the cause", async () => {
    const kit = await testPi({ pi, api, script: { evaluator: () => cut(verdict({ objective: "met" })) } });
    const { goal } = await play(kit, [cut(write("half", "The first ha")), cut(report("blocked")), "Done.", "Done."], {
      criteria: [],
      evaluator: {},
    });
    expect(has(kit, "half")).toBe(false);
    expect(goal.reason).toMatchObject({ code: "evaluator_error", message: expect.stringContaining("output limit") });
  });
});

describe.each(PIS)("Pi $version", (pi) => {
  test.each([
    ["an HTTP response", (limit) => httpError(429, limit.message, {}, limit)],
    ["its WebSocket's event", (limit) => ({ streamError: { type: "error", error: limit, status_code: 429 } })],
  ])("a usage window that Codex names in %s is waited out, and a pause ends the wait", async (_, reply) => {
    const message = "The usage limit has been reached";
    const limit = { type: "usage_limit_reached", message, plan_type: "plus", resets_at: inMinutes(42) };
    const script = { worker: () => reply(limit) };
    const { client } = await testPi({ pi, api: "openai-codex-responses", script });
    await client.create({ ...DONE, mode: "worker" });
    const { waitingFor } = await goalWhere(client, (goal) => goal.waitingFor || goal.reason);
    expect(waitingFor).toMatchObject({ kind: "provider", note: expect.stringContaining("usage limit") });
    expect(Math.abs(Date.parse(waitingFor.until) / 1000 - limit.resets_at)).toBeLessThan(60);
    expect((await client.pause()).goal).toMatchObject({ status: "paused", waitingFor: null });
  });

  test("Pi's own retry is left to recover, and a lack of quota is no abort", async () => {
    const settings = { retry: { maxRetries: 3, baseDelayMs: 20, provider: { maxRetries: 0 } } };
    const kit = await testPi({ pi, api: "google-generative-ai", settings });
    const recovered = await play(kit, [httpError(429, "Resource has been exhausted (e.g. check quota)."), ...FINISH]);
    expect(recovered.goal).toMatchObject({ status: "complete", usage: { attempts: 1 } });
    const { goal } = await play(kit, () => httpError(429, "Your prepayment credits are depleted."));
    expect([goal.status, goal.reason.code]).toEqual(["usage_limited", "quota"]);
  });

  test("the evaluator's passing fault is waited for too", async () => {
    const script = { main: ["Done."], evaluator: [{ streamError: "The model is at capacity." }, approve] };
    const { client } = await testPi({ pi, api: "openai-responses", script, settings: NO_PI_RETRIES });
    expect((await client.run({ objective: "Say done" })).reason.code).toBe("verified");
  });

  test("replies that are always cut stop the goal with the cause", async () => {
    const kit = await testPi({ pi });
    const talk = await play(kit, () => cut("I will begin by"));
    expect(talk.goal.reason).toMatchObject({ code: "no_progress", message: expect.stringContaining("output limit") });
    expect(talk.requests[1].fresh).toContain("Your last reply was cut");
    const calls = await play(kit, () => cut(write("done", "Long")));
    expect(calls.goal.reason).toMatchObject({ code: "no_progress", message: expect.stringContaining("output limit") });
  });
});

test.runIf(CURRENT)("the running Pi's own retry rule is asked, and the reset in a header is waited for", async () => {
  const kit = await testPi({ pi: CURRENT, api: "anthropic-messages", settings: NO_PI_RETRIES });
  const { client } = kit;
  // No rule but the current Pi's takes this 400 for a passing fault.
  expect((await play(kit, [httpError(400, "schema_enforcement_failed"), ...FINISH])).goal.status).toBe("complete");

  kit.model.script.main = () => httpError(429, "This would exceed your rate limit.", { "retry-after": "7200" });
  await client.create({ ...DONE, replace: true });
  const { waitingFor } = await goalWhere(client, (goal) => goal.waitingFor);
  expect((Date.parse(waitingFor.until) - Date.now()) / 60_000).toBeCloseTo(120, 0);
});

test.runIf(CURRENT && existsSync("/dev/full"))("a full disk under Pi's session is a storage error", async () => {
  const main = [bash("ln -sf /dev/full ../session.jsonl"), "Done."];
  const space = await workspace({ pi: CURRENT, script: { main } });
  const goal = ["-p", "/goal Fill the disk", "--goal-state-file", "state.json"];
  await runToEnd(space, [...CURRENT.command, "-e", root("src/extension.ts"), "--session", "../session.jsonl", ...goal]);
  expect(space.read("state.json")).toMatch(/storage_error[^}]*no space left/);
});
