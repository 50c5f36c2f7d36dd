// How messages are parted on a stream: by line ends, or by headers as in the Language Server Protocol.
import type { Readable } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../protocol/types.ts";
import { readLines } from "../text/lines.ts";

export interface Framing {
  read(input: Readable, onMessage: (text: string) => void): void;
  frame(text: string): string;
}

const HEADER_START = "content-";
const HEADERS_END = "\r\n\r\n";
const MOST_HEADER_BYTES = 8192;

/** What has no length is passed on as a message, and so gets an error. One that is too long is never held whole. */
function readWithHeaders(input: Readable, onMessage: (text: string) => void): void {
  let headers: Buffer = Buffer.alloc(0);
  let body: { parts: Buffer[]; size: number; missing: number } | undefined;

  /** Both take what they need of `chunk`, and return the rest. */
  const readHeaders = (chunk: Buffer): Buffer => {
    const bytes = Buffer.concat([headers, chunk]);
    const end = bytes.indexOf(HEADERS_END);
    const isUnfinished = end < 0 && bytes.length <= MOST_HEADER_BYTES;
    headers = isUnfinished ? bytes : Buffer.alloc(0);
    if (isUnfinished) return Buffer.alloc(0);
    const text = bytes.toString("latin1", 0, end < 0 ? MOST_HEADER_BYTES : end);
    const length = end < 0 ? undefined : /content-length: *(\d{1,15})\s*$/im.exec(text)?.[1];
    if (length === undefined) onMessage(`Content-Length is missing: ${text}`);
    else body = { parts: [], size: 0, missing: Number(length) };
    return end < 0 ? Buffer.alloc(0) : bytes.subarray(end + HEADERS_END.length);
  };
  const readBody = (chunk: Buffer, into: NonNullable<typeof body>): Buffer => {
    const part = chunk.subarray(0, into.missing);
    if (into.size <= MAX_MESSAGE_BYTES) into.parts.push(part);
    into.size += part.length;
    into.missing -= part.length;
    if (into.missing === 0) {
      body = undefined;
      onMessage(Buffer.concat(into.parts).toString());
    }
    return chunk.subarray(part.length);
  };
  input.on("data", (chunk: Buffer) => {
    let rest = chunk;
    while (rest.length > 0 || body?.missing === 0) rest = body ? readBody(rest, body) : readHeaders(rest);
  });
}

export const FRAMINGS = {
  lines: {
    read: (input, onMessage) => void readLines(input, onMessage, MAX_MESSAGE_BYTES),
    frame: (text) => `${text}\n`,
  },
  "content-length": {
    read: readWithHeaders,
    frame: (text) => `Content-Length: ${Buffer.byteLength(text)}${HEADERS_END}${text}`,
  },
} satisfies Record<string, Framing>;

/** The framing that the host's first bytes are in. Until they come, it writes lines. */
export function framingOfHost(): Framing {
  let framing: Framing = FRAMINGS.lines;
  return {
    frame: (text) => framing.frame(text),
    read(input, onMessage) {
      let seen = Buffer.alloc(0);
      const look = (chunk: Buffer): void => {
        seen = Buffer.concat([seen, chunk]);
        const start = seen.toString("latin1", 0, HEADER_START.length).toLowerCase();
        if (start !== HEADER_START && HEADER_START.startsWith(start)) return;
        if (start === HEADER_START) framing = FRAMINGS["content-length"];
        input.off("data", look);
        framing.read(input, onMessage);
        input.emit("data", seen);
      };
      input.on("data", look);
    },
  };
}
