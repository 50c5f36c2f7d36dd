import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Condition } from "../async/condition.ts";
import { messageOf } from "../protocol/errors.ts";
import type { RecordedRequest, Reply, Role, Script } from "./script.ts";

const WAIT_MS = 30_000;

function textOf(messages: RecordedRequest["body"]["messages"]): string {
  const parts = messages.flatMap(({ content }) => content) as (string | { text?: string } | null)[];
  return parts.map((part) => (typeof part === "string" ? part : (part?.text ?? ""))).join("\n");
}

function roleOf(model: string, tools: string[], text: string): Role {
  if (model === "subagent") return "subagent";
  if (tools.length === 0) return /summar/i.test(text) ? "compaction" : "main";
  if (tools.includes("submit_plan")) return "planner";
  if (tools.includes("submit_verdict"))
    return (/You are the (evaluator|architect|critic|reviewer)\./.exec(text)?.[1] ?? "evaluator") as Role;
  return tools.includes("update_goal") && !tools.includes("get_goal") ? "worker" : "main";
}

/** An OpenAI-compatible server on loopback that answers from a script. */
export class ScriptedModel {
  /** May be changed while Pi runs. */
  script: Script;
  readonly requests: RecordedRequest[] = [];
  /** Set when a script runs out or throws. */
  failure: Error | undefined;
  onFailure = (_: Error): void => {};
  /** Off for long runs, in which the requests would fill the memory. */
  isRecording = true;
  readonly #server: Server;
  readonly #counts = new Map<Role, number>();
  readonly #changes = new Condition();
  #calls = 0;

  private constructor(script: Script) {
    this.script = script;
    this.#server = createServer((request, response) => {
      readText(request).then(
        (body) => this.#answer(body, request.headers, response),
        () => response.destroy(),
      );
    });
  }

  static async start(script: Script = {}): Promise<ScriptedModel> {
    const model = new ScriptedModel(script);
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  of(role: Role): RecordedRequest[] {
    return this.requests.filter((request) => request.role === role);
  }

  /** Resolves with the role's request of this number, counted from 1, once it has arrived. */
  async request(role: Role, number = 1): Promise<RecordedRequest> {
    await this.#changes.until(() => this.of(role).length >= number || !!this.failure, WAIT_MS);
    const request = this.of(role)[number - 1];
    if (!request) throw this.failure ?? new Error(`Request ${number} of the ${role} role did not come.`);
    return request;
  }

  async close(): Promise<void> {
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #answer(raw: string, headers: RecordedRequest["headers"], response: ServerResponse): Promise<void> {
    const receivedAt = performance.now();
    const body: RecordedRequest["body"] = JSON.parse(raw);
    const tools = body.tools?.map((tool) => tool.function.name) ?? [];
    const text = textOf(body.messages);
    const fresh = textOf(body.messages.slice(body.messages.findLastIndex(({ role }) => role === "assistant") + 1));
    const role = roleOf(body.model, tools, text);
    const index = this.#counts.get(role) ?? 0;
    this.#counts.set(role, index + 1);
    const request: RecordedRequest = {
      role,
      index,
      body,
      headers,
      bytes: Buffer.byteLength(raw),
      text,
      fresh,
      tools,
      receivedAt,
    };
    if (this.isRecording) this.requests.push(request);
    response.on("close", () => {
      request.endedAt ??= performance.now();
    });
    this.#changes.notify();
    await this.#send(await this.#replyTo(request), response);
    request.endedAt ??= performance.now();
  }

  async #replyTo(request: RecordedRequest): Promise<Reply> {
    try {
      const lines = this.script[request.role];
      const line = typeof lines === "function" ? lines : lines?.[request.index];
      if (line === undefined)
        throw new Error(`it ran out at request ${request.index + 1}, which said: ${request.fresh.slice(-500)}`);
      const reply = typeof line === "function" ? await line(request) : line;
      return typeof reply === "string" ? { text: reply } : reply;
    } catch (error) {
      this.failure ??= new Error(`The ${request.role} script failed: ${messageOf(error)}`, { cause: error });
      this.onFailure(this.failure);
      this.#changes.notify();
      return { error: { status: 400, message: "The script has no reply." } };
    }
  }

  async #send({ text, calls = [], usage, delayMs, until, error }: Reply, response: ServerResponse): Promise<void> {
    if (delayMs) await sleep(delayMs, undefined, { ref: false });
    if (error) {
      response.writeHead(error.status, { "content-type": "application/json", ...error.headers });
      response.end(JSON.stringify({ error: { message: error.message } }));
      return;
    }
    const chunk = (delta: object, finish: string | null = null, extra?: object): string =>
      `data: ${JSON.stringify({ id: "scripted", object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason: finish }], ...extra })}\n\n`;
    const opening = chunk({ role: "assistant", content: text ?? "" });
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (until) {
      response.write(opening);
      await until;
    }
    const { input = 100, output = 10, cacheRead = 0 } = usage ?? {};
    const counts = {
      prompt_tokens: input + cacheRead,
      completion_tokens: output,
      prompt_tokens_details: { cached_tokens: cacheRead },
    };
    const toolCalls = calls.map(({ name, args }, index) =>
      chunk({
        tool_calls: [
          { index, id: `call_${this.#calls++}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
        ],
      }),
    );
    const closing = chunk({}, calls.length > 0 ? "tool_calls" : "stop", { usage: counts });
    response.end(`${until ? "" : opening}${toolCalls.join("")}${closing}data: [DONE]\n\n`);
  }
}
