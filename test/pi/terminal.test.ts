import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { approve } from "pi-goalctl/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, FINISH, PIS, pidIn, root, workspace } from "../support/kit.ts";

const isMissing = spawnSync("tmux", ["-V"]).status !== 0 && !process.env.REQUIRE_ALL;

describe.skipIf(isMissing).each(PIS)("Pi $version in a terminal", (pi) => {
  test("shows the goal at 80 and 160 columns, pauses on Esc while verifying, and runs the wizard", async () => {
    const check =
      "test -f done && exit; test -f once && { echo $$ > pid; sleep 600; }; touch once; printf '\\033]0;hacked\\007缺少文件'; exit 1";
    const space = await workspace({
      pi,
      files: { "check.sh": check },
      script: { main: ["完成了。", "这次完成了。", ...FINISH], evaluator: approve },
    });
    const tmux = (...args) =>
      execFileSync("tmux", ["-u", "-S", join(space.home, "tmux"), ...args], {
        env: space.env,
        cwd: space.cwd,
        encoding: "utf8",
      });
    const sees = (pattern) => eventually(() => expect(tmux("capture-pane", "-p")).toMatch(pattern));
    const type = async (text, echo = text.slice(-8)) => {
      tmux("send-keys", "-l", text);
      await sees(echo);
      tmux("send-keys", "Enter");
    };
    tmux("new-session", "-d", "-x", "80", "-y", "40", ...pi.command, "-e", root());
    onTestFinished(() => void tmux("kill-server"));
    await sees(/\(auto\)/);

    const objective = `${"把导入器改成流式处理".repeat(5)}终点`;
    await type(`/goal ${objective} --check "sh check.sh" --tokens 100k --for 2h`);
    await pidIn(space, "pid");
    await sees(
      /^ ◆ 把导入器.*…\n +✗ c1 `sh check.sh` passes\n +verifying · attempt 2 · 220\/100k tokens · \$0.00\/\$25 · 2h 0m left$/m,
    );
    await sees(/◆ goal verdict: c1 unmet/);
    tmux("resize-window", "-x", "160");
    await sees(new RegExp(`^ ◆ ${objective}$`, "m"));
    // This Esc only closes a picker.
    tmux("send-keys", "C-l");
    await sees(/subagent \[scripted\]/);
    tmux("send-keys", "Escape");
    await sees(/^(?![\s\S]*subagent \[scripted\])/);
    await type("/goal ", "/goal");
    tmux("send-keys", "Enter");
    await sees(/Goal: 把导入器.*\n verifying/);
    tmux("send-keys", "Escape");
    await sees(/goal: paused \(requested\)/);
    tmux("send-keys", "C-o");
    await sees(/<evidence>\s+Exit 1\.\s+缺少文件/);
    expect(tmux("display-message", "-p", "#{pane_title}")).not.toContain("hacked");

    await type("/goal-driven ", "/goal-driven");
    await sees(/│ 1\/3 Goal/);
    await type("写文档");
    await sees(/│ 2\/3 Criterion 1/);
    tmux("send-keys", "Enter");
    await sees(/│ 3\/3 Review[\s\S]*│ 写文档 +│/);
    tmux("send-keys", "Enter");
    await sees(/The draft is saved/);
  });
});
