import { approve, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { command, FINISH, has, PIS, testPi, workspace } from "../support/kit.ts";
import { lacksTmux, terminalPi } from "../support/terminal.ts";

describe.each(PIS)("Pi $version", (pi) => {
  test("a goal's work is listed, shown, reopened, undone and discarded, and a host is asked nothing", async () => {
    const dialogs = [];
    const kit = await testPi({
      pi,
      git: true,
      files: { "a.txt": "old\n" },
      script: {
        main: [write("a.txt", "new\x1b[31m\n"), "Half.", ...FINISH, write("more", ""), "Added."],
        evaluator: approve,
      },
      onDialog: (dialog) => dialogs.push(dialog) && { cancelled: true },
    });
    const { client } = kit;
    const goal = (text) => command(client, `/goal ${text}`);
    expect([await goal("log"), await goal("diff")]).toEqual(["No goal.", expect.stringContaining("has no goal")]);
    await goal("list all users in the admin page --check test -f done");
    await client.wait();
    expect(await goal("log")).toMatch(
      /^Attempt 1 · .*\d\d:\d\d · .*s · .*\$0\.\d+\n +unmet: ✗ c1\n +changed: a.txt[\s\S]*Attempt 2[\s\S]*Now: complete/,
    );
    expect(await goal("list")).toMatch(/complete +2 +\$[\d.]+ +list all users in the admin page/);
    expect(await goal("diff")).toMatch(/^2 files changed[\s\S]*-old\n\+new‹U\+001B›\[31m/);
    expect(await goal("diff 2")).not.toContain("a.txt");
    expect(await goal("accept")).toContain("no worktree");

    await goal("reopen also add more --check test -f more");
    expect((await client.wait()).goal).toMatchObject({ status: "complete", criteria: [{}, { check: "test -f more" }] });
    expect(await goal("rollback")).toContain("Give an attempt's number");
    const [, undo] = /To undo this: \/goal (rollback \w+)/.exec(await goal("rollback 0"));
    expect([kit.read("a.txt"), has(kit, "done")]).toEqual(["old\n", false]);
    await goal(undo);
    expect(await goal("discard")).toContain("Goal discarded");
    expect([has(kit, "more"), (await client.get()).goal, dialogs]).toEqual([true, null, []]);
  });

  test("a signal passes only after /goal resume --allow-signal", async () => {
    const kit = await testPi({
      pi,
      git: true,
      files: { "test/a.test.js": 'require("node:test")("fails", () => { throw new Error("no"); });\n' },
      script: { main: ({ index }) => (index === 0 ? write("test/a.test.js", "") : "Done.") },
    });
    const { client } = kit;
    const criteria = [{ text: "Tests pass", check: "node --test" }];
    const stopped = await client.run({ objective: "Fix it", criteria, evaluator: false, limits: { noProgress: null } });
    expect(stopped.reason.code).toBe("needs_input");
    await command(client, "/goal resume --allow-signal");
    expect((await client.wait()).goal).toMatchObject({
      status: "complete",
      outcome: { allowedSignals: expect.arrayContaining([expect.stringContaining("Allowed by the user")]) },
    });
  });

  test.skipIf(lacksTmux)("in a terminal, what overwrites or removes asks first, with No preselected", async () => {
    const space = await workspace({
      pi,
      git: true,
      files: { "a.txt": "old\n" },
      script: { worker: [write("a.txt", "line\n".repeat(60)), "Finished."], evaluator: approve },
    });
    const { sees, press, type } = await terminalPi(space);
    await type("/goal accept uploads over 2 MB --worktree --check sleep 1; grep line a.txt");
    await sees(/▸ check: sleep 1; grep line a.txt \(/);
    await sees(/goal: complete/);
    await type("/goal diff");
    await sees(/│ 1 file changed, \+60 -1[\s\S]*│ -old[\s\S]*\(30\/\d+\)/);
    press("Space");
    await sees(/\(60\/\d+\)/);
    press("Escape");
    await sees(/M +\+60 -1 +a.txt/);
    for (const [line, question] of [
      ["rollback 0", /as they were at the start\?[\s\S]*a.txt\s+→ No/],
      ["accept", /on your current branch\?[\s\S]*a.txt\s+→ No/],
      ["discard", /Discard the goal\?[\s\S]*→ No/],
    ]) {
      await type(`/goal ${line}`);
      await sees(question);
      press("Enter");
      await sees(/^(?![\s\S]*→ No)[\s\S]*Nothing was changed[\s\S]*goal: complete/);
    }
    expect(space.read("a.txt")).toBe("old\n");
    await type("/goal accept");
    await sees(/→ No/);
    press("Down", "Enter");
    await sees(/Accepted as commit/);
    expect(space.read("a.txt")).toMatch(/^line\n/);
  });
});
