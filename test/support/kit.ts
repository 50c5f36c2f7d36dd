import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bash, createWorkspace, installedPis, startTestPi, write } from "pi-goalctl/testing";
import { onTestFinished, vi } from "vitest";
import { startTimeOf } from "../../src/os/processes.ts";

export const PIS = installedPis();
export const CURRENT = PIS.find(({ version }) => !version.startsWith("0."));
/** Each line of Pi in each mode, with the role that does the work in it. */
export const SETUPS = PIS.flatMap((pi) => [
  { pi, mode: "solo", role: "main" },
  { pi, mode: "worker", role: "worker" },
]);

export const root = (path = "") => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const fixture = (name) => root(`test/fixtures/${name}.ts`);

/** A goal that one check decides. */
export const DONE = {
  objective: "Make the file",
  criteria: [{ text: "It exists", check: "test -f done" }],
  evaluator: false,
};
export const FINISH = [write("done", ""), "Finished."];
/** Distinct successful calls without end. */
export const busywork = ({ index }) => bash(`echo ${index}`);

/** Runs the command that the controller has just given for putting files back. */
export const commandIn = ({ fresh }) => bash(/back(?: with)?: (sh .*)/.exec(fresh)[1]);

export async function testPi(options) {
  const kit = await startTestPi(options);
  onTestFinished(() => kit.close());
  const sh = (command) => execFileSync("sh", ["-ec", command], { cwd: kit.cwd, env: kit.env, stdio: "pipe" });
  return Object.assign(kit, { sh });
}

export async function workspace(options) {
  const made = await createWorkspace(options);
  onTestFinished(() => made.close());
  return made;
}

export function record(client) {
  const seen = [];
  client.onNotification((notification) => seen.push(notification));
  return Object.assign(seen, { of: (method) => seen.filter((n) => n.method === method).map(({ params }) => params) });
}

/** Resolves with the goal once it is so, from now on. */
export async function goalWhere(client, holds) {
  const events = client.events();
  const { goal } = await client.get();
  if (goal && holds(goal)) return goal;
  for await (const { method, params } of events)
    if (method === "goal/updated" && params.goal && holds(params.goal)) return params.goal;
}

export function piEvent(client, holds) {
  return new Promise((resolve) => {
    const stop = client.pi.onEvent((record) => {
      if (!holds(record)) return;
      stop();
      resolve(record);
    });
  });
}

export const say = (client, message, streamingBehavior) =>
  client.pi.request({ type: "prompt", message, streamingBehavior });

/** Sends a prompt, and resolves once its run has ended. */
export async function chat(client, message) {
  const ended = piEvent(
    client,
    ({ type }) => type === (client.info.pi.version.startsWith("0.") ? "agent_end" : "agent_settled"),
  );
  await say(client, message);
  await ended;
}

/** Runs a slash command, and resolves with what it told the user. */
export async function command(client, text) {
  const told = piEvent(client, ({ method }) => method === "notify");
  await say(client, text);
  return (await told).message;
}

/** For what gives no event: files, and other processes. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
export const isAlive = (pid) => startTimeOf(pid) !== undefined;
export const has = (kit, path) => existsSync(join(kit.cwd, path));

export function pidIn(kit, path) {
  return eventually(() => Number(/^(\d+)\n/.exec(readFileSync(join(kit.cwd, path), "utf8"))[1]));
}

export function latch() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

export const refusal = (promise) =>
  promise.then(
    (result) => Promise.reject(new Error(`Not refused: ${JSON.stringify(result)}`)),
    (error) => error,
  );

/** Starts a program in the workspace. `done` resolves with all that it wrote. */
export function launch(space, [program, ...args], options = {}) {
  const child = spawn(program, args, { cwd: space.cwd, env: space.env, ...options });
  const out = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      out[name] += text;
    });
  }
  const done = new Promise((resolve, reject) =>
    child.on("error", reject).on("close", (code) => resolve({ code, ...out })),
  );
  onTestFinished(async () => {
    child.kill();
    await done;
  });
  return { child, out, done };
}

export function runToEnd(space, commandLine, options) {
  const { child, done } = launch(space, commandLine, options);
  child.stdin.end();
  return done;
}

/** Puts the workspace's Pi on its PATH as `pi`, and returns goalctl's command line. */
export function withGoalctl(space) {
  writeFileSync(
    join(space.home, "pi"),
    `#!/bin/sh\nexec ${space.pi.command.map((word) => `'${word}'`).join(" ")} "$@"\n`,
    { mode: 0o755 },
  );
  space.env.PATH = `${space.home}:${space.env.PATH}`;
  return [process.execPath, root("bin/goalctl.js")];
}
