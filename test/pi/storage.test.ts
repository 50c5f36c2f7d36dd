import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { bash, hang } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  chat,
  command,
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
  SETUPS,
  say,
  testPi,
  workspace,
} from "../support/kit.ts";

const journalOf = (client) => `${client.info.session.file}.goal/journal.ndjson`;
const changed = (client) => new Promise((resolve) => client.on("session/changed", resolve));

describe.each(SETUPS)("Pi $pi.version, $mode", ({ pi, mode, role }) => {
  test("a goal survives SIGKILL right after its creation", async () => {
    const kit = await testPi({ pi, script: { [role]: hang } });
    const created = await kit.client.create({ ...DONE, mode });
    await kit.kill();
    const client = await kit.restart();
    const { goal, seq } = await client.get();
    expect(goal).toMatchObject({ id: created.goal.id, status: "paused", reason: { code: "interrupted" } });
    expect((await client.request("goal/events", { after: 0 })).events.map(({ params }) => params.seq)).toEqual(
      Array.from({ length: seq }, (_, index) => index + 1),
    );
    kit.model.script[role] = ({ fresh }) => FINISH[Number(fresh.includes("wrote"))];
    await client.resume();
    expect((await client.wait()).goal.status).toBe("complete");
  });
});

describe.each(PIS)("Pi $version", (pi) => {
  test("a paused goal reopens as it was, also behind a torn line, in files of its owner's alone", async () => {
    const kit = await testPi({ pi, files: { a: "" }, script: { main: [hang()] } });
    await kit.client.create({ ...DONE, protect: ["a"] });
    await kit.model.request("main");
    const paused = await kit.client.pause();
    await kit.client.close();
    const journal = journalOf(kit.client);
    appendFileSync(journal, '{"n":99,"p":{"goal":');
    expect(await (await kit.restart()).get()).toEqual(paused);
    const updated = await kit.client.update({ objective: "Later" });
    expect(await (await kit.restart()).get()).toEqual(updated);
    expect(kit.model.requests).toHaveLength(1);
    const folder = join(journal, "..");
    for (const name of ["", ...readdirSync(folder)]) expect(statSync(join(folder, name)).mode & 0o077).toBe(0);
  });

  test("a journal from a later release is refused and left as it is", async () => {
    const kit = await testPi({ pi });
    await kit.client.create({ ...DONE, start: false });
    await kit.client.close();
    const journal = journalOf(kit.client);
    const later = readFileSync(journal, "utf8").replace(/"format":\d+/, '"format":99');
    writeFileSync(journal, later);
    const client = await kit.restart();
    for (const request of [() => client.get(), () => client.create(DONE), () => client.clear()]) {
      expect(await refusal(request())).toMatchObject({
        kind: "storage_failed",
        message: expect.stringContaining("newer pi-goalctl"),
      });
    }
    expect(readFileSync(journal, "utf8")).toBe(later);
  });

  test("a damaged journal names the way out, which keeps the file and goes on numbering", async () => {
    const kit = await testPi({ pi, script: { main: FINISH } });
    await kit.client.create({ ...DONE, start: false });
    const { seq } = await kit.client.update({ objective: "Later" });
    await kit.client.close();
    const journal = journalOf(kit.client);
    const damaged = readFileSync(journal, "utf8").replace('{"n":1', '{"n"1');
    writeFileSync(journal, damaged);
    const client = await kit.restart();
    for (const request of [() => client.get(), () => client.create({ ...DONE, replace: true })]) {
      expect((await refusal(request())).message).toMatch(/damaged at byte \d+\. Clear the goal/);
    }
    expect(await command(client, "/goal clear")).toBe("Goal cleared.");
    expect(await client.get()).toEqual({ goal: null, seq: seq + 1 });
    const kept = readdirSync(join(journal, "..")).find((name) => name.includes("damaged"));
    expect(readFileSync(join(journal, "..", kept), "utf8")).toBe(damaged);
    await client.run(DONE);
    expect((await (await kit.restart()).get()).goal.status).toBe("complete");
  });

  test("another session sees nothing, and a second process on this one only reads until the first is gone", async () => {
    const kit = await testPi({ pi, script: { worker: [hang()] } });
    await kit.client.create({ ...DONE, mode: "worker" });
    await kit.model.request("worker");
    const [stranger, second] = await Promise.all([
      kit.startAnother(),
      kit.startAnother(["--session", kit.client.info.session.file]),
    ]);
    expect([await stranger.get(), await stranger.workers()]).toEqual([{ goal: null, seq: 0 }, { workers: [] }]);
    expect((await second.get()).goal.status).toBe("active");
    expect(await refusal(second.pause())).toMatchObject({ code: -32007, data: { code: "locked" } });
    const waiting = second.wait();
    await kit.kill();
    expect((await waiting).goal.reason.code).toBe("interrupted");
    expect((await second.clear()).cleared).toBe(true);
  });

  test("two sessions in one process keep apart", async () => {
    const space = await workspace({ pi });
    const name = pi.version.startsWith("0.") ? "@mariozechner" : "@earendil-works";
    const { stdout, stderr } = await runToEnd(space, [
      process.execPath,
      root("test/fixtures/two-sessions.js"),
      `${name}/pi-coding-agent`,
      root(),
    ]);
    expect(stderr).toBe("");
    expect(JSON.parse(stdout)).toEqual(["First", null, "Second", "First"]);
  });

  test("notifications follow new_session, switch_session and a reload; a request in flight is refused", async () => {
    const kit = await testPi({ pi, script: { main: ["Not yet.", hang()] }, extensions: [fixture("helpers")] });
    const { client } = kit;
    const first = client.info.session;
    await client.create(DONE);
    await kit.model.request("main", 2);
    const waiting = refusal(client.wait());
    await client.get();
    const seen = record(client);
    await client.pi.request({ type: "new_session" });
    expect((await waiting).kind).toBe("invalid_state");
    expect(seen.of("session/changed")).toEqual([{ session: client.info.session, goal: null, seq: 0 }]);
    expect((await client.create({ ...DONE, start: false })).seq).toBe(1);
    await client.pi.request({ type: "switch_session", sessionPath: first.file });
    expect(seen.of("session/changed")[1]).toMatchObject({ session: first, goal: { reason: { code: "interrupted" } } });
    await say(client, "/again");
    const { seq } = await client.update({ objective: "After the reload" });
    expect(seen.of("goal/updated").at(-1).seq).toBe(seq);
  });

  test("a fork and a move in the tree show the goal as it stood, with its spending", async () => {
    const kit = await testPi({
      pi,
      files: { a: "" },
      script: { main: ["Hi.", "No.", "Sure.", ...FINISH, "Done."] },
      extensions: [fixture("helpers")],
    });
    const { client } = kit;
    await chat(client, "Before");
    const beforeAll = (await client.pi.request({ type: "get_fork_messages" })).messages[0].entryId;
    await client.run({ ...DONE, protect: ["a"], limits: { attempts: 1 } });
    await chat(client, "Midway");
    await client.update({ objective: "Changed later" });
    await client.resume();
    const end = (await client.wait()).goal;
    const tip = await command(client, "/leaf");
    const midway = (await client.pi.request({ type: "get_fork_messages" })).messages.find(
      ({ text }) => text === "Midway",
    ).entryId;
    const goto = async (id) => (await Promise.all([changed(client), say(client, `/goto ${id}`)]))[0].goal;
    expect(await goto(beforeAll)).toBeNull();
    expect(await goto(tip)).toMatchObject({ status: "complete", objective: "Changed later" });
    const [{ goal }] = await Promise.all([changed(client), client.pi.request({ type: "fork", entryId: midway })]);
    expect(goal).toMatchObject({
      objective: DONE.objective,
      reason: { code: "attempt_limit" },
      usage: { tokens: end.usage.tokens, attempts: 2 },
    });
    await client.resume();
    expect((await client.wait()).goal.status).toBe("complete");
  });

  test("nothing is written under --no-session, and nothing is sent before the host speaks", async () => {
    const kit = await testPi({ pi, args: ["--no-session"], script: { worker: FINISH } });
    const before = readdirSync(kit.home, { recursive: true });
    expect(await kit.client.run({ ...DONE, mode: "worker" })).toMatchObject({
      status: "complete",
      outcome: { baseCommit: null, changedFiles: null },
    });
    expect(readdirSync(kit.home, { recursive: true })).toEqual(before);
    expect((await kit.client.workers()).workers[0].sessionFile).toBeNull();
    const input = `${JSON.stringify({ type: "prompt", message: "/goal pause" })}\n`;
    const { stdout } = await runToEnd(kit, [
      "sh",
      "-c",
      'printf %s "$0" | "$@"',
      input,
      ...pi.command,
      "--mode",
      "rpc",
      "-e",
      root(),
    ]);
    expect(stdout).not.toContain('"goal-rpc"');
  });

  test("a disk that fails refuses changes and stops the work, and nothing is lost once it is back", async () => {
    const gate = latch();
    const kit = await testPi({ pi, script: { main: [{ ...bash("true"), until: gate }, ...FINISH] } });
    const { client } = kit;
    await client.create(DONE);
    await kit.model.request("main");
    const journal = journalOf(client);
    renameSync(journal, `${journal}.away`);
    mkdirSync(journal);
    expect((await refusal(client.update({ objective: "Lost" }))).kind).toBe("storage_failed");
    const told = goalWhere(client, ({ reason }) => reason);
    gate.open();
    expect((await client.wait()).goal).toMatchObject({ objective: DONE.objective, reason: { code: "storage_error" } });
    expect([(await told).status, kit.model.requests.length]).toEqual(["blocked", 1]);
    expect((await refusal(client.resume())).kind).toBe("storage_failed");
    rmdirSync(journal);
    renameSync(`${journal}.away`, journal);
    await client.resume();
    await client.wait();
    expect((await (await kit.restart()).get()).goal).toMatchObject({
      status: "complete",
      usage: { turns: 3, tokens: 330 },
    });
  });
});
