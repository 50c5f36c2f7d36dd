// Reads the files of dependency folders. A reinstall gives every file a new stamp, so each one's content is hashed.
import { createHash } from "node:crypto";
import { closeSync, openSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Place } from "../../../controller/ports/workspace.ts";
import { type Stats, settledStamp, statsOf } from "../../snapshots/disk.ts";
import { entriesIn } from "../untracked.ts";

const SLICE_MS = 10;
const MB = 1024 * 1024;
/** Native libraries can add up to gigabytes. Of a big one, only the size and the first part are compared. */
const SAMPLE_BYTES = MB;
const MOST_SOURCE_BYTES = 16 * MB;
const SOURCE = /\.([cm]?[jt]s|py|rb|php|go|rs|json)$/;
/** No check's result depends on these. */
const INERT = /\.(md|map|pyc|log|tsbuildinfo)$|^\.DS_Store$/;
/** What pnpm writes differently into a launcher from one install to the next: a search path, and a way to the package. */
const PNPM_PLACES = /^ *export NODE_PATH="[^"`(]*"$|\.pnpm\/[^/"]+\/node_modules\//gm;

/** A link's content is "->" and its target. */
export type FileState = [stamp: string, content: string];
/** By path in the dependency folder. */
export type FolderFiles = Map<string, FileState>;

/** "" for a file that cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function sampleOf(path: string): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const sample = Buffer.allocUnsafe(SAMPLE_BYTES);
    return sample.subarray(0, readSync(descriptor, sample));
  } finally {
    closeSync(descriptor);
  }
}

function contentOf(path: string, stats: Stats): string {
  try {
    if (stats.isSymbolicLink()) return `->${readlinkSync(path)}`;
    const isBig = stats.size > (SOURCE.test(path) ? MOST_SOURCE_BYTES : SAMPLE_BYTES);
    const read = isBig ? sampleOf(path) : readFileSync(path);
    const bytes = path.includes("/.bin/") ? read.toString().replace(PNPM_PLACES, "") : read;
    return createHash("sha1")
      .update(isBig ? `${stats.size}` : "")
      .update(bytes)
      .digest("base64")
      .slice(0, 16);
  } catch {
    return "unreadable";
  }
}

/** Files with the stamp that they have in `known` are not read. With `onlyKnown`, new ones are only listed. */
export async function scanFolder(
  place: Place,
  isSkipped: (path: string) => boolean,
  known: FolderFiles,
  onlyKnown: boolean,
): Promise<FolderFiles> {
  const files: FolderFiles = new Map();
  const folders = [""];
  let sliceStart = Date.now();
  for (const folder of folders) {
    for (const entry of entriesIn(join(place.cwd, folder))) {
      const path = folder + entry.name;
      if (entry.name === "__pycache__" || isSkipped(path)) continue;
      if (entry.isDirectory()) folders.push(`${path}/`);
      if (entry.isDirectory() || INERT.test(entry.name)) continue;
      const old = known.get(path);
      const stats = statsOf(`${place.cwd}/${path}`);
      if (typeof stats === "string" || !(stats.isFile() || stats.isSymbolicLink())) continue;
      const stamp = settledStamp(stats, sliceStart) && `${stats.ino}:${stats.ctimeNs}`;
      if (stamp && old?.[0] === stamp) files.set(path, old);
      else
        files.set(path, [stamp, onlyKnown && !old && stats.isFile() ? "" : contentOf(`${place.cwd}/${path}`, stats)]);
      if (Date.now() - sliceStart < SLICE_MS) continue;
      await setImmediate();
      place.signal.throwIfAborted();
      sliceStart = Date.now();
    }
  }
  return files;
}
