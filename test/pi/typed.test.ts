import { call, hang, httpError, report } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { command, PIS, piEvent, root, runToEnd, testPi, workspace } from "../support/kit.ts";

const NPM_PROJECT = { "package.json": '{"scripts": {"test": "test -f done"}}' };
const SKILL = "---\nname: tidy\ndescription: Tidies code.\n---\nALWAYS SORT THE IMPORTS.\n";

describe.each(PIS)("Pi $version", (pi) => {
  test("a slip starts nothing, and a host is asked no new question", async () => {
    const dialogs = [];
    const kit = await testPi({
      pi,
      files: { ...NPM_PROJECT, "tidy/SKILL.md": SKILL, "goal.json": '{"objective": "From a file"}' },
      args: ["--skill", "tidy"],
      script: { main: hang },
      onDialog: (dialog) => dialogs.push(dialog) && { confirmed: false },
    });
    const { client, model } = kit;
    const goal = async () => (await client.get()).goal;
    for (const [line, answer] of [
      ["cancel it", "To make that the objective, use /goal start cancel it"],
      ["steer use tabs", "There is no goal to steer"],
      ["--check npm test Make the tests pass", "Put it in quotes"],
      ["/skill:tydi the importer", "Pi has loaded no /skill:tydi"],
    ]) {
      expect(await command(client, `/goal ${line}`)).toContain(answer);
    }
    expect([await goal(), model.requests]).toEqual([null, []]);

    expect(await command(client, "/goal\n/skill:tidy the importer\nAdd a --verbose flag")).toBe("Goal started.");
    expect((await model.request("main")).text).toMatch(/the importer\nAdd a --verbose flag[\s\S]*ALWAYS SORT/);
    expect([(await goal()).criteria, dialogs]).toEqual([[], []]);
    expect(await command(client, "/goal status")).not.toContain("ALWAYS SORT");

    expect(await command(client, "/goal start using ESM")).toBe("The goal was kept.");
    expect(dialogs).toMatchObject([
      { message: "Now: /skill:tidy the importer Add a --verbose flag\nNew: start using ESM" },
    ]);
    await command(client, "/goal pause it");
    expect(await command(client, "/goal steer keep --check as it is")).toContain("after /goal resume");
    await command(client, "/goal resume and use toLowerCase --attempts 5");
    expect((await model.request("main", 2)).text).toMatch(/keep --check as it is[\s\S]*and use toLowerCase\n/);
    expect((await goal()).limits.attempts).toBe(5);

    await command(client, "/goal clear");
    await command(client, "/goal --file goal.json --check auto --no-test-changes");
    expect(await goal()).toMatchObject({
      objective: "From a file",
      criteria: [{ check: "npm run test" }],
      allowTestChanges: false,
    });
  });

  test("the widget marks an estimated cost, and says until when it waits for the provider", async () => {
    const kit = await testPi({
      pi,
      args: ["--model", "scripted/free"],
      settings: { retry: { enabled: false }, goal: { retryDelaysSec: [600] } },
      script: { main: ({ index }) => (index === 0 ? "Not yet." : httpError(503, "Overloaded")) },
    });
    const waiting = piEvent(kit.client, ({ widgetLines }) => widgetLines?.some((line) => line.includes("waiting")));
    await command(kit.client, "/goal Make it --check false");
    expect((await waiting).widgetLines.join("\n")).toMatch(/waiting for the provider until .*\d\d:\d\d .* ~\$0/);
  });

  test("the editor holds the whole spec, and a criterion can be mended or removed", async () => {
    let edit;
    const kit = await testPi({ pi, onDialog: ({ prefill }) => ({ value: edit(prefill) }) });
    const { client } = kit;
    const criteria = [{ text: "`npm tset` passes", check: "npm tset", timeoutSec: 9 }, "Neat", "Fast"];
    await client.create({ objective: "Fix\nit \x1b[31m", criteria, start: false });
    const editWith = (change) => {
      edit = change;
      return command(client, "/goal edit");
    };
    expect(await editWith((text) => text)).toBe("The goal is unchanged.");
    expect(await editWith((text) => text.replace(",", ""))).toMatch(/^The goal:4:5: not valid JSON/);
    await editWith((text) =>
      text.replace('"check": "npm tset"', '"check": "npm test"').replace(/,\s*\{[^{]*"Fast"\s*\}/, ""),
    );
    expect(await command(client, "/goal edit --remove c9")).toContain('no criterion "c9"');
    await command(client, "/goal edit --remove c2 --check npm run lint");
    expect((await client.get()).goal).toMatchObject({
      objective: "Fix\nit \x1b[31m",
      criteria: [{ id: "c1", text: "`npm test` passes", check: "npm test", timeoutSec: 9 }, { check: "npm run lint" }],
    });
  });

  test("a hidden check reaches no model, no state file and no printed line", async () => {
    const space = await workspace({
      pi,
      script: { main: ["Done.", call("get_goal"), report("blocked", { note: "What is missing?" })] },
    });
    const line = "/goal Make it --hidden-check 'echo SECRET-$((6 * 7)); false'";
    const args = ["-e", root(), "--goal-state-file", "state.json", "-p", line, "/goal status"];
    const { code, stdout, stderr } = await runToEnd(space, [...pi.command, ...args]);
    const seen = { printed: stdout + stderr, state: space.read("state.json"), sent: space.model.requests.at(-1).text };
    expect(code).toBe(4);
    expect(space.model.requests.at(-1).fresh).toMatch(/"hidden":true[\s\S]*"state":"unmet"/);
    for (const text of Object.values(seen)) {
      expect(text).toContain("A hidden check passes");
      expect(text).not.toContain("SECRET");
    }
  });

  test("neither a project's settings nor the model can set a command to run", async () => {
    const wishes = {
      objective: "Make it",
      onStop: "touch model",
      allowTestChanges: true,
      mode: "worker",
      worktree: { setup: "touch model" },
    };
    const space = await workspace({
      pi,
      files: { ".pi/settings.json": '{"goal": {"onStop": "touch project", "limits": {"turns": 7}}}' },
      script: { main: ({ fresh }) => (fresh.includes("Set a goal") ? call("create_goal", wishes) : report("blocked")) },
    });
    const trust = pi.version.startsWith("0.") ? [] : ["--approve"];
    const run = async () => {
      const args = ["-e", root(), ...trust, "--goal-state-file", "state.json", "-p", "Set a goal."];
      const { stderr } = await runToEnd(space, [...pi.command, ...args]);
      expect(stderr).toContain("this project's goal.onStop is ignored");
      const { onStop, allowTestChanges, worktree, limits } = JSON.parse(space.read("state.json")).goal;
      return [onStop, allowTestChanges, worktree, limits.turns];
    };
    expect(await run()).toEqual([undefined, undefined, false, 7]);
    await runToEnd(space, [...pi.command, "-e", root(), ...trust, "-p", "/goal settings onStop touch mine"]);
    expect(await run()).toEqual(["touch mine", undefined, false, 7]);
  });
});
