import { StringDecoder } from "node:string_decoder";
import type { TestCounts } from "../../protocol/types.ts";
import { EVIDENCE_CHARS, stripControls, truncate } from "../../text/strings.ts";
import { TestCounter } from "./counts/index.ts";
import { MOST_LOG_BYTES } from "./logs.ts";

/** Room for the evidence even when most of the output is colour codes. */
const EXCERPT_BYTES = 32 * 1024;
/** Compilers put the cause first and test runners put it last, with more to say. */
const EVIDENCE_HEAD_SHARE = 0.3;
const MOST_PENDING_CHARS = 64 * 1024;
const MARKER_BYTES = 64;

/** The start and the end of a stream, in at most `mostBytes`. */
class Ends {
  bytes = 0;
  readonly #half: number;
  readonly #start: Buffer[] = [];
  readonly #end: Buffer[] = [];
  #endBytes = 0;

  constructor(mostBytes: number) {
    this.#half = (mostBytes - MARKER_BYTES) / 2;
  }

  add(chunk: Buffer): void {
    const room = Math.max(0, this.#half - this.bytes);
    this.bytes += chunk.length;
    if (room > 0) this.#start.push(chunk.subarray(0, room));
    if (chunk.length <= room) return;
    this.#end.push(chunk.subarray(room));
    this.#endBytes += chunk.length - room;
    while (this.#endBytes - (this.#end[0]?.length ?? 0) >= this.#half) this.#endBytes -= this.#end.shift()?.length ?? 0;
  }

  content(): Buffer {
    const cut = this.bytes - 2 * this.#half;
    const marker = Buffer.from(cut > 0 ? `\n[… ${cut} bytes cut …]\n` : "");
    return Buffer.concat([...this.#start, marker, Buffer.concat(this.#end).subarray(-this.#half)]);
  }
}

/** What is kept of a check's output. It takes the same memory however much the check prints. */
export class CheckOutput {
  readonly #log = new Ends(MOST_LOG_BYTES);
  readonly #excerpt = new Ends(EXCERPT_BYTES);
  readonly #counter = new TestCounter();
  readonly #decoder = new StringDecoder();
  readonly #noise: RegExp | undefined;
  #pending = "";

  /** Lines that match `noise` are left out of the evidence. */
  constructor(noise?: RegExp) {
    this.#noise = noise;
  }

  add(chunk: Buffer): void {
    this.#log.add(chunk);
    const text = this.#pending + this.#decoder.write(chunk);
    const lineEnd = text.lastIndexOf("\n") + 1;
    const end = text.length - lineEnd > MOST_PENDING_CHARS ? text.length : lineEnd;
    this.#pending = text.slice(end);
    if (end > 0) this.#addLines(text.slice(0, end));
  }

  /** `status` is the first line of the evidence. */
  end(status: string): { evidence: string; log: Buffer; tests: TestCounts | undefined } {
    this.#addLines(this.#pending + this.#decoder.end());
    const isCut = this.#excerpt.bytes > EXCERPT_BYTES - MARKER_BYTES;
    const head = isCut ? `${status} It wrote ${this.#log.bytes} bytes.` : status;
    const text = stripControls(this.#excerpt.content().toString()).trimEnd();
    const excerpt = truncate(text, EVIDENCE_CHARS - head.length - 1, EVIDENCE_HEAD_SHARE);
    return { evidence: excerpt ? `${head}\n${excerpt}` : head, log: this.#log.content(), tests: this.#counter.end() };
  }

  #addLines(text: string): void {
    this.#counter.add(text);
    this.#excerpt.add(Buffer.from(this.#noise ? text.replace(this.#noise, "") : text));
  }
}
