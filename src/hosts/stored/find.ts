// Which stored goal a person means: by id, by the start of one, by session file, or the folder's latest.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { folderOfSession } from "../../os/paths.ts";
import { GoalError } from "../../protocol/errors.ts";
import { journalOf } from "../../store/archive.ts";
import { isWithin, projectOf, realPathOf } from "../../store/project.ts";
import { rowOf } from "../../store/row-of-goal.ts";
import { allRows, findRow, folderOfRow, listedRows, readRow, type StoredRow } from "../../store/rows.ts";
import { describeRows } from "../../text/describe-work.ts";

export { findRow, type StoredRow };

const HEADER_BYTES = 16 * 1024;

/** The folder that Pi opens a session in, which its file's first line names. undefined if it has no file. */
export function folderInSession(file: string): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const bytes = Buffer.alloc(HEADER_BYTES);
    return JSON.parse(bytes.toString("utf8", 0, readSync(descriptor, bytes)).split("\n")[0] ?? "").cwd;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The goal that a session has now. One that an earlier release stored has no row to be found by. */
export function rowOfSession(file: string, cwd: string): StoredRow {
  const { goal } = journalOf(file).state;
  if (!goal) throw new GoalError("no_goal", `The session ${file} has no goal.`);
  const fresh = rowOf(goal, { file, cwd: folderInSession(file) ?? cwd, isTrusted: false });
  const stored = readRow(folderOfRow(fresh));
  return stored?.shown.session === file ? stored : fresh;
}

function named(rows: StoredRow[], name: string, shortest: number): StoredRow | undefined {
  const exact = rows.find(({ shown }) => shown.id === name);
  const matches = exact ? [exact] : rows.filter(({ shown }) => name.length >= shortest && shown.id.startsWith(name));
  if (new Set(matches.map(({ shown }) => shown.id)).size <= 1) return matches[0];
  const choices = describeRows(matches.map(({ shown }) => shown));
  throw new GoalError("not_found", `The ids of several goals begin with ${name}. Give more of it:\n${choices}`);
}

interface Search {
  /** The fewest characters that count as the start of an id. */
  shortest?: number;
  withDiscarded?: boolean;
}

/** This project's goals come first. Of those that share an id, the newest is meant. */
export function goalNamed(
  name: string,
  cwd: string,
  { shortest = 1, withDiscarded }: Search = {},
): StoredRow | undefined {
  if (existsSync(folderOfSession(name))) return rowOfSession(resolve(name), cwd);
  const rowsOf: typeof listedRows = (project) => (withDiscarded ? [...allRows(project)] : listedRows(project));
  // In another project a short word could match by chance, so the id must be as long as a list shows it.
  const elsewhere = (): StoredRow[] => (name.length >= 8 ? rowsOf() : []);
  return named(rowsOf(projectOf(cwd)), name, shortest) ?? named(elsewhere(), name, shortest);
}

export function noSuchGoal(name: string): GoalError {
  return new GoalError(
    "not_found",
    `There is no goal ${name}, and no session file of that name with a goal. \`goalctl list --all\` shows this project's.`,
  );
}

/** The newest goal that was started in or above `cwd`, or that works there. Failing that, the project's newest. */
export function latestGoal(cwd: string): StoredRow | undefined {
  const here = realPathOf(cwd);
  const rows = listedRows(projectOf(here));
  return rows.find(({ shown, workFolder }) => isWithin(here, shown.cwd) || isWithin(here, workFolder)) ?? rows[0];
}

/** `row`, in the folder that its project is in now. `newPlace` is where the user says that is. */
export function placed(row: StoredRow, newPlace: string | undefined): StoredRow {
  if (existsSync(row.shown.cwd)) return row;
  if (newPlace) return { ...row, shown: { ...row.shown, cwd: realPathOf(newPlace) } };
  throw new GoalError(
    "unavailable",
    `The goal's folder, ${row.shown.cwd}, is gone. If it has moved, name its new place with --cwd.`,
  );
}
