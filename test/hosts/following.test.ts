// What goalctl shows while a goal runs, on a terminal and in a log.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { approve } from "pi-goalctl/testing";
import { expect, onTestFinished, test } from "vitest";
import { withCommands } from "../support/goalctl.ts";
import { eventually, FINISH, fixture, launch } from "../support/kit.ts";
import { lacksTmux } from "../support/terminal.ts";

const SLOW_CHECK = "test -f done && until test -f ../go; do sleep 0.1; done";

test.skipIf(lacksTmux)(
  "run and watch name the running check, and the terminal is told of a question and the stop",
  async () => {
    const { space, command } = await withCommands({ git: true, script: { main: FINISH, evaluator: approve } });
    const tmux = (...words) =>
      execFileSync("tmux", ["-u", "-S", join(space.home, "tmux"), ...words], {
        env: space.env,
        cwd: space.cwd,
        encoding: "utf8",
      });
    const sees = (pattern) => eventually(() => expect(tmux("capture-pane", "-p")).toMatch(pattern));
    const type = (line) => tmux("send-keys", line, "Enter");
    tmux("new-session", "-d", "-x", "160", "-y", "60", "sh");
    onTestFinished(() => void tmux("kill-server"));
    const output = join(space.home, "terminal-output");
    tmux("pipe-pane", `cat > '${output}'`);
    const goalctl = command.map((word) => `'${word}'`).join(" ");

    type(`${goalctl} run Make --check '${SLOW_CHECK}' -- --goal-socket -e '${fixture("ask-first")}'`);
    await sees(/Allow this write\?[\s\S]*\[y\/N\]/);
    type("y");
    await sees(/verifying · check: test -f done.* \([2-9]s\)/);
    const watch = launch(space, [...command, "watch"]);
    await eventually(() => expect(watch.out.stdout).toMatch(/running check: test -f done.* \(\d+s\)/));
    space.write("../go", "");
    await sees(/Changed: done[\s\S]*Finished\.[\s\S]*goalctl reopen/);
    expect(await watch.done).toMatchObject({ code: 0, stdout: expect.stringContaining("goalctl diff") });
    expect(readFileSync(output, "utf8").match(/(?<=\]777;notify;)[^;]*/g)).toEqual(["The goal asks", "Goal complete"]);

    type(`${goalctl} prune --older-than 0`);
    await sees(/Remove 1 goal\? \[y\/N\]/);
    type("y");
    await sees(/Removed 1 goal\./);
  },
);
