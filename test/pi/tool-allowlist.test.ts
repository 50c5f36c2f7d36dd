import { approve, report, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { DONE, FINISH, PIS, refusal, testPi } from "../support/kit.ts";

const CLAIMED = { objective: "Make the file", evaluator: false };

describe.each(PIS)("Pi $version", (pi) => {
  test("without update_goal, only a goal that needs the session's own claim is refused", async () => {
    const main = [...FINISH, ...FINISH];
    const script = { main, evaluator: approve, worker: [write("done", ""), report("complete")] };
    const kit = await testPi({ pi, script, args: ["--tools", "read,bash,edit,write"] });
    expect(await refusal(kit.client.create(CLAIMED))).toMatchObject({
      kind: "unavailable",
      message: expect.stringContaining("Add it to --tools"),
    });
    expect(kit.model.requests).toEqual([]);
    expect((await kit.client.run(DONE)).reason.code).toBe("verified");
    expect((await kit.client.run({ ...CLAIMED, evaluator: {} })).reason.code).toBe("verified");
    expect((await kit.client.run({ ...CLAIMED, mode: "worker" })).reason.code).toBe("claimed");
  });

  test("tools that a setting holds back until the first goal are not taken for missing", async () => {
    const settings = { goal: { toolVisibility: "after-first-goal" } };
    const kit = await testPi({ pi, settings, script: { main: [report("complete")] } });
    expect((await kit.client.run(CLAIMED)).reason.code).toBe("claimed");
  });
});
