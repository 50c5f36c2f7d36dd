import { cpSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join as joinPath } from "node:path";
import { PassThrough } from "node:stream";
import { attach, ConnectionError, extensionPath, join, list, start } from "pi-goalctl/client";
import { hang } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { readLines } from "../../src/text/lines.ts";
import { DONE, FINISH, isAlive, launch, PIS, refusal, root, testPi, workspace } from "../support/kit.ts";

describe.each(PIS)("Pi $version", (pi) => {
  test("it says at once why Pi cannot be used, and nothing reaches a model", async () => {
    const { cwd, env, model, agentDir } = await workspace({ pi });
    const why = async (options) =>
      (
        await refusal(
          start({ command: pi.command, cwd, env, ...options }).then((client) =>
            client.run(DONE).finally(() => client.close()),
          ),
        )
      ).message;
    expect(await why({ command: ["/no/such/pi"] })).toMatch(/Could not start \/no\/such\/pi/);
    expect(await why({})).toMatch(/not loaded the pi-goalctl extension/);
    expect(await why({ args: ["-e", "/no/such.ts"] })).toMatch(/exited with code 1[\s\S]*such\.ts/);
    rmSync(joinPath(agentDir, "models.json"));
    expect(await why({ loadExtension: true })).toMatch(/no model/i);
    expect(model.requests).toEqual([]);
  });

  test("it uses the copy of the extension that Pi already has", async () => {
    const space = await workspace({ pi, script: { worker: FINISH } });
    const copy = joinPath(space.agentDir, "extensions/pi-goalctl");
    for (const name of ["src", "schema", "clients/typescript", "package.json"])
      cpSync(root(name), joinPath(copy, name), { recursive: true });
    symlinkSync(root("node_modules"), joinPath(copy, "node_modules"));
    await using client = await start({ command: pi.command, loadExtension: true, cwd: space.cwd, env: space.env });
    expect((await client.run({ ...DONE, mode: "worker" })).status).toBe("complete");
  });

  test("a signal pauses a run, and Pi's death rejects what is pending", async () => {
    const kit = await testPi({ pi, script: { main: hang } });
    const abort = new AbortController();
    const running = refusal(kit.client.run(DONE, { signal: abort.signal }));
    await kit.model.request("main");
    abort.abort(new Error("Enough"));
    expect([(await running).message, (await kit.client.get()).goal.status]).toEqual(["Enough", "paused"]);
    await kit.client.resume();
    const events = kit.client.events();
    const pending = [
      refusal(kit.client.wait()),
      refusal(
        (async () => {
          for await (const _ of events);
        })(),
      ),
    ];
    await kit.kill();
    for (const error of [...(await Promise.all(pending)), await refusal(kit.client.get())])
      expect(error).toEqual(new ConnectionError("Pi exited on SIGKILL."));
  });
});

test("it joins a stream that the host has, mends the gaps in it, and leaves Pi running", async () => {
  const space = await workspace({ script: { main: ["No.", ...FINISH] } });
  const { child } = launch(space, [...space.pi.command, "--mode", "rpc", "-e", extensionPath]);
  const lossy = new PassThrough();
  readLines(
    child.stdout,
    (line) => /2\.0.{10,20}goal\/updated.{10,20}seq\\":[235],/.test(line) || lossy.write(`${line}\n`),
  );
  const client = await join({ input: child.stdin, output: lossy });
  let heard = 0;
  client.on("goal/updated", () => heard++);
  const events = client.events();
  await client.run(DONE);
  const numbers = [];
  for await (const { params } of events) {
    if (params.seq) numbers.push(params.seq);
    if (params.goal?.status === "complete") await client.close();
  }
  expect(numbers).toEqual(Array.from({ length: heard + 3 }, (_, index) => index + 1));
  expect(isAlive(child.pid)).toBe(true);
});

test("a script that runs out fails the test loudly", async () => {
  const { startTestPi } = await import("pi-goalctl/testing");
  const kit = await startTestPi({ script: { main: ["Only this."] } });
  expect((await refusal(kit.client.run(DONE))).message).toContain("The main script failed: it ran out at request 2");
  await expect(kit.close()).rejects.toThrow("ran out");
});

test("sockets are off by default, private, shared, kept across sessions and cleaned up", async () => {
  const kit = await testPi({ git: true });
  const { cwd, env } = kit;
  expect((await refusal(attach({ cwd, env }))).message).toContain("No Pi with a goal socket");
  const served = await kit.startAnother(["--goal-socket"]);
  const [{ socket }] = await list({ env });
  expect([socket, dirname(socket)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  kit.write("deep/file", "");
  kit.git("init", "nested");
  expect((await refusal(attach({ cwd: joinPath(cwd, "nested"), env }))).message).toContain("No Pi");
  await using first = await attach({ cwd: joinPath(cwd, "deep"), env });
  await using second = await attach({ socket });
  await served.pi.request({ type: "new_session" });
  const heard = new Promise((resolve) => second.on("goal/updated", resolve));
  const { goal } = await first.create({ ...DONE, start: false });
  expect([(await heard).goal, (await served.get()).goal]).toEqual([goal, goal]);

  const other = await kit.startAnother(["--goal-socket"]);
  expect((await refusal(attach({ cwd, env }))).message).toMatch(/Several Pis[\s\S]*\.sock[\s\S]*\.sock/);
  process.kill(other.pid, "SIGKILL");
  await other.closed;
  expect(await list({ env })).toHaveLength(1);
  await served.close();
  expect(readdirSync(dirname(socket))).toEqual([]);
});
