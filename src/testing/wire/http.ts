// Reading a request from HTTP and writing a reply to it, in any format.
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import zlib from "node:zlib";
import type { Reply } from "../script.ts";
import type { Answer, WireFormat } from "./format.ts";

/** Every scripted model's limit on the tokens of one reply. */
export const MAX_OUTPUT_TOKENS = 4096;

export async function readBody(request: IncomingMessage): Promise<string> {
  const bytes = await buffer(request);
  if (request.headers["content-encoding"] !== "zstd") return bytes.toString();
  // Pi compresses for Codex only on a Node that has zstd.
  const { zstdDecompressSync } = zlib as unknown as { zstdDecompressSync(input: Buffer): Buffer };
  return zstdDecompressSync(bytes).toString();
}

function answerOf(reply: Reply, nextCallId: () => string): Answer {
  const { text = "", calls = [], usage, isCut = false, finishReason } = reply;
  const sent = calls.map(({ name, args }, index) => {
    const json = JSON.stringify(args);
    // Only the closing quotes and brackets are lost, which is the cut that is hardest to notice.
    const isLastOfCut = isCut && index === calls.length - 1;
    return { id: nextCallId(), name, args, json: isLastOfCut ? json.replace(/["\]}]+$/, "") : json };
  });
  const { input = 100, output = isCut ? MAX_OUTPUT_TOKENS : 10, cacheRead = 0 } = usage ?? {};
  return { text, calls: sent, usage: usage === null ? null : { input, output, cacheRead }, isCut, finishReason };
}

function serverSentEvents(events: object[]): string {
  return events
    .map((event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");
}

export async function sendReply(
  response: ServerResponse,
  format: WireFormat,
  reply: Reply,
  nextCallId: () => string,
): Promise<void> {
  const { delayMs, until, error, streamError } = reply;
  if (delayMs) await sleep(delayMs, undefined, { ref: false });
  if (error) {
    response.writeHead(error.status, { "content-type": "application/json", ...error.headers });
    response.end(JSON.stringify(format.errorBody(error)));
    return;
  }
  const answer = answerOf(reply, nextCallId);
  const opening = serverSentEvents(format.opening(answer));
  const failure = typeof streamError === "string" ? format.failure(streamError) : streamError && [streamError];
  const closing = serverSentEvents(failure ?? format.closing(answer));
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (until) {
    response.write(opening);
    await until;
  }
  response.end(`${until ? "" : opening}${closing}${format.trailer ?? ""}`);
}
