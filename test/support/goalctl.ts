// goalctl as a user runs it, in a test's workspace.
import { expect, onTestFinished } from "vitest";
import { isAlive, runToEnd, withGoalctl, workspace } from "./kit.ts";

export const CHECK = ["--check", "test -f done"];

export function goalctlIn(space) {
  const command = withGoalctl(space);
  /** Runs in `space.cwd`, whatever that is by then. */
  const goalctl = (...args) => runToEnd(space, [...command, ...args]);
  /** Resolves with the output of a command that must succeed. */
  const ok = async (...args) => {
    const result = await goalctl(...args);
    expect(result).toMatchObject({ code: 0, stderr: "" });
    return result.stdout;
  };
  const json = async (...args) => JSON.parse(await ok(...args, "--json"));
  /** Resolves with the message of a command that must fail. */
  const refused = async (...args) => {
    const { code, stderr } = await goalctl(...args);
    expect([1, 2]).toContain(code);
    return stderr;
  };
  const detached = async (...args) => {
    const started = await json(...args, "--detach");
    onTestFinished(() => void (isAlive(started.pid) && process.kill(started.pid)));
    return started;
  };
  return { space, command, goalctl, ok, json, refused, detached };
}

export const withCommands = async (options) => goalctlIn(await workspace(options));
