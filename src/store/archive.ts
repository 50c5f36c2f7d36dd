// Gives a goal a session of its own, when the one that it was in has moved on or can no longer be opened.
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { GoalState } from "../goal/state.ts";
import { folderOfSession } from "../os/paths.ts";
import { digest } from "../text/strings.ts";
import { diskFolder } from "./folder.ts";
import { copyBlobs } from "./fork.ts";
import { Journal } from "./journal.ts";
import { folderOfRow, type StoredRow, writeRow } from "./rows.ts";

/** A session's journal, to be read. */
export function journalOf(sessionFile: string): Journal {
  const journal = new Journal(diskFolder(folderOfSession(sessionFile)));
  journal.load();
  return journal;
}

/** The goal's last state, whether or not it is still its session's goal. undefined if the journal is gone. */
export function storedStateOf({ key, shown }: StoredRow): GoalState | undefined {
  const journal = journalOf(shown.session);
  if (journal.state.goal?.key === key) return journal.state.goal;
  let last: GoalState | undefined;
  for (last of journal.statesOf(key));
  return last;
}

/**
 * Copies the goal's part of the journal into its private folder, and points its row there. Pi makes the session file
 * when it first opens it. The old journal is only read, so a Pi may hold it meanwhile.
 */
export function archive(row: StoredRow): StoredRow {
  const source = journalOf(row.shown.session);
  const session = join(folderOfRow(row), `session-${digest(`${row.shown.session}\0${row.shown.updatedAt}`)}.jsonl`);
  const target = folderOfSession(session);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(draft, { recursive: true, mode: 0o700 });
    copyBlobs(folderOfSession(row.shown.session), draft);
    source.copyGoal(row.key, new Journal(diskFolder(draft)));
    renameSync(draft, target);
  } catch (error) {
    // Another process may have made the same copy first.
    if (!existsSync(target)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  const archived = { ...row, shown: { ...row.shown, session } };
  writeRow(archived);
  return archived;
}
