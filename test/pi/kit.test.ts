import { approve, plan, report, startTestPi } from "pi-goalctl/testing";
import { expect, test } from "vitest";
import { DONE, FINISH } from "../support/kit.ts";

test("a scripted plan is accepted, and replies that nobody asked for are reported", async () => {
  const judges = { architect: approve, critic: approve, reviewer: approve };
  const script = { ...judges, planner: [plan()], worker: [FINISH[0], report("complete"), "Spare.", "Spare too."] };
  const kit = await startTestPi({ script, git: true, failOnUnused: true });
  try {
    expect((await kit.client.run({ ...DONE, mode: "pipeline" })).status).toBe("complete");
    expect(kit.model.unused()).toEqual({ worker: 2 });
  } finally {
    await expect(kit.close()).rejects.toThrow("Scripted replies were not used: 2 of the worker role.");
  }
});
