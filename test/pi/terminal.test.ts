import { approve, bash, hang, plan, report, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { eventually, FINISH, fixture, PIS, pidIn, workspace } from "../support/kit.ts";
import { prd, workers } from "../support/tasks.ts";
import { lacksTmux, terminalPi } from "../support/terminal.ts";

describe.skipIf(lacksTmux).each(PIS)("Pi $version in a terminal", (pi) => {
  test("shows the goal at 80 and 160 columns, pauses on Esc while verifying, and runs the wizard", async () => {
    const check = "test -f slow && { echo $$ > pid; sleep 600; }; printf '\\033]0;hacked\\007缺少文件'; exit 1";
    const space = await workspace({
      pi,
      files: { "check.sh": check },
      script: { main: ["完成了。", write("slow", ""), "这次完成了。"], worker: hang },
    });
    const { tmux, sees, press, type, notifications } = await terminalPi(space);

    const objective = `${"把导入器改成流式处理".repeat(5)}终点`;
    await type(`/goal ${objective} --check "sh check.sh" --tokens 100k --for 2h`);
    await pidIn(space, "pid");
    await sees(
      /^ ◆ 把导入器.*…\n +✗ c1 `sh check.sh` passes\n +verifying · attempt 2 · 330\/100k tokens · \$0.00\/\$25 · 2h 0m left$/m,
    );
    await sees(/◆ goal verdict: c1 unmet/);
    tmux("resize-window", "-x", "160");
    await sees(new RegExp(`^ ◆ ${objective}$`, "m"));
    // This Esc only closes a picker.
    press("C-l");
    await sees(/subagent \[scripted\]/);
    press("Escape");
    await sees(/^(?![\s\S]*subagent \[scripted\])/);
    await type("/goal status");
    await sees(/Goal: 把导入器.*\n verifying/);
    press("Escape");
    await sees(/goal: paused \(requested\)/);
    press("C-o");
    await sees(/Verification failed\. Fix what is unmet/);
    expect(tmux("display-message", "-p", "#{pane_title}")).not.toContain("hacked");
    expect(notifications()).toEqual([]);

    await type("/goal-driven:work");
    await sees(/has no draft/);
    tmux("send-keys", "-l", "/goal-driven ");
    await sees(/^\/goal-driven/m);
    press("Enter");
    await sees(/│ 1\/4 Goal/);
    await type("写文档");
    await sees(/│ 2\/4 Criterion 1/);
    press("Enter");
    await sees(/│ 3\/4 Budget[\s\S]*│ 25 /);
    await type("x");
    await sees(/│ 3\/4 Budget: give US dollars/);
    press("C-u");
    await type("7.5");
    await sees(/│ 4\/4 Review[\s\S]*│ 写文档 +│/);
    press("Enter");
    await sees(/The draft is saved/);
    await type("/goal-driven:work");
    await sees(/Replace the unfinished goal\?/);
    press("Down", "Enter");
    await sees(/^ ◆ 写文档\n.*\/\$7.5$/m);
  });

  test("calls the person back when another extension asks them something", async () => {
    const space = await workspace({ pi, script: { main: [write("a", "")] } });
    const { type, notifications } = await terminalPi(space, ["-e", fixture("ask-first")]);
    await type("/goal Run it");
    await eventually(() => expect(notifications()).toEqual(["Goal needs you;Run it: Allow this write?"]));
  });

  test("asks before a slip costs anything, offers the project's tests, and calls the person back", async () => {
    const space = await workspace({
      pi,
      files: { "package.json": '{"scripts": {"test": "test -f done"}}' },
      script: {
        main: [bash("until test -f ../go; do sleep 0.1; done"), report("blocked", { note: "Which file?" }), ...FINISH],
        evaluator: approve,
      },
    });
    const { screen, sees, press, type, notifications } = await terminalPi(space);
    await type("/goal cancel it");
    await sees(/Start a goal with the objective "cancel it"\?[\s\S]*→ No/);
    press("Enter");
    await sees(/Nothing was started/);

    await type("/goal Make the file");
    await sees(/→ Yes, it is complete only when `npm run test` passes/);
    press("Enter");
    await sees(/^ +· c1 `npm run test` passes\n.*\n +▸ .*until test -f \.\.\/go.* \([\d.]+s\)$/m);
    await sees(/◆ goal Make the file$/m);
    expect(screen()).not.toContain("<objective>");
    await type("/goal Something else");
    await sees(/Now: Make the file\n New: Something else\s+→ No/);
    press("Enter");
    await sees(/The goal was kept/);
    await type("!touch ../go");
    await sees(/goal: blocked \(needs_input\)/);
    await type("/goal edit");
    await sees(/Edit the goal[\s\S]*"check": "npm run test"/);
    press("BSpace", "Enter");
    await sees(/not valid JSON[\s\S]*"check": "npm run test"/);
    press("Escape");
    await sees(/The goal is unchanged/);
    await type("/goal edit --check test -f done");
    await sees(/→ Add it\n +Replace c1: npm run test/);
    press("Down", "Enter");
    await sees(/^ ◆ Make the file\n +· c1 `test -f done` passes\n +blocked/m);
    await type("/goal resume and name it done");
    await eventually(() =>
      expect(notifications()).toEqual([
        expect.stringMatching(/^Goal needs you;Make the file: .*Which file\?/),
        expect.stringMatching(/^Goal complete;Make the file: /),
      ]),
    );
  });
});

describe.skipIf(lacksTmux)("tasks and plans in a terminal", () => {
  test("the widget shows the tasks that matter among 1,000, and a plan is shown and waits", async () => {
    const ids = Array.from({ length: 1000 }, (_, index) => `t${index}`);
    const worker = workers({
      t0: [report("blocked", { note: "Which port?" })],
      t2: [hang],
      t3: [hang],
      closing: [hang],
    });
    const planner = () => plan(undefined, { plan: "First the parser, then the printer" });
    const space = await workspace({
      git: true,
      files: { "prd.json": prd(ids) },
      script: { worker, planner, evaluator: approve, architect: approve, critic: approve },
    });
    const { sees, type } = await terminalPi(space);
    await type("/goal --backlog prd.json --jobs 2");
    await sees(/1\/1,000 tasks done, 2 under way, 1 set aside/);
    await sees(/✗ t0 \(set aside · 1 attempt · \$[\d.]+\) Write t0\n.*Which port\?\n +▸ t2 .*\n +▸ t3 [\s\S]*995 more/);
    await type("/goal clear");
    await sees(/Goal cleared/);

    const begun = worker.begun.length;
    await type("/ralplan Build a formatter");
    await sees(/First the parser, then the printer[\s\S]*To carry out the plan: \/goal resume/);
    expect(worker.begun).toHaveLength(begun);
    await type("/goal resume");
    await sees(/now execute/);
  }, 240_000);
});
