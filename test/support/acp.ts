// An editor on the SDK's client, with `goalctl acp` as its agent. All that the agent writes is checked against ACP's schema.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished } from "vitest";
import { Condition } from "../../src/async/condition.ts";
import { readLines } from "../../src/text/lines.ts";
import { launch, withGoalctl } from "./kit.ts";

const schema = JSON.parse(
  readFileSync(createRequire(import.meta.url).resolve("@agentclientprotocol/sdk/schema/v1/schema.json"), "utf8"),
);
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ $defs: schema.$defs }, "acp");

/** The schema's root takes any message for an extension's, so each is checked against its own method's definition. */
export function faultsIn(message, answers) {
  const check = (name, value) =>
    name && ajv.validate(`acp#/$defs/${name}`, value)
      ? []
      : [`${name}: ${ajv.errorsText()} in ${JSON.stringify(message)}`];
  const definition = (method, isResponse) =>
    Object.keys(schema.$defs).find(
      (name) => schema.$defs[name]["x-method"] === method && name.endsWith("Response") === isResponse,
    );
  if (message.jsonrpc !== "2.0") return [`Not JSON-RPC: ${JSON.stringify(message)}`];
  if (message.method) return check(definition(message.method, false), message.params);
  if (message.error) return check("Error", message.error);
  return answers.startsWith("_") ? [] : check(definition(answers, true), message.result);
}

const textIn = (updates, kind) =>
  updates.flatMap(({ sessionUpdate, content }) => (sessionUpdate === kind ? (content.text ?? "") : [])).join("");

/** What an editor would show of these updates. */
export function shown(updates) {
  const calls = new Map();
  for (const update of updates.filter(({ toolCallId }) => toolCallId))
    calls.set(update.toolCallId, { ...calls.get(update.toolCallId), ...update });
  const all = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  return {
    all,
    last: (kind) => all(kind).at(-1),
    text: textIn(updates, "agent_message_chunk"),
    thoughts: textIn(updates, "agent_thought_chunk"),
    userText: textIn(updates, "user_message_chunk"),
    calls: [...calls.values()],
  };
}

/** `space.goalctl` replaces the checkout's. */
export async function editor(space, { capabilities = {}, args = [] } = {}) {
  const { child, done } = launch(space, [...(space.goalctl ?? withGoalctl(space)), "acp", ...args]);
  const [messages, faults, methods, changes] = [[], [], new Map(), new Condition()];
  const input = new ReadableStream({
    start(lines) {
      void done.then(({ stderr }) => lines.error(new Error(`The agent has exited. ${stderr}`)));
      readLines(child.stdout, (line) => {
        const message = JSON.parse(line);
        faults.push(...faultsIn(message, methods.get(message.id)));
        messages.push(message);
        changes.notify();
        // The answers to what a test wrote by hand are not the client's.
        if (message.method || methods.has(message.id)) lines.enqueue(Buffer.from(`${line}\n`));
      });
    },
  });
  const output = new WritableStream({
    write(bytes) {
      const { id, method } = JSON.parse(Buffer.from(bytes).toString());
      if (method && id !== undefined) methods.set(id, method);
      child.stdin.write(bytes);
    },
  });
  onTestFinished(() => expect(faults).toEqual([]));

  const { agent } = client()
    .onRequest("session/request_permission", ({ params, signal }) => self.onPermission(params, signal))
    .onRequest("elicitation/create", ({ params }) => self.onForm(params))
    .onNotification("session/update", () => {})
    .connect(ndJsonStream(output, input));
  const updatesOf = (sessionId, from = 0) =>
    messages
      .slice(from)
      .flatMap(({ method, params }) =>
        method === "session/update" && params.sessionId === sessionId ? params.update : [],
      );
  const until = async (holds) => expect(await changes.until(holds, 30_000), `Waited for ${holds}`).toBe(true);
  /** The answer, with what was shown in the session before it. */
  const withShown = async (method, params) => {
    const from = messages.length;
    const result = await agent.request(method, params);
    return { ...result, ...shown(updatesOf(params.sessionId, from)) };
  };
  const sessionOf = (sessionId) => ({
    sessionId,
    now: () => shown(updatesOf(sessionId)),
    until: (holds) => until(() => holds(shown(updatesOf(sessionId)))),
    request: (method, params) => withShown(method, { sessionId, ...params }),
    prompt: (...blocks) =>
      withShown("session/prompt", {
        sessionId,
        prompt: blocks.map((text) => (typeof text === "string" ? { type: "text", text } : text)),
      }),
    cancel: () => agent.notify("session/cancel", { sessionId }),
  });
  const self = {
    child,
    agent,
    messages,
    until,
    sessionOf,
    onPermission: () => ({ outcome: { outcome: "cancelled" } }),
    onForm: () => ({ action: "decline" }),
    info: await agent.request("initialize", { protocolVersion: 1, clientCapabilities: capabilities }),
    async newSession(mcpServers = []) {
      const created = await agent.request("session/new", { cwd: space.cwd, mcpServers });
      return { ...created, ...sessionOf(created.sessionId) };
    },
    quit() {
      child.stdin.end();
      return done;
    },
  };
  return self;
}

/** Answers a permission request with the option of this name. */
export const choose =
  (wanted) =>
  ({ options }) => ({
    outcome: { outcome: "selected", optionId: options.find(({ name }) => name === wanted).optionId },
  });

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
export const IMAGE = { type: "image", data: PIXEL, mimeType: "image/png" };

export function changeModels(space, change) {
  const file = join(space.agentDir, "models.json");
  const config = JSON.parse(readFileSync(file, "utf8"));
  change(config.providers);
  writeFileSync(file, JSON.stringify(config));
}

export const seeImages = (space) =>
  changeModels(space, ({ scripted }) => Object.assign(scripted.models[0], { input: ["text", "image"] }));
