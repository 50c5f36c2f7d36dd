// The project's files at the baseline and now, from two snapshots or, outside git, from the survey and the disk.
import type { Work } from "../../controller/ports/integrity.ts";
import type { Change, SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { snapshots } from "../snapshots/index.ts";
import { openRepository } from "../snapshots/repository.ts";
import { type FolderRecord, recordFolder } from "./folder.ts";
import { filesOf, type TreeFiles } from "./tree-files.ts";

export interface Versions {
  before: TreeFiles;
  now: TreeFiles;
  changes: Pick<Change, "path" | "status">[];
}

function filesIn(record: FolderRecord): TreeFiles {
  const files = new Map(Object.entries(record));
  const textOf = (path: string): string => files.get(path)?.text ?? "";
  return {
    paths: [...files.keys()],
    has: (path) => files.has(path),
    modeOf: (path) => files.get(path)?.mode.toString(8),
    read: async (path) => textOf(path),
    readAll: async (paths) => paths.map(textOf),
  };
}

/** A file that either record holds no text of is never among the changes, since it could not be put back. */
function changesBetween(before: FolderRecord, now: FolderRecord): Versions["changes"] {
  return [...new Set([...Object.keys(before), ...Object.keys(now)])].sort().flatMap((path) => {
    const [old, current] = [before[path], now[path]];
    if (old?.text === current?.text || old?.text === null) return [];
    return { path, status: !old ? "added" : current ? "modified" : "deleted" };
  });
}

/** undefined if there are no snapshots and no record. */
export async function versionsOf(
  place: SnapshotPlace,
  { from, to }: Work,
  recorded: FolderRecord | undefined,
): Promise<Versions | undefined> {
  if (from && to) {
    const repository = await openRepository(place);
    const changes = await snapshots.changes(place, from, to);
    const [before, now] = await Promise.all([filesOf(repository, from), filesOf(repository, to)]);
    return { before, now, changes };
  }
  if (!recorded) return undefined;
  const { files } = await recordFolder(place, recorded);
  return { before: filesIn(recorded), now: filesIn(files), changes: changesBetween(recorded, files) };
}
