// Stands between Pi and the model's server, so that requests and tokens are counted without the product's help.
import { once } from "node:events";
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Exchange {
  sentAt: number;
  endedAt?: number;
  request: { messages: { role: string; content?: unknown }[]; tools?: { function: { name: string } }[] };
  /** 0 if the server did not answer. */
  status: number;
  /** The reply's text, or the body of an error. */
  text: string;
  calls: { name: string; args: string }[];
  finishReason?: string;
  /** Input that was not cached, and output. */
  tokens: number;
}

export interface Relay {
  url: string;
  exchanges: Exchange[];
  close(): void;
}

interface Chunk {
  error?: object;
  usage?: { prompt_tokens: number; completion_tokens: number; prompt_tokens_details?: { cached_tokens?: number } };
  choices?: {
    finish_reason?: string;
    delta?: { content?: string; tool_calls?: { index: number; function?: { name?: string; arguments?: string } }[] };
  }[];
}

function addChunk(exchange: Exchange, { error, usage, choices }: Chunk): void {
  const { delta, finish_reason: finishReason } = choices?.[0] ?? {};
  exchange.text += error ? JSON.stringify(error) : (delta?.content ?? "");
  if (finishReason) exchange.finishReason = finishReason;
  for (const { index, function: part } of delta?.tool_calls ?? []) {
    const { name = "", args = "" } = exchange.calls[index] ?? {};
    exchange.calls[index] = { name: name + (part?.name ?? ""), args: args + (part?.arguments ?? "") };
  }
  if (!usage) return;
  exchange.tokens = usage.prompt_tokens - (usage.prompt_tokens_details?.cached_tokens ?? 0) + usage.completion_tokens;
}

function passAnswer(exchange: Exchange, answer: IncomingMessage, response: ServerResponse): void {
  exchange.status = answer.statusCode ?? 0;
  let rest = "";
  answer.setEncoding("utf8").on("data", (data: string) => {
    if (exchange.status !== 200) exchange.text += data;
    const lines = (rest + data).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (/^data: ?\{/.test(line)) addChunk(exchange, JSON.parse(line.slice("data:".length)));
  });
  answer.on("error", () => response.destroy());
  answer.pipe(response.writeHead(exchange.status, answer.headers));
}

/** `serverUrl` is the base of an OpenAI-compatible server, such as `http://127.0.0.1:8080/v1`. */
export async function startRelay(serverUrl: string): Promise<Relay> {
  const target = new URL(`${serverUrl.replace(/\/$/, "")}/chat/completions`);
  const send = target.protocol === "https:" ? httpsRequest : httpRequest;
  const exchanges: Exchange[] = [];
  const server = createServer(async (request, response) => {
    const sentAt = Date.now();
    const body = await text(request).catch(() => undefined);
    if (!body) return;
    const exchange: Exchange = { sentAt, request: JSON.parse(body), status: 0, text: "", calls: [], tokens: 0 };
    exchanges.push(exchange);
    const options = { method: "POST", headers: { "content-type": "application/json" }, agent: false };
    const onward = send(target, options, (answer) => passAnswer(exchange, answer, response));
    onward.on("error", () => response.destroy()).end(body);
    // The server stops writing a reply only when its connection closes.
    response.on("close", () => {
      exchange.endedAt = Date.now();
      onward.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    exchanges,
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
