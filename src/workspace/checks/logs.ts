import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../os/atomic-write.ts";

export const MOST_LOG_BYTES = 10_000_000;
const MOST_FOLDER_BYTES = 200_000_000;
const LOG_NAME = /^[0-9a-f]{16}\.log$/;

function removeOldest(folder: string, mostBytes: number): void {
  const logs = readdirSync(folder)
    .filter((name) => LOG_NAME.test(name))
    .map((name) => ({ path: join(folder, name), stat: statSync(join(folder, name)) }))
    .sort((a, b) => b.stat.mtimeMs - a.stat.mtimeMs);
  let bytes = 0;
  for (const { path, stat } of logs) {
    bytes += stat.size;
    if (bytes > mostBytes) rmSync(path, { force: true });
  }
}

/** The path of a file with this content. undefined if it cannot be written: a verdict does not need its log. */
export function saveLog(folder: string, content: Buffer): string | undefined {
  const path = join(folder, `${createHash("sha256").update(content).digest("hex").slice(0, 16)}.log`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    removeOldest(folder, MOST_FOLDER_BYTES - content.length);
    replaceFile(path, content);
    return path;
  } catch {
    return undefined;
  }
}
