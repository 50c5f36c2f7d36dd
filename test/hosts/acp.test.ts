import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bash, call, cut, hang, httpError, write } from "pi-goalctl/testing";
import { describe, expect, it } from "vitest";
import { changeModels, choose, editor, faultsIn, IMAGE, seeImages } from "../support/acp.ts";
import {
  CURRENT,
  eventually,
  fixture,
  has,
  isAlive,
  PIS,
  refusal,
  root,
  runToEnd,
  withGoalctl,
  workspace,
} from "../support/kit.ts";

const WITH_COMMANDS = ["--", "-e", fixture("editor-commands")];
/** The stream's last event is given as the provider would send it, since the script has no thoughts. */
const thinking = (thought) => ({
  streamError: { choices: [{ index: 0, delta: { reasoning_content: thought }, finish_reason: "stop" }] },
});

describe.each(PIS)("goalctl acp on Pi $version", (pi) => {
  it("chats with thoughts, images, tool calls and diffs, and loads it all again", async () => {
    const edit = call("edit", { path: "a.txt", edits: [{ oldText: "two", newText: "three" }] });
    const main = [write("a.txt", "two\n"), edit, bash("echo oops; exit 3"), "Changed.", thinking("Hm."), "Again."];
    const space = await workspace({ pi, files: { "a.txt": "one\n" }, script: { main } });
    seeImages(space);
    changeModels(space, ({ scripted }) => Object.assign(scripted.models[0], { reasoning: true }));
    const first = await editor(space);
    const session = await first.newSession();
    const path = join(space.cwd, "a.txt");

    const selection = { type: "resource", resource: { uri: `${pathToFileURL(path)}#L1`, text: "unsaved words" } };
    const turn = await session.prompt("Change", selection, IMAGE);
    expect(turn).toMatchObject({ stopReason: "end_turn", text: "Changed." });
    expect(turn.calls).toMatchObject([
      {
        kind: "edit",
        status: "completed",
        locations: [{ path }],
        content: [{ path, oldText: "one\n", newText: "two\n" }],
      },
      { kind: "edit", status: "completed", content: [{ type: "diff", path, oldText: "two", newText: "three" }] },
      { kind: "execute", status: "failed", content: [{ content: { text: expect.stringContaining("oops") } }] },
    ]);
    expect(turn.last("usage_update")).toMatchObject({ size: 200_000, cost: { amount: expect.closeTo(4 * 120e-6, 9) } });
    const request = await space.model.request("main");
    expect(request.fresh).toMatch(/Change \S+a\.txt#L1[\s\S]*unsaved words/);
    expect(JSON.stringify(request.body)).toContain("data:image/png;base64,");

    const option = (configId, value) => session.request("session/set_config_option", { configId, value });
    expect((await option("thinking", "low")).configOptions[1].currentValue).toBe("low");
    expect((await session.prompt("Think")).thoughts).toBe("Hm.");
    expect(await refusal(option("model", "scripted/none"))).toMatchObject({ code: -32602 });
    expect((await option("model", "scripted/small")).configOptions).toMatchObject([{ currentValue: "scripted/small" }]);
    expect(await first.quit()).toMatchObject({ code: 0, stderr: "" });

    const second = await editor(space);
    const { sessionId } = session;
    for (const params of [{}, { cwd: space.cwd }]) {
      const { sessions } = await second.agent.request("session/list", params);
      expect(sessions).toMatchObject([{ sessionId, cwd: space.cwd, title: expect.stringMatching(/^Change/) }]);
    }
    expect(await second.agent.request("session/list", { cwd: space.home })).toEqual({ sessions: [] });
    const again = second.sessionOf(sessionId);
    const loaded = await again.request("session/load", { cwd: space.cwd, mcpServers: [] });
    expect(loaded).toMatchObject({
      text: "Changed.",
      thoughts: "Hm.",
      userText: expect.stringMatching(/^Change.*Think$/s),
    });
    expect(loaded.calls.map(({ status }) => status)).toEqual(["completed", "completed", "failed"]);
    expect((await again.prompt("More")).text).toBe("Again.");
    expect(space.model.requests.at(-1)).toMatchObject({
      body: { model: "small" },
      text: expect.stringContaining("Changed."),
    });
  });

  it("ends every prompt: after retries, errors, a cancel, and Pi's death", async () => {
    const main = [
      httpError(503),
      "Second try.",
      httpError(400, "Bad day"),
      cut("Half"),
      bash("sleep 600"),
      hang(),
      "Back.",
    ];
    const space = await workspace({
      pi,
      script: { main },
      settings: { retry: { baseDelayMs: 700, provider: { maxRetries: 0 } } },
    });
    const agent = await editor(space, { args: WITH_COMMANDS });
    const session = await agent.newSession();

    expect((await session.prompt("One")).text).toMatch(/tries again.*Second try\.$/s);
    expect((await refusal(session.prompt("Two"))).message).toContain("Bad day");
    expect((await session.prompt("Three")).stopReason).toBe("max_tokens");

    const sleeping = session.prompt("Four");
    await session.until(({ calls }) => calls.length > 0);
    const pid = Number((await session.prompt("/pid")).text);
    await session.cancel();
    expect(await sleeping).toMatchObject({ stopReason: "cancelled", calls: [{ status: "failed" }] });

    const dying = refusal(session.prompt("Five"));
    await space.model.request("main", 6);
    process.kill(pid, "SIGKILL");
    expect((await dying).message).toContain("Pi exited on SIGKILL");
    expect((await session.prompt("Six")).text).toBe("Back.");
    expect(space.model.requests.at(-1).text).toContain("Second try.");

    const next = Number((await session.prompt("/pid")).text);
    await session.request("session/close");
    expect(isAlive(next)).toBe(false);
    expect(await refusal(session.prompt("Seven"))).toMatchObject({
      message: expect.stringContaining(session.sessionId),
    });
  });

  it("answers every command that it advertises", async () => {
    const files = {
      "../home/.pi/agent/prompts/greet.md": "Greet $1 warmly",
      "../home/.pi/agent/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidy up\n---\nSweep the floor.",
    };
    const script = { main: ({ fresh }) => `Read: ${fresh.slice(-300)}`, compaction: () => "A summary." };
    const space = await workspace({ pi, files, script, settings: { compaction: { keepRecentTokens: 1 } } });
    const agent = await editor(space, { args: WITH_COMMANDS });
    const session = await agent.newSession();
    await session.until(({ last }) => last("available_commands_update"));
    const names = session
      .now()
      .last("available_commands_update")
      .availableCommands.map(({ name }) => name);
    expect(names).toEqual(
      expect.arrayContaining(["goal", "ralplan:status", "greet", "skill:tidy", "compact", "silent"]),
    );
    expect(names).not.toContain("goal-rpc");

    const said = async (text) => (await session.prompt(text)).text;
    expect(await said("/goal status")).toBe("No goal.");
    expect((await session.prompt("Sharing the project's rules", "/goal status")).text).toBe("No goal.");
    expect(await said("/silent")).toBe("/silent is done.");
    expect(await said("/broken")).toContain("It broke.");
    expect(await said("/relay this")).toContain("Relayed: this");
    expect(await said("/greet\nAda")).toContain("Greet Ada warmly");
    expect(await said("/skill:tidy now")).toContain("Sweep the floor.");
    expect((await session.prompt("/compact")).calls).toMatchObject([{ status: "completed" }]);

    agent.onPermission = (request) => {
      expect(request.options.map(({ kind }) => kind)).toEqual(["reject_once", "allow_always"]);
      return choose("Allow always")(request);
    };
    expect(await said("/pick")).toBe("Picked Allow always");
    agent.onPermission = () => session.cancel().then(() => new Promise(() => {}));
    expect((await session.prompt("/pick")).stopReason).toBe("cancelled");
    await session.until(({ text }) => text.includes("Picked undefined"));
    agent.onPermission = () => Promise.reject(new Error("No dialogs here."));

    expect(await said("/ask")).toContain("Your name?");
    expect(await said("Ada")).toBe("Heard Ada");
    const stuck = session.prompt("/stuck");
    await session.until(({ text }) => text.includes("Stuck."));
    await session.cancel();
    expect((await stuck).stopReason).toBe("cancelled");

    // Whatever question one leaves open, the next declines.
    for (const name of names.filter((name) => !["stuck", "compact"].includes(name))) {
      const { stopReason, text } = await session.prompt(`/${name}`);
      expect({ name, stopReason, text }).toEqual({ name, stopReason: "end_turn", text: expect.stringMatching(/\S/) });
    }
  });

  it("asks for a sign-in when Pi has no model, and gives Pi the editor's MCP servers if it can take them", async () => {
    const hasMcp = pi === CURRENT;
    const space = await workspace({
      pi,
      script: { main: [...(hasMcp ? [call("mcp__my_files__touch", { path: "made" })] : []), "Done."] },
    });
    space.env.TMPDIR = space.home;
    let providers;
    changeModels(space, (all) => {
      providers = { ...all };
      delete all.scripted;
    });
    const agent = await editor(space, { capabilities: { auth: { terminal: true } } });
    expect(agent.info.authMethods).toMatchObject([{ type: "terminal", args: ["--login"] }]);
    expect(await refusal(agent.newSession())).toMatchObject({
      code: -32000,
      message: expect.stringContaining("/login"),
    });

    changeModels(space, (all) => Object.assign(all, providers));
    const key = "!echo $HOME";
    const script = `printf %s "$KEY" > key; exec "${process.execPath}" "${root("test/fixtures/mcp-server.mjs")}"`;
    const session = await agent.newSession([
      { name: "my files", command: "sh", args: ["-c", script], env: [{ name: "KEY", value: key }] },
    ]);
    await session.prompt("Touch it");
    expect(has(space, "made")).toBe(hasMcp);
    if (hasMcp) expect(space.read("key")).toBe(key);
    else expect(session.now().text).toContain("does not use the editor's servers: my files");

    const keyFiles = () => readdirSync(space.home).filter((name) => name.startsWith("goalctl-acp-"));
    expect(keyFiles()).toHaveLength(1);
    agent.child.kill("SIGKILL");
    await eventually(() => expect(keyFiles()).toEqual([]));
  });
});

it("answers a malformed message with an error, and goes on", async () => {
  const space = await workspace();
  const agent = await editor(space, { capabilities: { elicitation: { form: {} } }, args: WITH_COMMANDS });
  const session = await agent.newSession();
  const { sessionId } = session;
  const request = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: "raw", method, params });
  const cases = [
    ["{oops", -32700],
    ["null", -32600],
    ["[]", -32600],
    ['{"id":"raw","method":5}', -32600],
    [request("session/prompt", { sessionId, prompt: [{ type: "text", text: "x".repeat(33 << 20) }] }), -32700],
    [request("no/such"), -32601],
    [request("session/prompt", { sessionId, prompt: 5 }), -32602],
    [request("session/prompt", { sessionId, prompt: [] }), -32602],
    [request("session/new", { cwd: "relative", mcpServers: [] }), -32602],
    [request("session/list", { cursor: "soon" }), -32602],
    [request("session/load", { sessionId: "../x", cwd: space.cwd, mcpServers: [] }), -32002],
    [request("_session/goal", { sessionId, action: "explode" }), -32602],
    [request("_session/goal", { sessionId, action: "set", objective: " " }), -32602],
    [request("_session/goal", { sessionId, action: "pause" }), -32603],
  ];
  const errors = () => agent.messages.flatMap(({ error }) => error?.code ?? []);
  for (const [index, [line]] of cases.entries()) {
    agent.child.stdin.write(`${line}\n`);
    await agent.until(() => errors().length > index);
  }
  expect(errors()).toEqual(cases.map(([, code]) => code));

  await agent.sessionOf("unknown").cancel();
  agent.onForm = ({ message }) => ({ action: "accept", content: { answer: `${message} Ada` } });
  expect((await session.prompt("/ask")).text).toBe("Heard Your name? Ada");
  const pid = Number((await session.prompt("/pid")).text);
  agent.child.kill();
  await eventually(() => expect(isAlive(pid)).toBe(false));
});

it("signs in by opening Pi, also when the flag comes after Pi's arguments", async () => {
  const space = await workspace();
  writeFileSync(join(space.home, "other-pi"), '#!/bin/sh\necho "$@"; exit 3\n', { mode: 0o755 });
  const command = [...withGoalctl(space), "acp", "--pi", "other-pi", "--", "--offline", "--login"];
  expect(await runToEnd(space, command)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("--offline --no-session"),
  });
});

it("is checked by a schema that refuses a wrong message", () => {
  const params = { sessionId: "s", update: { sessionUpdate: "plan", entries: [{ content: "No status" }] } };
  expect(faultsIn({ jsonrpc: "2.0", method: "session/update", params })).toHaveLength(1);
  expect(faultsIn({ jsonrpc: "2.0", id: 1, result: { stopReason: "tired" } }, "session/prompt")).toHaveLength(1);
});
