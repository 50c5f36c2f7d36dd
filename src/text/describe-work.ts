// A goal's work in words, for people: its attempts, its changes, and what was done with them.
// Everything returned is safe to print.

import type {
  AcceptResult,
  Attempt,
  ChangedFile,
  DiffResult,
  DiscardResult,
  GoalRow,
  RollbackResult,
} from "../protocol/types.ts";
import { describeLeftOut, MARKS } from "./describe.ts";
import { clockTime, compact, dollars, duration, plural } from "./figures.ts";
import { firstOf, oneLine } from "./strings.ts";
import { visible } from "./visible.ts";

const STATUS_LETTERS: Record<ChangedFile["status"], string> = { added: "A", modified: "M", deleted: "D" };
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** A generated id is shown by its start, which goalctl takes as well. */
export function shortId(id: string): string {
  return UUID.test(id) ? id.slice(0, 8) : oneLine(id, 200);
}

export function shortTree(tree: string): string {
  return tree.slice(0, 12);
}

/** A file's name may hold any character, a line break too. */
function shownPath(path: string): string {
  return visible(path).replaceAll("\n", "␊");
}

export function somePaths(paths: string[], most = 10): string {
  return firstOf(paths, most, shownPath);
}

/** Lines with their cells lined up. The last cell of each is as long as it likes. */
function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

function describeAttempt(attempt: Attempt, isEstimated: boolean, now: number): string {
  const { stage, startedAt, endedAt, usage, verdict, report, changedFiles } = attempt;
  const facts = [
    `Attempt ${attempt.attempt}${stage ? ` (${oneLine(stage, 60)})` : ""}`,
    clockTime(startedAt, now),
    endedAt ? duration((Date.parse(endedAt) - Date.parse(startedAt)) / 1000) : "running",
    `${compact(usage.tokens)} tokens`,
    dollars(usage.costUsd, isEstimated),
  ];
  const findings = verdict?.criteria.map(({ id, state }) => `${MARKS[state]} ${id}`).join(", ");
  const details = [
    verdict && oneLine(`${verdict.met ? "met" : "unmet"}: ${findings}`, 300),
    changedFiles && (changedFiles.length > 0 ? `changed: ${somePaths(changedFiles)}` : "changed no file"),
    report && `said: ${oneLine(report, 200)}`,
  ];
  return [facts.join(" · "), ...details.flatMap((line) => (line ? [`  ${line}`] : []))].join("\n");
}

/** The log of a goal. `isEstimated` is its `usage.estimated`. */
export function describeAttempts(attempts: Attempt[], isEstimated = false, now = Date.now()): string {
  return attempts.map((attempt) => describeAttempt(attempt, isEstimated, now)).join("\n") || "No attempt has begun.";
}

/** A line for each file, and the totals. */
export function describeChangedFiles(files: ChangedFile[], most = Infinity): string {
  if (files.length === 0) return "No file has changed.";
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + file[key], 0);
  const rows = files
    .slice(0, most)
    .map(({ path, status, added, removed }) => [
      `  ${STATUS_LETTERS[status]}`,
      `+${added} -${removed}`,
      shownPath(path),
    ]);
  return [
    `${plural(files.length, "file")} changed, +${sum("added")} -${sum("removed")}`,
    table(rows),
    ...(files.length > most ? [`  and ${files.length - most} more`] : []),
  ].join("\n");
}

/** The patch, with each control character named, since a reviewer must see that it is there. */
export function describePatch({ files, patch, truncated }: Omit<DiffResult, "seq">): string {
  if (files.length === 0) return "No file has changed.";
  const note = truncated ? "\nThe diff is too large, and some of it was left out. Name files to see theirs." : "";
  return visible(patch).replace(/\n$/, "") + note;
}

/** `command` is how this way in spells a rollback, such as `/goal rollback`. */
export function describeRollback({ files, previous }: Omit<RollbackResult, "seq">, command: string): string {
  if (files.length === 0) return "The files were as they should be already. Nothing was changed.";
  return `Put back ${plural(files.length, "file")}: ${somePaths(files)}\nTo undo this: ${command} ${shortTree(previous)}`;
}

export function describeAccept({ commit, uncommitted, leftOut }: Omit<AcceptResult, "seq">): string {
  const withoutCommit =
    uncommitted.length > 0
      ? "Accepted. The goal's changes were written to your checkout, and left uncommitted."
      : "Accepted. Your checkout has the goal's changes, and there was nothing to commit.";
  return [
    commit ? `Accepted as commit ${shortTree(commit)}.` : withoutCommit,
    uncommitted.length > 0 && `Written but not committed, since they hold your own work too: ${somePaths(uncommitted)}`,
    leftOut.length > 0 && `Left in the worktree: ${describeLeftOut(leftOut)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function describeDiscard({ discarded, tree }: Omit<DiscardResult, "seq">): string {
  if (!discarded) return "No goal.";
  const kept = tree ? ` Until it is pruned, its files are in the git tree ${shortTree(tree)}.` : "";
  return `Goal discarded. No file in your checkout was changed.${kept}`;
}

/** A table of goals. */
export function describeRows(goals: GoalRow[], { withFolders = false, now = Date.now() } = {}): string {
  if (goals.length === 0) return withFolders ? "There are no goals." : "This project has no goals.";
  const rows = goals.map(({ id, createdAt, status, accepted, attempts, costUsd, estimated, cwd, objective }) => [
    shortId(id),
    clockTime(createdAt, now),
    accepted ? "accepted" : status.replace("_", " "),
    String(attempts),
    dollars(costUsd, estimated),
    ...(withFolders ? [shownPath(cwd)] : []),
    oneLine(objective, 60),
  ]);
  return table([
    ["ID", "STARTED", "STATUS", "ATTEMPTS", "COST", ...(withFolders ? ["FOLDER"] : []), "OBJECTIVE"],
    ...rows,
  ]);
}
