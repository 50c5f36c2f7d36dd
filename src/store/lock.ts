import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startTimeOf } from "../os/processes.ts";

const RETRY_MS = 100;

function lockFilesIn(directory: string): string[] {
  return existsSync(directory) ? readdirSync(directory).filter((name) => name.startsWith("lock.")) : [];
}

function isLive(name: string): boolean {
  const [, pid, startTime] = name.split(".");
  return startTimeOf(Number(pid)) === startTime;
}

/** The process that holds the folder's lock, if one does. */
export function holderOf(directory: string): number | undefined {
  const name = lockFilesIn(directory).find(isLive);
  return name === undefined ? undefined : Number(name.split(".")[1]);
}

/**
 * One writer for a folder. Each contender leaves a file that names its process, then looks for a live rival.
 * Lock libraries go by a file's age instead: that keeps a crashed session locked for a while, and loses
 * the lock of a live one when the machine sleeps.
 */
export class Lock {
  /** The last moment at which a crashed holder may have been changing the workspace. */
  lastBusyAt = 0;
  readonly #directory: string;
  #path: string | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  acquire(): boolean {
    mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
    const own = `lock.${process.pid}.${startTimeOf(process.pid)}.${randomUUID()}`;
    const rivals = (): string[] => lockFilesIn(this.#directory).filter((name) => name !== own);
    if (rivals().some(isLive)) return false;
    this.#path = join(this.#directory, own);
    writeFileSync(this.#path, "", { mode: 0o600 });
    const others = rivals();
    if (others.some(isLive)) {
      this.release();
      return false;
    }
    for (const path of others.map((name) => join(this.#directory, name))) {
      this.lastBusyAt = Math.max(this.lastBusyAt, statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      rmSync(path, { force: true });
    }
    return true;
  }

  markBusyUntil(time: number): void {
    try {
      if (this.#path) utimesSync(this.#path, time / 1000, time / 1000);
    } catch {
      // The journal's next write reports a failing disk.
    }
  }

  release(): void {
    if (this.#path) rmSync(this.#path, { force: true });
    this.#path = undefined;
  }
}

/** Runs `action` in one process at a time. */
export async function whileLocked<T>(directory: string, action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const lock = new Lock(directory);
  while (!lock.acquire()) await sleep(Math.random() * RETRY_MS, undefined, { signal });
  try {
    return await action();
  } finally {
    lock.release();
  }
}
