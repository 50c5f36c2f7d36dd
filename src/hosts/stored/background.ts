// What starting a folder's background Pi needs of the storage.
import { setTimeout as sleep } from "node:timers/promises";
import { backgroundFolder } from "../../os/background-record.ts";
import { journalOf } from "../../store/archive.ts";
import { Lock } from "../../store/lock.ts";
import { holderOfRow, listedRows } from "../../store/rows.ts";
import { sessionToResume } from "./reach.ts";

const RETRY_MS = 100;

/** Runs `start` in one process at a time, so that two editors which open together get one Pi. */
export async function takingTurns<T>(cwd: string, start: () => Promise<T>): Promise<T> {
  const lock = new Lock(backgroundFolder(cwd));
  while (!lock.acquire()) await sleep(Math.random() * RETRY_MS);
  try {
    return await start();
  } finally {
    lock.release();
  }
}

/** How to reopen the session, if it holds an unfinished goal that no other Pi has taken over. */
export function unfinishedIn(sessionFile: string): ReturnType<typeof sessionToResume> | undefined {
  try {
    const key = journalOf(sessionFile).state.goal?.key;
    const row = key ? listedRows().find((each) => each.key === key) : undefined;
    return row && row.shown.status !== "complete" && !holderOfRow(row) ? sessionToResume(row) : undefined;
  } catch {
    // A damaged session must not keep the folder from having a Pi. `goalctl resume` names the damage.
    return undefined;
  }
}
