import { approve, startTestPi, write } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";

test("a claim does not complete a goal, but the work does", async () => {
  const script = { main: ["Done!", write("hello.txt", "hi"), "Now it is."], evaluator: approve };
  const kit = await startTestPi({ script });
  onTestFinished(kit.close);
  const goal = await kit.client.run({ objective: "Greet", criteria: [{ text: "It exists", check: "cat hello.txt" }] });
  expect(goal).toMatchObject({ status: "complete", usage: { attempts: 2 } });
}, 60_000);
