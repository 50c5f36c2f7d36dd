// The goals of every session, each with a private folder and a row under pi-goalctl's own folder.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { History } from "../controller/ports/history.ts";
import type { GoalState } from "../goal/state.ts";
import { GoalError, messageOf } from "../protocol/errors.ts";
import type { GoalRow } from "../protocol/types.ts";
import { shortId } from "../text/describe-work.ts";
import { storedStateOf } from "./archive.ts";
import type { Follower } from "./journal.ts";
import { projectOf } from "./project.ts";
import { rowOf, type SessionFacts, shownOf } from "./row-of-goal.ts";
import { goalFolder, listedRows, readRow, type StoredRow, writeRow } from "./rows.ts";

/** A row is written when one of these changes: about once an attempt. */
const IN_THE_ROW = ["reason", "attempts", "revision", "workspace", "outcome"] as const;

/** The project's history as one session sees it, and adds to it. */
export class ProjectHistory implements History, Follower {
  readonly #session: SessionFacts;
  #current: GoalState | null = null;
  #discardedKey: string | undefined;
  /** Under --no-session nothing outlives Pi, so each goal has a temporary folder and no row. */
  readonly #temporaryFolders = new Map<string, string>();

  constructor(session: SessionFacts) {
    this.#session = session;
  }

  folderOf({ createdAt, key }: GoalState): string {
    try {
      const folder = this.#session.file ? goalFolder(createdAt, key) : this.#temporaryFolderOf(key);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return folder;
    } catch (error) {
      throw new GoalError("storage_failed", `The goal's private folder could not be made: ${messageOf(error)}`);
    }
  }

  list(limit: number): GoalRow[] {
    const { cwd, file } = this.#session;
    const own = this.#current;
    const rows: GoalRow[] = listedRows(projectOf(cwd), limit).map(({ key, shown }) =>
      key === own?.key && shown.session === file ? shownOf(own, this.#session) : shown,
    );
    if (!own || file) return rows;
    return [shownOf(own, this.#session), ...rows]
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt))
      .slice(0, limit);
  }

  find(id: string): GoalState | undefined {
    const isNamed = (goal: { id: string }): boolean => goal.id === id || shortId(goal.id) === id;
    if (this.#current && isNamed(this.#current)) return this.#current;
    const row = listedRows(projectOf(this.#session.cwd)).find(({ shown }) => isNamed(shown));
    return row && storedStateOf(row);
  }

  discard(goal: GoalState): void {
    this.#discardedKey = goal.key;
    this.#write(goal);
  }

  /** A goal that an earlier release stored has no row yet. */
  loaded(goal: GoalState | null): void {
    this.#current = goal;
    if (goal && !this.#storedRowOf(goal)) this.#write(goal);
  }

  stored(goal: GoalState | null): void {
    const before = this.#current;
    this.#current = goal;
    if (before && before.key === goal?.key) {
      if (IN_THE_ROW.some((field) => before[field] !== goal[field])) this.#write(goal);
      return;
    }
    if (before && this.#hasRowOf(before)) {
      // Nobody works on a goal that has left its session.
      this.#write({ ...before, reason: before.reason ?? { code: "requested", message: "" } });
    }
    this.#discardedKey = undefined;
    if (goal && this.#hasRowOf(goal)) this.#write(goal);
  }

  /** Removes what was kept under --no-session, and returns the keys of those goals. */
  removeTemporaryFolders(): string[] {
    for (const folder of this.#temporaryFolders.values()) rmSync(folder, { recursive: true, force: true });
    return [...this.#temporaryFolders.keys()];
  }

  #temporaryFolderOf(key: string): string {
    const folder = this.#temporaryFolders.get(key) ?? mkdtempSync(join(tmpdir(), "goalctl-goal-"));
    this.#temporaryFolders.set(key, folder);
    return folder;
  }

  #storedRowOf({ createdAt, key }: GoalState): StoredRow | undefined {
    return readRow(goalFolder(createdAt, key));
  }

  /** A fork has the same goal as its parent. The row stays the parent's until the goal changes in the fork. */
  #hasRowOf(goal: GoalState): boolean {
    const row = this.#storedRowOf(goal);
    return !row || row.shown.session === this.#session.file;
  }

  #write(goal: GoalState): void {
    const { file } = this.#session;
    if (!file) return;
    try {
      const row = rowOf(goal, { ...this.#session, file });
      writeRow(goal.key === this.#discardedKey ? { ...row, isDiscarded: true } : row);
    } catch {
      // The journal has the goal, so work goes on. Its next change tries again.
    }
  }
}
