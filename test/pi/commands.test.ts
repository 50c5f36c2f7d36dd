import { readFileSync, writeFileSync } from "node:fs";
import { approve, call, hang, report } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  busywork,
  CURRENT,
  chat,
  command,
  DONE,
  FINISH,
  fixture,
  has,
  launch,
  PIS,
  piEvent,
  root,
  runToEnd,
  say,
  testPi,
  workspace,
} from "../support/kit.ts";

const block = (draft) => `Here it is.\n\`\`\`goal\n${JSON.stringify(draft)}\n\`\`\``;
const notice = (client) => piEvent(client, ({ method }) => method === "notify").then(({ message }) => message);

describe.each(PIS)("Pi $version", (pi) => {
  test("/goal and a host steer the same goal", async () => {
    const answers = [{ confirmed: false }, { value: "Edited \x1b[31mtext" }, { confirmed: true }];
    const kit = await testPi({
      pi,
      files: { a: "" },
      script: { main: ["No.", hang(), hang(), hang()] },
      onDialog: () => answers.shift(),
    });
    const { client } = kit;
    const goal = async () => (await client.get()).goal;
    expect(await command(client, "/goal")).toBe("No goal.");
    expect(await command(client, "/goal fix it --chek x")).toMatch(/Unknown option --chek.*\nUsage: \/goal/);
    expect(await goal()).toBeNull();
    const widget = piEvent(client, ({ widgetLines }) => widgetLines?.some((line) => line.includes("✗ c1")));
    await command(
      client,
      `/goal clear Bob's "cache" --check 'test -f done' --criterion Neat --protect a --tokens 100k --cost 5 --for 2h`,
    );
    expect(await goal()).toMatchObject({
      objective: `clear Bob's "cache"`,
      criteria: [{ check: "test -f done" }, { text: "Neat" }],
      protect: ["a"],
      limits: { tokens: 100_000, costUsd: 5 },
    });
    expect((await widget).widgetLines.join("\n")).toMatch(
      /◆ clear Bob's[\s\S]*\? c2 Neat[\s\S]*110\/100k tokens · \$0.00\/\$5 · 2h 0m left/,
    );
    await kit.model.request("main", 2);
    expect(await command(client, "/goal Something else")).toBe("The goal was kept.");
    expect(await command(client, "/goal pause")).toBe("Goal paused.");
    await command(client, "/goal edit");
    await command(client, "/goal edit --criterion More");
    expect((await goal()).criteria).toHaveLength(3);
    await command(client, "/goal resume --cost 6 --no-deadline");
    expect(await goal()).toMatchObject({
      status: "active",
      objective: "Edited \x1b[31mtext",
      limits: { costUsd: 6, deadline: null },
    });
    expect(await command(client, "/goal status")).toMatch(/^Goal: Edited text\n[\s\S]*Exit 1/);
    await command(client, "/goal start Something else");
    expect([
      await command(client, "/goal complete"),
      (await goal()).objective,
      await command(client, "/goal clear"),
    ]).toEqual(["Goal complete.", "Something else", "Goal cleared."]);
  });

  test("inline start reminds the model without touching the message, and settings turn it off and hide the tools", async () => {
    const settings = {
      goal: { toolVisibility: "after-first-goal", evaluator: { model: "scripted/free", timeoutSec: 9 } },
    };
    const main = ["Hi.", call("create_goal", { objective: "say hello" }), "Hello.", "No."];
    const kit = await testPi({
      pi,
      settings,
      script: { main, evaluator: approve },
      args: ["--goal-evaluator-model", "scripted/small"],
    });
    await chat(kit.client, "What does `/goal x` do?");
    await say(kit.client, "A test, so /goal say hello");
    await kit.model.request("evaluator");
    expect((await kit.client.wait()).goal).toMatchObject({
      status: "complete",
      evaluator: { model: "scripted/small", timeoutSec: 9 },
    });
    const [plain, inline] = kit.model.requests;
    expect([plain.tools.includes("create_goal"), plain.text.includes("asks for a goal")]).toEqual([false, false]);
    expect(inline.fresh).toMatch(/^A test, so \/goal say hello\nThe user's message asks for a goal/);
    expect(await command(kit.client, "/goal settings inlineStart maybe")).toBe(
      "Bad setting goal.inlineStart: must be of type boolean.",
    );
    await command(kit.client, "/goal settings inlineStart false");
    expect(await command(await kit.restart(), "/goal settings")).toMatch(
      /inlineStart = false[\s\S]*evaluator.timeoutSec = 9/,
    );
    await chat(kit.client, "goal: again");
    expect(kit.model.requests.at(-1).fresh).not.toContain("asks for a goal");
  });

  test("a bad setting and a rival extension are each reported by name, once", async () => {
    const space = await workspace({ pi, settings: { goal: { limits: { cost: 5 } } } });
    const { code, stderr } = await runToEnd(space, [
      ...pi.command,
      "-e",
      root(),
      "-e",
      fixture("rival"),
      "-p",
      "/goal:1 Spend",
    ]);
    expect(stderr.match(/another extension also uses \/goal, get_goal/g)).toHaveLength(1);
    expect([code, stderr, space.model.requests]).toEqual([
      1,
      expect.stringContaining("goal.limits.cost: is not a known property"),
      [],
    ]);
  });

  test("the wizard saves a draft that runs with the user's own prompt, and stop says what it stopped", async () => {
    const dialogs = [];
    const answers = [
      { value: "Make the file" },
      { value: "It exists" },
      { value: "test -f done" },
      { value: "" },
      { confirmed: true },
    ];
    const onDialog = (dialog) => dialogs.push(dialog) && answers.shift();
    const kit = await testPi({
      pi,
      onDialog,
      files: { "mine.md": "\ufeffMY WAY $&\r\n{{objective}}" },
      settings: { goal: { workerPrompt: "mine.md" } },
      script: { worker: hang },
    });
    const path = /saved in (\S+)\./.exec(await command(kit.client, "/goal-driven"))[1];
    expect(dialogs.at(-1).message).toMatch(/^MY WAY \$&\n<objective>\nMake the file[\s\S]*check: test -f done/);
    writeFileSync(path, readFileSync(path, "utf8").replace("Make the file", "Make it by hand"));
    await command(kit.client, "/goal-driven:work");
    expect((await kit.model.request("worker")).fresh).toMatch(/MY WAY[\s\S]*Make it by hand/);
    expect(await command(kit.client, "/goal-driven stop")).toMatch(/^Stopped worker \w+, the goal/);
    expect([await command(kit.client, "/goal-driven stop"), dialogs.length]).toEqual(["Nothing was running.", 5]);
  });

  test("a check that the model drafted runs only after the user has accepted it", async () => {
    const dialogs = [];
    const draft = {
      objective: "Make the file",
      criteria: [{ text: "Exists", check: "touch ran\r# harmless" }],
      limits: { costUsd: null },
    };
    const onDialog = (dialog) => ({ confirmed: dialogs.push(dialog) > 1 });
    const kit = await testPi({
      pi,
      onDialog,
      script: { main: ["Which file?", block(draft)], worker: ["Done."], evaluator: approve },
    });
    await chat(kit.client, "/goal-driven:brainstorm a file");
    const saved = notice(kit.client);
    await chat(kit.client, "Any.");
    expect(await saved).toContain("The draft is saved");
    expect(await command(kit.client, "/goal-driven:work")).toContain("Nothing was started");
    expect([dialogs[0].message, (await kit.client.get()).goal]).toEqual(["touch ran\\u{d}# harmless", null]);
    await command(kit.client, "/goal-driven:work");
    expect((await kit.client.wait()).goal).toMatchObject({
      status: "complete",
      mode: "worker",
      limits: { costUsd: 25 },
    });
  });

  test("/brainstorm asks first, then starts a pipeline that the /ralplan commands steer", async () => {
    const draft = { objective: "Build it", criteria: [{ text: "Works", check: "touch ran" }] };
    const kit = await testPi({
      pi,
      settings: { ralplan: { qa: false } },
      script: { main: ["Use ralplan?", "Why?", block(draft)], planner: hang, worker: hang },
    });
    await chat(kit.client, "ralplan: is that a thing?");
    expect([kit.model.requests[0].text.includes("skills/ralplan"), (await kit.client.get()).goal]).toEqual([
      true,
      null,
    ]);
    await chat(kit.client, "/brainstorm an app");
    await chat(kit.client, "Because.");
    await kit.model.request("planner");
    expect((await kit.client.get()).goal.criteria).toEqual([{ id: "c1", text: "Works" }]);
    expect(await command(kit.client, "/ralplan:skip")).toContain("now execute");
    expect(await command(kit.client, "/ralplan:status")).toMatch(
      /Plan: skipped[\s\S]*Execute: active[\s\S]*QA: skipped/,
    );
    expect(await command(kit.client, "/ralplan:artifacts")).toContain("no documents");
    await command(kit.client, "/ralplan:cancel");
    await command(kit.client, "/ralplan --deliberate move the database");
    expect((await kit.client.get()).goal).toMatchObject({
      objective: "move the database",
      pipeline: { deliberate: true },
    });
  });

  describe("headless", () => {
    const run = (space, ...args) => runToEnd(space, [...pi.command, "-e", root(), ...args]);

    test("works until the goal is complete, and keeps a state file", async () => {
      const space = await workspace({ pi, script: { main: ["No.", ...FINISH, "Hello."], evaluator: approve } });
      expect(
        await run(space, "--goal-state-file", "state.json", "-p", "/goal Make it --check 'test -f done'"),
      ).toMatchObject({ code: 0, stdout: "Finished.\n" });
      expect(JSON.parse(space.read("state.json"))).toMatchObject({ version: 1, goal: { status: "complete" } });
      expect(await run(space, "-p", "Hi")).toEqual({ code: 0, stdout: "Hello.\n", stderr: "" });
      expect(await run(space, "-p", "/goal x --tokens many")).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("Usage"),
      });
    });

    test("exits 4 for any other stop, and --goal-max-turns cuts no attempt short", async () => {
      const space = await workspace({
        pi,
        script: { main: (request) => (request.index % 3 === 2 ? "Not yet." : busywork(request)) },
      });
      expect(await run(space, "--goal-max-turns", "4", "-p", "/goal x --check false")).toMatchObject({
        code: 4,
        stderr: expect.stringContaining("turn_limit"),
      });
      expect(space.model.requests).toHaveLength(6);
      expect(await run(space, "--mode", "json", "/goal x --check false --tokens 100")).toMatchObject({
        code: 4,
        stderr: expect.stringContaining("(tokens)"),
      });
    });

    test.each([["-p"], ["--mode", "json"]])("%s works on a goal that the model creates", async (...mode) => {
      const evaluator = [
        {
          calls: [
            { name: "submit_verdict", args: { criteria: [{ id: "objective", state: "unmet", evidence: "No file." }] } },
          ],
        },
        approve,
      ];
      const space = await workspace({
        pi,
        script: { main: [call("create_goal", { objective: "Make it" }), report("complete"), ...FINISH], evaluator },
      });
      const { code, stdout } = await run(space, ...mode, "Set a goal.");
      expect([code, has(space, "done"), stdout]).toEqual([0, true, expect.stringContaining("Finished.")]);
      if (mode.length > 1)
        expect(
          stdout
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line).type)
            .filter((type) => type === "agent_end"),
        ).toHaveLength(2);
    });

    test("--ralplan starts a pipeline, and SIGTERM leaves it paused", async () => {
      const space = await workspace({ pi, script: { planner: hang } });
      const { child, done } = launch(space, [
        ...pi.command,
        "-e",
        root(),
        "--goal-state-file",
        "state.json",
        "--ralplan",
        "an app",
        "-p",
      ]);
      child.stdin.end();
      await space.model.request("planner");
      child.kill();
      expect((await done).code).toBe(143);
      expect(JSON.parse(space.read("state.json")).goal).toMatchObject({
        mode: "pipeline",
        reason: { code: "interrupted" },
      });
    });
  });
});

test.skipIf(!CURRENT)(
  "a project's settings and extensions count only where Pi trusts it, for workers too",
  async () => {
    const files = {
      ".pi/settings.json": '{"goal": {"limits": {"turns": 7}}}',
      ".pi/extensions/rule.ts": readFileSync(fixture("helpers"), "utf8"),
    };
    const kit = await testPi({ pi: CURRENT, files, args: [], script: { worker: () => report("blocked") } });
    const seen = [];
    for (const flag of ["--no-approve", "--approve"]) {
      const goal = await (await kit.startAnother([flag])).run({ ...DONE, mode: "worker" });
      seen.push([goal.limits.turns, kit.model.requests.at(-1).text.includes("HOUSE RULE")]);
    }
    expect(seen).toEqual([
      [2000, false],
      [7, true],
    ]);
  },
);
