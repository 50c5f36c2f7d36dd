import { stripVTControlCharacters } from "node:util";
import type { TestCounts } from "../../../protocol/types.ts";
import { cargoTest, goTest } from "./compiled.ts";
import { jest, mocha, vitest } from "./javascript.ts";
import { pytest, unittest } from "./python.ts";
import type { Reader } from "./reader.ts";
import { tapAndNodeTest } from "./tap.ts";

const READERS: Reader[] = [tapAndNodeTest, vitest, jest, mocha, pytest, unittest, goTest, cargoTest];

/** No runner's result is longer. */
const MOST_LINE_CHARS = 2000;
/** A flood of output is searched once for a trace of any runner, and is not split into lines if it has none. */
const FLOOD_CHARS = 4096;
const ANY_RUNNER = /ok|pass|fail|test|error|skip|pending|todo|===|1\.\.| in \d|[ℹ▶✔✖]/i;
/** What pnpm and Turborepo put before each line when they run the tests of several packages at once. */
const PACKAGE_PREFIX = /^[\w@./-]+[ :]test[\w:-]*: /;
const MOST_PACKAGES = 1000;

interface Source {
  readers: ReturnType<Reader>[];
  previous: string;
}

/** Sums the results of every test runner in one command's output. */
export class TestCounter {
  #total: TestCounts | undefined;
  readonly #sources = new Map<string, Source>();

  /** `text` is whole lines. */
  add(text: string): void {
    if (text.length > FLOOD_CHARS && !ANY_RUNNER.test(text)) return;
    for (const line of text.split(/[\r\n]/)) {
      if (line.length > MOST_LINE_CHARS) continue;
      // A terminal's "end of colour" may also reset the character set, which Node does not always strip.
      this.#read(line.includes("\x1b") ? stripVTControlCharacters(line.replaceAll("\x1b(B", "")) : line);
    }
  }

  /** undefined if no runner reported. */
  end(): TestCounts | undefined {
    for (const { readers } of this.#sources.values()) for (const reader of readers) reader.end?.();
    return this.#total;
  }

  #read(line: string): void {
    const prefix = PACKAGE_PREFIX.exec(line)?.[0] ?? "";
    const text = line.slice(prefix.length).trimEnd();
    const source = text && this.#sourceOf(prefix);
    if (!source) return;
    for (const reader of source.readers) reader.line(text, source.previous);
    source.previous = text;
  }

  #sourceOf(prefix: string): Source | undefined {
    if (!this.#sources.has(prefix) && this.#sources.size < MOST_PACKAGES) {
      const readers = READERS.map((start) => start((counts) => this.#count(counts)));
      this.#sources.set(prefix, { readers, previous: "" });
    }
    return this.#sources.get(prefix);
  }

  #count({ passed = 0, failed = 0, skipped = 0 }: Partial<TestCounts>): void {
    this.#total ??= { passed: 0, failed: 0, skipped: 0 };
    this.#total.passed += passed;
    this.#total.failed += failed;
    this.#total.skipped += skipped;
  }
}
