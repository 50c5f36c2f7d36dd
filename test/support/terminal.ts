import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually, root } from "./kit.ts";

export const lacksTmux = spawnSync("tmux", ["-V"]).status !== 0 && !process.env.REQUIRE_ALL;

/** Starts the workspace's Pi in a terminal of 80 columns, and resolves once it takes input. */
export async function terminalPi(space, args = []) {
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", join(space.home, "tmux"), ...words], {
      env: space.env,
      cwd: space.cwd,
      encoding: "utf8",
    });
  const screen = () => tmux("capture-pane", "-p");
  const sees = (pattern) => eventually(() => expect(screen()).toMatch(pattern));
  const press = (...keys) => tmux("send-keys", ...keys);
  /** The space at the end closes Pi's list of completions, which would take the Enter. */
  const type = async (text) => {
    tmux("send-keys", "-l", `${text} `);
    await eventually(() => expect(screen().replace(/\s/g, "")).toContain(text.replace(/\s/g, "")));
    press("Enter");
  };
  tmux("new-session", "-d", "-x", "80", "-y", "40", ...space.pi.command, "-e", root(), ...args);
  onTestFinished(() => void tmux("kill-server"));
  const output = join(space.home, "terminal-output");
  tmux("pipe-pane", `cat > '${output}'`);
  await sees(/\(auto\)/);
  /** The titles and texts of the notifications that Pi has sent. */
  const notifications = () => readFileSync(output, "utf8").match(/(?<=\]777;notify;)\P{Cc}*/gu) ?? [];
  return { tmux, screen, sees, press, type, notifications };
}
