// What starting a folder's background Pi needs of the storage.
import { backgroundFolder } from "../../os/background-record.ts";
import { journalOf } from "../../store/archive.ts";
import { whileLocked } from "../../store/lock.ts";
import { holderOfRow, listedRows } from "../../store/rows.ts";
import { sessionToResume } from "./reach.ts";

/** Runs `start` in one process at a time, so that two editors which open together get one Pi. */
export function takingTurns<T>(cwd: string, start: () => Promise<T>): Promise<T> {
  return whileLocked(backgroundFolder(cwd), start);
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
