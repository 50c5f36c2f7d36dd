import * as fs from "node:fs";
import { join } from "node:path";
import { OWNER_ONLY, replaceFile } from "../os/atomic-write.ts";
import { Lock } from "./lock.ts";

/** Where one session's files are kept. Every write has reached the operating system when it returns. */
export interface Folder {
  pathOf(name: string): string | null;
  /** 0 for a file that is not there. */
  size(name: string): number;
  /** With `end`, only the bytes from `start` up to it. */
  read(name: string, start?: number, end?: number): Buffer;
  /** `durable` also waits for the disk. */
  append(name: string, text: string, durable: boolean): void;
  truncate(name: string, size: number): void;
  replace(name: string, text: string): void;
  rename(name: string, newName: string): void;
  lock: Pick<Lock, "acquire" | "release" | "markBusyUntil" | "lastBusyAt">;
}

export function diskFolder(directory: string): Folder {
  const pathOf = (name: string): string => join(directory, name);
  return {
    pathOf,
    size: (name) => (fs.existsSync(pathOf(name)) ? fs.statSync(pathOf(name)).size : 0),
    read(name, start = 0, end = fs.statSync(pathOf(name)).size) {
      const file = fs.openSync(pathOf(name), "r");
      try {
        const bytes = Buffer.allocUnsafe(end - start);
        return bytes.subarray(0, fs.readSync(file, bytes, 0, bytes.length, start));
      } finally {
        fs.closeSync(file);
      }
    },
    append(name, text, durable) {
      const file = fs.openSync(pathOf(name), "a", OWNER_ONLY);
      try {
        fs.writeFileSync(file, text);
        if (durable) fs.fdatasyncSync(file);
      } finally {
        fs.closeSync(file);
      }
    },
    truncate: (name, size) => fs.truncateSync(pathOf(name), size),
    replace: (name, text) => replaceFile(pathOf(name), text),
    rename: (name, newName) => fs.renameSync(pathOf(name), pathOf(newName)),
    lock: new Lock(directory),
  };
}

/** For --no-session. */
export function memoryFolder(): Folder {
  const files = new Map<string, string[]>();
  const read: Folder["read"] = (name, start, end) => Buffer.from(files.get(name)?.join("") ?? "").subarray(start, end);
  return {
    pathOf: () => null,
    size: (name) => read(name).length,
    read,
    append: (name, text) => void (files.get(name)?.push(text) ?? files.set(name, [text])),
    truncate: (name, size) => void files.set(name, [read(name).toString("utf8", 0, size)]),
    replace: (name, text) => void files.set(name, [text]),
    rename(name, newName) {
      files.set(newName, files.get(name) ?? []);
      files.delete(name);
    },
    lock: { acquire: () => true, release() {}, markBusyUntil() {}, lastBusyAt: 0 },
  };
}
