// ralph's progress.txt, in which each story's worker leaves word for the next, and its archive/ of earlier runs.
import { basename, dirname, join } from "node:path";
import type { ControllerContext } from "../../context.ts";
import type { Place } from "../../ports/workspace.ts";
import type { OnFailure } from "../mode.ts";

const HEADING = /^# Progress on (\S+)/m;

export const notesBeside = (taskFile: string): string => join(dirname(taskFile), "progress.txt");

/** Notes are only a help, so a file that cannot be read counts as none. */
export function readNotes({ ports }: ControllerContext, path: string): string | undefined {
  try {
    return ports.taskFiles.read(path);
  } catch {
    return undefined;
  }
}

export function withEntry(notes: string, heading: string, report: string): string {
  // Commit hooks often refuse spaces at the end of a line.
  const entry = `\n## ${heading}\n${report.trim()}`.replace(/[ \t]+$/gm, "").trimEnd();
  return `${notes}${entry}\n`;
}

/** The notes with which a run on `branch` begins: none of an earlier run, which `archiveEarlierRun` has kept. */
export function notesFor(branch: string, notes = "", isArchived = false): string {
  const kept = isArchived ? "" : notes;
  return HEADING.test(kept) ? kept : `${kept}${kept ? "\n" : ""}# Progress on ${branch}\n`;
}

/** If the notes are of a run on another branch, copies them and that branch's backlog. Returns the copies' paths. */
export async function archiveEarlierRun(
  context: ControllerContext,
  place: Place,
  { taskFile, branch }: { taskFile: string; branch: string },
  onFailure: OnFailure,
): Promise<string[]> {
  const { taskFiles, branches } = context.ports;
  const read = (path: string): string | undefined => readNotes(context, join(place.cwd, path));
  const notes = read(notesBeside(taskFile));
  const last = HEADING.exec(notes ?? "")?.[1] ?? read(join(dirname(taskFile), ".last-branch"))?.trim();
  if (notes === undefined || !last || last === branch) return [];

  const name = `${new Date().toISOString().slice(0, 10)}-${last.replace(/^ralph\//, "").replace(/[^\w.-]+/g, "-")}`;
  const first = join(dirname(taskFile), "archive", name);
  let folder = first;
  for (let number = 2; (read(join(folder, "progress.txt")) ?? notes) !== notes; number++) folder = `${first}-${number}`;
  const backlog = await branches.textAt(place, `refs/heads/${last}`, taskFile);
  const copies = Object.entries({ "progress.txt": notes, ...(backlog && { [basename(taskFile)]: backlog }) });
  return copies.map(([file, text]) => {
    const path = join(folder, file);
    const before = read(path);
    onFailure(async () => taskFiles.write(join(place.cwd, path), before));
    taskFiles.write(join(place.cwd, path), text);
    return path;
  });
}
