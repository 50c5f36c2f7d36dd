import { onTestFinished } from "vitest";
import { lastBackgroundPi } from "../../src/os/background-record.ts";
import { eventually, isAlive } from "./kit.ts";

export function ended(pid) {
  return eventually(() => {
    if (isAlive(pid)) throw new Error(`Process ${pid} still runs.`);
  });
}

/** Ends the workspace's background Pi with the test. */
export function tidyBackground({ cwd, env }) {
  onTestFinished(async () => {
    const last = lastBackgroundPi(cwd, env);
    if (!last?.isRunning) return;
    process.kill(last.pi.pid);
    await ended(last.pi.pid);
  });
}
