// One look at the files of a work tree, which may be changing meanwhile. It never follows a link.
import * as fs from "node:fs";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Place } from "../../controller/ports/workspace.ts";
import { decodeName, onDisk, parentOf } from "./names.ts";

export type Stats = fs.BigIntStats;

const NS_PER_MS = 1_000_000n;
export const NS_PER_SECOND = 1_000_000_000n;
/** File times come from a coarser clock than Date.now(). Some file systems keep only every second second. */
export const CLOCK_SLACK_MS = 20;
const COARSE_SLACK_MS = 2000;
/** Files are far quicker to read synchronously, so that is done in slices. */
const FILES_PER_SLICE = 1000;

/** Changes whenever the file is written: a program can set its modification time, but not its change time. */
export function stampOf({ ctimeNs, mtimeNs, dev, ino, uid, gid, size }: Stats): string {
  return `${ctimeNs} ${mtimeNs} ${dev} ${ino} ${uid} ${gid} ${size}`;
}

/** The stamp, or "" if the file changed so shortly before `time` that a next write could leave the same one. */
export function settledStamp(stats: Stats, time: number): string {
  const slack = stats.ctimeNs % NS_PER_SECOND === 0n ? COARSE_SLACK_MS : CLOCK_SLACK_MS;
  return Number(stats.ctimeNs / NS_PER_MS) < time - slack ? stampOf(stats) : "";
}

export function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
}

export function statsOf(path: string | Buffer): Stats | "missing" | "unreadable" {
  try {
    return fs.lstatSync(path, { bigint: true, throwIfNoEntry: false }) ?? "missing";
  } catch (error) {
    return isMissing(error) ? "missing" : "unreadable";
  }
}

/** Visits each item, and lets other work run, or an abort end it, in between. */
export async function inSlices<T>({ signal }: Place, items: Iterable<T>, visit: (item: T) => unknown): Promise<void> {
  let count = 0;
  for (const item of items) {
    const result = visit(item);
    if (result instanceof Promise) await result;
    if (++count % FILES_PER_SLICE === 0) await setImmediate();
    signal.throwIfAborted();
  }
}

export class Disk {
  readonly startedAt = Date.now();
  readonly #root: string;
  readonly #stats = new Map<string, ReturnType<typeof statsOf>>();
  readonly #names = new Map<string, Set<string>>();

  constructor(root: string) {
    this.#root = root;
  }

  /** What lies behind a link to a folder is missing, as it is to git. */
  stats(path: string): ReturnType<typeof statsOf> {
    let stats = this.#stats.get(path);
    if (!stats) {
      const parent = parentOf(path);
      const above = parent ? this.stats(parent) : undefined;
      if (typeof above === "string") stats = above;
      else stats = !above || above.isDirectory() ? statsOf(onDisk(this.#root, path)) : "missing";
      this.#stats.set(path, stats);
    }
    return stats;
  }

  /** The stats of a file or a link. */
  file(path: string): Stats | undefined {
    const stats = this.stats(path);
    return typeof stats === "object" && (stats.isFile() || stats.isSymbolicLink()) ? stats : undefined;
  }

  isFolder(path: string): boolean {
    const stats = this.stats(path);
    return typeof stats === "object" && stats.isDirectory();
  }

  /** A file system that ignores case still finds a renamed file by its old name. */
  isSpelledSo(path: string): boolean {
    const parent = parentOf(path);
    try {
      const read = (): Buffer[] => fs.readdirSync(onDisk(this.#root, parent), "buffer");
      const names = this.#names.get(parent) ?? new Set(read().map((name) => decodeName(name).normalize()));
      this.#names.set(parent, names);
      return names.has(basename(path).normalize()) && (!parent || this.isSpelledSo(parent));
    } catch (error) {
      return !isMissing(error);
    }
  }

  /** A file's bytes, all or the first `length`, or a link's target. */
  read(path: string, length?: number): Buffer | "missing" | "unreadable" {
    const file = onDisk(this.#root, path);
    let descriptor: number | undefined;
    try {
      if (this.file(path)?.isSymbolicLink()) return fs.readlinkSync(file, "buffer");
      // It may have become a link or a pipe since it was looked at.
      descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
      if (length === undefined) return fs.readFileSync(descriptor);
      const head = Buffer.alloc(length);
      return head.subarray(0, fs.readSync(descriptor, head));
    } catch (error) {
      return isMissing(error) ? "missing" : "unreadable";
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  }
}
