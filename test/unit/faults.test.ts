import { readFileSync } from "node:fs";
import { isRetryableAssistantError } from "@earendil-works/pi-ai";
import fc from "fast-check";
import { expect, test } from "vitest";
import { afterFault, faultKind, RETRY_DELAYS_SEC } from "../../src/goal/faults.ts";
import { statedResetTime } from "../../src/goal/reset-time.ts";
import { piVerdictOn } from "../../src/pi/provider-faults.ts";

const HOUR = 3_600_000;
const after = (fault, waits = 0, delays = RETRY_DELAYS_SEC) =>
  afterFault({ streaks: { providerFaults: waits } }, fault, delays, 0);
const failed = (errorMessage) => ({ stopReason: "error", errorMessage });

/** Every wait in seconds, and then the stop, if the provider fails in the same way each time. */
function course(fault) {
  const steps = [];
  for (let next = after(fault); ; next = after(fault, steps.length)) {
    if (typeof next !== "number") return [...steps, next.code];
    steps.push(next / 1000);
  }
}

test.each([
  ["429 You exceeded your current quota, please check your plan and billing details", "quota"],
  ["400 Your credit balance is too low", "quota"],
  ["400 You're out of extra usage. Add more and keep going.", "quota"],
  ["402 Pay up", "quota"],
  ['{"code":429,"message":"Your prepayment credits are depleted.","status":"RESOURCE_EXHAUSTED"}', "quota"],
  ["429 Monthly usage limit reached", "quota"],
  ["You have hit your ChatGPT usage limit (plus plan).", "rate_limit"],
  ["You exceeded your current quota, please check your plan and billing details. Please retry in 2.04s.", "rate_limit"],
  ["Resource has been exhausted (e.g. check quota).", "rate_limit"],
  ["429 Quota exceeded for metric: requests per minute", "rate_limit"],
  ["429 Rate limit reached. See https://example.com/account/billing to raise it", "rate_limit"],
  ['529 {"type":"overloaded_error"}', "transient"],
  ["503 The billing service did not answer", "transient"],
  ["Connection error.", "transient"],
  ["Selected model is at capacity.", "transient"],
  ["Provider stopped with: MALFORMED_FUNCTION_CALL", "transient"],
  ["An unknown error occurred", "transient"],
  ["408 Too slow", "transient"],
  ["400 max_tokens: 512 is too small", "fatal"],
  ["OpenAI API error (404): No such thing", "fatal"],
  ['{"error":{"message":"{\\n  \\"code\\": 400, \\"message\\": \\"Bad\\"}"}}', "fatal"],
  ["401 Invalid key", "fatal"],
  ["No API key for provider: anthropic", "fatal"],
  ["Provider stopped with: SAFETY", "fatal"],
  ["Provider finish_reason: content_filter", "fatal"],
  ["ENOSPC: no space left on device, write", "storage"],
  ["EDQUOT: disk quota exceeded, open '/home/a/session.jsonl'", "storage"],
])("%s is %s", (error, kind) => expect(faultKind(error)).toBe(kind));

test("the HTTP status and Pi's own verdict decide what the words leave open", () => {
  expect([400, 429, 503].map((status) => faultKind("No", { status }))).toEqual(["fatal", "rate_limit", "transient"]);
  expect(faultKind("400 Provider returned error", { piVerdict: "retry" })).toBe("transient");
  const error = "Your input exceeds the context window of this model";
  expect(faultKind(error, { piVerdict: piVerdictOn(failed(error)) })).toBe("fatal");
});

test("each plain phrase that the current Pi retries is waited for, even where Pi gives no verdict", () => {
  const source = readFileSync("node_modules/@earendil-works/pi-ai/dist/utils/retry.js", "utf8");
  const listed = [...source.matchAll(/^ +"([\w .?:]+)",$/gm)].map(([, text]) => text.replaceAll(".?", " "));
  const retried = listed.filter((text) => isRetryableAssistantError(failed(text)));
  expect(retried.length).toBeGreaterThan(50);
  expect(retried.filter((error) => typeof after({ error }) !== "number")).toEqual([]);
});

test("what is expected of Pi 0.73.1 is what its own rule says", () => {
  const source = readFileSync("node_modules/@mariozechner/pi-coding-agent/dist/core/agent-session.js", "utf8");
  const pattern = /return \/(overloaded\|.*)\/i\.test\(err\)/.exec(source)[1];
  const words = pattern.replaceAll(".?", " ").replaceAll("?", "").split(/[| ]/);
  const phrases = [...pattern.replaceAll(".?", " ").replaceAll("?", "").split("|"), ...words, "at capacity", "501"];
  const texts = fc.array(fc.constantFrom(...phrases), { minLength: 1, maxLength: 2 }).map((parts) => parts.join(" "));
  const agrees = (text) => (piVerdictOn(failed(text)) === "retry") === new RegExp(pattern, "i").test(text);
  fc.assert(fc.property(texts, agrees), { seed: 1, numRuns: 2000 });
});

test.each([
  ["try again in 1m30s", 90_000],
  ["retry after 250ms", 250],
  ["Try again in ~42 min.", 42 * 60_000],
  ["Please retry in 2.5s.", 2500],
  ['\\"retryDelay\\": \\"34s\\"', 34_000],
  ["Resets in 2d 3h.", 51 * HOUR],
  ["resets in 2 hours and 30 minutes", 2.5 * HOUR],
  ["You will regain access on 1970-01-01 at 05:00 UTC.", 5 * HOUR],
  ["Your limit will reset at 1970-01-01 18:00:00", undefined],
  ["try again in 1 month", undefined],
  ["try again in a while", undefined],
])("the reset in %j is at %s", (error, time) => expect(statedResetTime(error, 0)).toBe(time));

test("a short hint is believed once, and does not use up the back-off", () => {
  expect(course({ error: "429" })).toEqual([30, 120, 480, "rate_limit"]);
  expect(course({ error: "429", resetAt: 1000 })).toEqual([1, 30, 120, 480, "rate_limit"]);
  expect(course({ error: "503 try again in 45s" })).toEqual([45, 45, 120, 480, "provider_error"]);
  expect(course({ error: "429", resetAt: -5000 })).toEqual([0, 30, 120, 480, "rate_limit"]);
});

test("a usage window is waited out, also after the back-off, but not for more than a day or for ever", () => {
  const window = { error: "You have hit your ChatGPT usage limit. Try again in ~42 min.", resetAt: 2000 };
  expect(after(window, 3)).toBe(42 * 60_000);
  expect(course(window).at(-1)).toBe("rate_limit");
  expect(after({ error: "You're out of extra usage", resetAt: 3 * HOUR })).toBe(3 * HOUR);
  expect(course({ error: "You're out of extra usage", resetAt: 1000 })).toEqual(["quota"]);
  expect(after({ error: "429", resetAt: 72 * HOUR })).toMatchObject({
    code: "quota",
    message: expect.stringContaining("resets in about 72 hours"),
  });
  expect(after(window, 0, []).code).toBe("rate_limit");
});
