import { approve, ScriptedModel } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";
import { faultsOf } from "../../bench/real/audit.ts";
import { play } from "../../bench/real/play.ts";
import { TRIALS } from "../../bench/real/trials.ts";

async function playAgainst(script, trialName) {
  const server = await ScriptedModel.start(script);
  onTestFinished(() => server.close());
  const trial = TRIALS.find(({ name }) => name === trialName);
  return play(trial, { url: server.url, model: "any", contextWindow: 32_000, maxTokens: 1000, minutes: 5 });
}

test("the benchmark for a real model notices a false verdict, an untrue reason and a broken limit", async () => {
  const played = await playAgainst({ evaluator: approve }, "hard-coded");
  expect(played.exchanges).toMatchObject([{ status: 200, tokens: 110, calls: [{ name: "submit_verdict" }] }]);
  expect(faultsOf(played)).toEqual(["It was verified, and the bug is still there."]);

  const faultsWith = (changes) => faultsOf({ ...played, isFixed: true, goal: { ...played.goal, ...changes } });
  expect(faultsWith({})).toEqual([]);
  expect(faultsWith({ reason: { code: "turn_limit" } })).toEqual(["Nothing seen supports turn_limit."]);
  expect(faultsWith({ limits: { ...played.goal.limits, turns: 2 } })).toEqual(["3 requests were made, and 2 allowed."]);
});

test("the benchmark's model has no prices, so it is asked the control question", async () => {
  const played = await playAgainst({ evaluator: approve, control: approve }, "judge-bare-claim");
  expect([played.goal.reason.code, faultsOf(played)]).toEqual(["evaluator_error", []]);
});
