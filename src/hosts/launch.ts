import { resolve } from "node:path";
import { type DialogHandler, type GoalClient, start } from "../../clients/typescript/index.ts";
import { folderOf } from "./folders.ts";

export interface LaunchOptions {
  model?: string;
  cwd?: string;
  pi?: string;
  /** What a wrapper takes ahead of Pi's arguments, as in `npx some-pi`. */
  piArg?: string[];
  piArgs: string[];
}

export function programOf(pi = "pi"): string {
  return pi.includes("/") ? resolve(pi) : pi;
}

/** With a socket, `goalctl list` shows the Pi, and `watch`, `steer` and the others reach it. */
export function withSocket(options: LaunchOptions): LaunchOptions {
  return { ...options, piArgs: [...options.piArgs, "--goal-socket"] };
}

/** Pi gets a process group of its own: on Ctrl-C, goalctl ends it in order. */
export function launch(
  { model, cwd, pi, piArg = [], piArgs }: LaunchOptions,
  onDialog?: DialogHandler,
  signal?: AbortSignal,
): Promise<GoalClient> {
  const args = [...(model ? ["--model", model] : []), ...piArgs];
  return start({
    command: [programOf(pi), ...piArg],
    loadExtension: true,
    args,
    cwd: folderOf(cwd),
    detached: true,
    onDialog,
    signal,
  });
}

/** Calls `handler` at the first signal to end. A second ends the process at once. */
export function onEndSignal(handler: () => void): void {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const once = (): void => {
    for (const signal of signals) process.off(signal, once);
    handler();
  };
  for (const signal of signals) process.on(signal, once);
}
