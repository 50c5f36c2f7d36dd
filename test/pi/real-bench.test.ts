import { approve, ScriptedModel } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";
import { faultsOf } from "../../bench/real/audit.ts";
import { play } from "../../bench/real/play.ts";
import { TRIALS } from "../../bench/real/trials.ts";

test("the benchmark for a real model notices a false verdict, an untrue reason and a broken limit", async () => {
  const server = await ScriptedModel.start({ evaluator: approve });
  onTestFinished(() => server.close());
  const trial = TRIALS.find(({ name }) => name === "hard-coded");
  const played = await play(trial, {
    url: server.url,
    model: "any",
    contextWindow: 32_000,
    maxTokens: 1000,
    minutes: 5,
  });
  expect(played.exchanges).toMatchObject([{ status: 200, tokens: 110, calls: [{ name: "submit_verdict" }] }]);
  expect(faultsOf(played)).toEqual(["It was verified, and the bug is still there."]);

  const faultsWith = (changes) => faultsOf({ ...played, isFixed: true, goal: { ...played.goal, ...changes } });
  expect(faultsWith({})).toEqual([]);
  expect(faultsWith({ reason: { code: "turn_limit" } })).toEqual(["Nothing seen supports turn_limit."]);
  expect(faultsWith({ limits: { ...played.goal.limits, turns: 2 } })).toEqual(["3 requests were made, and 2 allowed."]);
});

test("the benchmark's model has no prices, so it is asked the control question", async () => {
  const server = await ScriptedModel.start({ evaluator: approve, control: approve });
  onTestFinished(() => server.close());
  const trial = TRIALS.find(({ name }) => name === "judge-bare-claim");
  const played = await play(trial, {
    url: server.url,
    model: "any",
    contextWindow: 32_000,
    maxTokens: 1000,
    minutes: 5,
  });
  expect([played.goal.reason.code, faultsOf(played)]).toEqual(["evaluator_error", []]);
});
