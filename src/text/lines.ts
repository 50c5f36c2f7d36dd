import type { Readable } from "node:stream";

/**
 * Calls `onLine` for each record that ends in LF. Node's readline would also split on U+2028, which is
 * valid inside JSON. A line longer than `maxBytes` arrives cut to just over that, so it is never held whole.
 */
export function readLines(stream: Readable, onLine: (line: string) => void, maxBytes = Infinity): () => void {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer): void => {
    if (size <= maxBytes) parts.push(part);
    size += part.length;
  };
  const emit = (): void => {
    const line = Buffer.concat(parts).toString();
    parts = [];
    size = 0;
    if (line.trim()) onLine(line);
  };
  const onData = (data: Buffer | string): void => {
    let chunk = typeof data === "string" ? Buffer.from(data) : data;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10)) {
      keep(chunk.subarray(0, end));
      chunk = chunk.subarray(end + 1);
      emit();
    }
    keep(chunk);
  };
  stream.on("data", onData).on("end", emit);
  return () => void stream.off("data", onData).off("end", emit);
}
