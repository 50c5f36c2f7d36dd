// The TypeScript client as an editor extension uses it: bundled, reloaded, and with listeners that fail.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { ConnectionError, list, start } from "pi-goalctl/client";
import { hang } from "pi-goalctl/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { ended, tidyBackground } from "../support/background.ts";
import {
  DONE,
  FINISH,
  fixture,
  goalWhere,
  latch,
  PIS,
  record,
  refusal,
  root,
  runToEnd,
  testPi,
  withGoalctl,
  workspace,
} from "../support/kit.ts";

const EXTENSION = `
  start({ background: process.argv[2] === "background" })
    .then((pi) => pi.run(${JSON.stringify(DONE)}).finally(() => pi.close()))
    .then((goal) => console.log(goal.status), (error) => console.log(error.name, error.message));`;
const FORMATS = [
  { format: "cjs", file: "extension.cjs", first: 'const { start } = require("pi-goalctl/client");' },
  { format: "cjs", file: "extension.cjs", first: 'import { start } from "pi-goalctl/client";' },
  { format: "esm", file: "extension.mjs", first: 'import { start } from "pi-goalctl/client";' },
];

/** Bundles the extension into the workspace's home, which has no node_modules. Returns the way to run it. */
async function bundled(space, { format, file, first }) {
  const outfile = join(space.home, file);
  const stdin = { contents: first + EXTENSION, resolveDir: root() };
  await build({ stdin, outfile, format, bundle: true, platform: "node", logLevel: "error" });
  return async (...args) => {
    const { stdout, stderr } = await runToEnd(space, [process.execPath, outfile, ...args]);
    return stdout + stderr;
  };
}

test.each(FORMATS)("bundled as $format from $first it uses the goalctl on the PATH", async (format) => {
  const space = await workspace({ script: { main: FINISH } });
  symlinkSync(withGoalctl(space)[1], join(space.home, "goalctl"));
  expect(await (await bundled(space, format))()).toBe("complete\n");
});

test("a bundle with no goalctl uses Pi's own copy, also in the background, and says if there is none", async () => {
  const space = await workspace({ script: { main: FINISH } });
  withGoalctl(space);
  tidyBackground(space);
  const run = await bundled(space, FORMATS[0]);
  expect(await run("background")).toMatch(/^ConnectionError Pi has not loaded the pi-goalctl extension.*pi install/);
  const settings = { defaultProvider: "scripted", defaultModel: "model", packages: [root()] };
  writeFileSync(join(space.agentDir, "settings.json"), JSON.stringify(settings));
  expect(await run("background")).toBe("complete\n");
});

test("listeners that throw disturb neither the others nor a call", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { client } = await testPi({ script: { main: FINISH } });
  const fail = (where) => () => {
    throw new Error(`Broken ${where}`);
  };
  client.pi.onEvent(fail("event"));
  client.onNotification(fail("notification"));
  client.on("goal/updated", async () => fail("promise")());
  const seen = record(client);
  expect((await client.run(DONE)).status).toBe("complete");
  expect(seen.of("goal/updated").at(-1).goal.status).toBe("complete");
  const warned = new Set(warn.mock.calls.map(([, { detail }]) => /Broken (\w+)/.exec(detail)[1]));
  expect([...warned].sort()).toEqual(["event", "notification", "promise"]);
});

test.each(PIS)("editors share one background Pi $version, and its goal outlives even that Pi", async (pi) => {
  const space = await workspace({ pi, script: { worker: [hang, ...FINISH] } });
  const options = { background: true, command: pi.command, cwd: space.cwd, env: space.env };
  tidyBackground(space);
  const editors = await Promise.all([start(options), start(options)]);
  const { pid } = editors[0];
  expect([editors[1].pid, (await list(options)).length]).toEqual([pid, 1]);
  const { goal } = await editors[0].create({ ...DONE, mode: "worker" });
  await space.model.request("worker");
  await Promise.all(editors.map((editor) => editor.close()));

  const reloaded = await start(options);
  expect([reloaded.pid, (await reloaded.get()).goal]).toMatchObject([pid, { id: goal.id, status: "active" }]);
  process.kill(pid);
  await ended(pid);

  const nextDay = await start(options);
  expect((await nextDay.get()).goal).toMatchObject({ id: goal.id, status: "paused" });
  await nextDay.resume();
  expect((await nextDay.wait()).goal.status).toBe("complete");
  await nextDay.clear();
  await nextDay.close();
  await ended(nextDay.pid);
});

test("an editor that reloads with a dialog open is asked again", async () => {
  const space = await workspace({ script: { worker: FINISH } });
  const { cwd, env, pi } = space;
  const options = { background: true, command: pi.command, args: ["-e", fixture("ask-first")], cwd, env };
  tidyBackground(space);
  const asked = latch();
  const leaveOpen = (dialog, { signal }) => new Promise(() => asked.open({ dialog, signal }));
  const before = await start({ ...options, onDialog: leaveOpen });
  await before.create({ ...DONE, mode: "worker" });
  const { dialog, signal } = await asked;
  await goalWhere(before, (goal) => goal.waitingFor?.kind === "dialog");
  await before.close();
  expect(signal.aborted).toBe(true);
  // Looking for Pis is no answer either.
  expect(await list(options)).toHaveLength(1);

  const allow = vi.fn(() => ({ confirmed: true }));
  await using after = await start({ ...options, onDialog: allow });
  expect((await after.wait()).goal.status).toBe("complete");
  expect(allow.mock.calls.map(([each]) => each)).toEqual([dialog]);
});

test("it says why a background Pi did not start", async () => {
  const { cwd, env } = await workspace();
  const why = (options) => refusal(start({ background: true, cwd, env, ...options }));
  expect(await why({ command: ["/no/such/pi"] })).toMatchObject({
    name: "ConnectionError",
    message: expect.stringContaining("Could not start /no/such/pi"),
  });
  expect(await why({ cwd: join(cwd, "missing") })).toBeInstanceOf(ConnectionError);
});

test("an editor joins the Pi of a detached run", async () => {
  const space = await workspace({ script: { main: hang } });
  tidyBackground(space);
  const { stdout } = await runToEnd(space, [...withGoalctl(space), "run", "Work", "--detach", "--json"]);
  const { pid, goal } = JSON.parse(stdout);
  await using editor = await start({ background: true, cwd: space.cwd, env: space.env });
  expect([editor.pid, (await editor.get()).goal.id]).toEqual([pid, goal.id]);
});
