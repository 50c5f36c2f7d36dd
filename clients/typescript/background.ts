// Starting or rejoining a folder's background Pi, which outlives its clients.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { type BackgroundPi, lastBackgroundPi } from "../../src/os/background-record.ts";
import { messageOf } from "../../src/protocol/errors.ts";
import { openSocket } from "./attach.ts";
import type { GoalClient } from "./client.ts";
import { findPackage, packageOf } from "./locate.ts";
import { ConnectionError, spawnPi } from "./pi-connection.ts";
import { findExtension } from "./pi-extension.ts";
import type { StartOptions } from "./start-options.ts";

/** In an editor built on Electron, this process's program is the editor. */
const NODE = /^node(js)?$/.test(basename(process.execPath)) ? process.execPath : "node";

/** Asks Pi where its own copy is, as after `pi install`. */
async function packageInPi({ command = ["pi"], args = [], cwd, env, signal }: StartOptions): Promise<string> {
  const { connection, child, stop } = spawnPi([...command, "--mode", "rpc", ...args, "--no-session"], { cwd, env });
  const giveUp = (): void => void child.kill();
  signal?.addEventListener("abort", giveUp);
  try {
    const folder = packageOf((await findExtension(connection)) ?? "");
    if (folder) return folder;
    throw new ConnectionError("A background Pi needs goalctl on this machine. Put it on the PATH.");
  } finally {
    signal?.removeEventListener("abort", giveUp);
    await stop();
    signal?.throwIfAborted();
  }
}

/** goalctl sees to it that a folder gets only one. */
async function askGoalctl(options: StartOptions): Promise<BackgroundPi> {
  const { command: [program = "pi", ...words] = [], args = [], cwd, env, signal } = options;
  const goalctl = join(findPackage(env) ?? (await packageInPi(options)), "bin/goalctl.js");
  const own = [`--pi=${program}`, ...words.map((word) => `--pi-arg=${word}`)];
  // It is left to finish if the caller gives up or ends, so that the next caller finds the Pi that it began.
  const child = spawn(NODE, [goalctl, "serve", "--background", ...own, "--", ...args], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [[code], stdout, stderr] = await Promise.all([
    once(child, "exit", { signal }),
    text(child.stdout),
    text(child.stderr),
  ]).catch((error: unknown) => {
    signal?.throwIfAborted();
    throw new ConnectionError(`Could not start goalctl in ${cwd ?? "this folder"}: ${messageOf(error)}`);
  });
  if (code !== 0) throw new ConnectionError(stderr.trim() || "goalctl ended before Pi was ready.");
  return JSON.parse(stdout);
}

export async function startInBackground(options: StartOptions): Promise<GoalClient> {
  const { cwd = ".", env, onDialog, activity, signal } = options;
  const open = ({ socket, pid }: BackgroundPi): Promise<GoalClient> =>
    openSocket(socket, { onDialog, activity, signal }, pid);
  const last = lastBackgroundPi(cwd, env);
  try {
    if (last?.isRunning) return await open(last.pi);
  } catch (error) {
    // It was just leaving.
    if (!(error instanceof ConnectionError)) throw error;
  }
  return open(await askGoalctl(options));
}
