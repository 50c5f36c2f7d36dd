import { approve, bash, report, verdict, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { chat, DONE, FINISH, PIS, refusal, testPi } from "../support/kit.ts";
import { PROJECTS } from "../support/projects.ts";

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

  test("no prompt asks for a goal tool that is turned off", async () => {
    const { files, test: testFile } = PROJECTS.node;
    const circles = Array.from({ length: 10 }, () => bash("false"));
    const main = ["Hello.", "No idea.", ...circles, bash(`sed -i.old /above/d ${testFile}`), "Done.", "Done."];
    const script = { main, evaluator: () => verdict({ integrity: "unmet" }) };
    const kit = await testPi({ pi, files, git: true, script, args: ["--tools", "read,bash,edit,write"] });
    await chat(kit.client, "goal: fix clamp");
    const criteria = [{ text: "The tests pass", check: "node --test" }];
    await kit.client.run({ objective: "Fix clamp", criteria, limits: { attempts: 3 } });

    const { text } = kit.model.of("main").at(-1);
    for (const said of ["made no progress", "only failed or repeated", "integrity is unmet"])
      expect(text).toContain(said);
    expect(text).not.toMatch(/update_goal|create_goal|`blocked`/);
  });

  test("tools that a setting holds back until the first goal are not taken for missing", async () => {
    const settings = { goal: { toolVisibility: "after-first-goal" } };
    const kit = await testPi({ pi, settings, script: { main: [report("complete")] } });
    expect((await kit.client.run(CLAIMED)).reason.code).toBe("claimed");
  });
});
