import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Condition } from "../async/condition.ts";
import { messageOf } from "../protocol/errors.ts";
import { type RecordedRequest, type Reply, type Role, reject, type Script } from "./script.ts";
import type { Conversation } from "./wire/format.ts";
import { readBody, sendReply } from "./wire/http.ts";
import { formatFor } from "./wire/index.ts";

const WAIT_MS = 30_000;
const UNRELATED_OBJECTIVE = "<objective>\nTranslate the licence into Icelandic";

function textOf(messages: Conversation["messages"]): string {
  return messages.map(({ text }) => text).join("\n");
}

function roleOf(model: string, tools: string[], text: string): Role {
  if (model === "subagent") return "subagent";
  if (tools.length === 0) return /summar/i.test(text) ? "compaction" : "main";
  if (tools.includes("submit_plan")) return "planner";
  if (tools.includes("submit_verdict") && text.includes(UNRELATED_OBJECTIVE)) return "control";
  if (tools.includes("submit_verdict"))
    return (/You are the (evaluator|architect|critic|reviewer)\./.exec(text)?.[1] ?? "evaluator") as Role;
  return tools.includes("update_goal") && !tools.includes("get_goal") ? "worker" : "main";
}

/** A model provider on loopback that answers from a script, in the wire format that it is asked in. */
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
      readBody(request).then(
        (body) => this.#answer(body, request, response),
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

  /** How many replies of each role's list no request has asked for. A role that has used them all is left out. */
  unused(): Partial<Record<Role, number>> {
    const counts = Object.entries(this.script).map(([role, lines]): [string, number] => [
      role,
      Array.isArray(lines) ? lines.length - (this.#counts.get(role as Role) ?? 0) : 0,
    ]);
    return Object.fromEntries(counts.filter(([, count]) => count > 0));
  }

  async close(): Promise<void> {
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #answer(raw: string, { headers, url = "" }: IncomingMessage, response: ServerResponse): Promise<void> {
    const receivedAt = performance.now();
    const body: RecordedRequest["body"] = JSON.parse(raw);
    const format = formatFor(url);
    const { model, messages, tools } = format.read(body as never, url);
    const text = textOf(messages);
    const fresh = textOf(messages.slice(messages.findLastIndex(({ isReply }) => isReply) + 1));
    const role = roleOf(model, tools, text);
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
    await sendReply(response, format, await this.#replyTo(request), () => `call_${this.#calls++}`);
    request.endedAt ??= performance.now();
  }

  async #replyTo(request: RecordedRequest): Promise<Reply> {
    try {
      const lines = this.script[request.role] ?? (request.role === "control" ? reject : undefined);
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
}
