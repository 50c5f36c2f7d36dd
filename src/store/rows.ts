// A small file for each goal, with which it is listed and found. The goal itself is in its session's journal.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../os/atomic-write.ts";
import { folderOfSession, goalsFolder } from "../os/paths.ts";
import type { GoalRow } from "../protocol/types.ts";
import { holderOf } from "./lock.ts";
import { afterMove, isSameProject, type Project } from "./project.ts";

const ROW_FILE = "row.json";

export interface StoredRow {
  key: string;
  project: Project;
  /** Where its work is done: its worktree, or else `cwd`. */
  workFolder: string;
  /** Whether Pi used the project's own settings. */
  isTrusted: boolean;
  isDiscarded?: boolean;
  /** Its `session` is the one in which the goal last changed. */
  shown: GoalRow & { session: string };
}

/** The goal's private folder. Names sort by age. */
export function goalFolder(createdAt: number, key: string): string {
  return join(goalsFolder(), `${createdAt}-${key}`);
}

export function folderOfRow({ key, shown }: StoredRow): string {
  return goalFolder(Date.parse(shown.createdAt), key);
}

export function readRow(folder: string): StoredRow | undefined {
  try {
    const row: StoredRow = JSON.parse(readFileSync(`${folder}/${ROW_FILE}`, "utf8"));
    return row.shown.session && row.project.path ? row : undefined;
  } catch {
    // The goal was never stored, or a crash of the machine damaged its row. Its next change writes a new one.
    return undefined;
  }
}

export function writeRow(row: StoredRow): void {
  mkdirSync(folderOfRow(row), { recursive: true, mode: 0o700 });
  replaceFile(join(folderOfRow(row), ROW_FILE), JSON.stringify(row));
}

/** The process that holds the lock of the goal's session, if one does. */
export function holderOfRow({ shown }: StoredRow): number | undefined {
  return holderOf(folderOfSession(shown.session));
}

function inProject(row: StoredRow, project: Project): StoredRow {
  if (row.project.path === project.path) return row;
  const moved = (path: string): string => afterMove(path, row.project, project);
  const shown = { ...row.shown, cwd: moved(row.shown.cwd), session: moved(row.shown.session) };
  return { ...row, project, workFolder: moved(row.workFolder), shown };
}

/** A Pi that was killed could not store that its goal had stopped. */
function settled(row: StoredRow): StoredRow {
  if (row.shown.status !== "active" || holderOfRow(row)) return row;
  return { ...row, shown: { ...row.shown, status: "paused", reason: "interrupted" } };
}

function folderNames(): string[] {
  try {
    return readdirSync(goalsFolder()).sort().reverse();
  } catch {
    // No goal has been stored yet.
    return [];
  }
}

/** The rows of `project`, or of every project, newest first. Each is read when it is asked for. */
export function* allRows(project?: Project): Generator<StoredRow> {
  const parent = goalsFolder();
  for (const name of folderNames()) {
    const row = readRow(`${parent}/${name}`);
    if (row && (!project || isSameProject(row.project, project)))
      yield settled(project ? inProject(row, project) : row);
  }
}

/** The row of one goal, as hosts know it. */
export function findRow({ id, createdAt }: Pick<GoalRow, "id" | "createdAt">): StoredRow | undefined {
  const names = folderNames().filter((name) => name.startsWith(`${Date.parse(createdAt)}-`));
  const row = names.map((name) => readRow(join(goalsFolder(), name))).find((each) => each?.shown.id === id);
  return row && settled(row);
}

/** The rows of `allRows`, without those that were discarded. */
export function listedRows(project?: Project, limit = Infinity): StoredRow[] {
  const rows: StoredRow[] = [];
  for (const row of allRows(project)) {
    if (!row.isDiscarded && rows.push(row) >= limit) break;
  }
  return rows;
}
