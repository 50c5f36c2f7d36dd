// What is recorded at the baseline beside the snapshot: ignored tests, dependencies and, outside git, the code.
import { dirname, join } from "node:path";
import type { Survey } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { snapshots } from "../snapshots/index.ts";
import { statOf } from "../worktrees/paths.ts";
import { type Dependencies, recordDependencies } from "./dependencies/index.ts";
import { type FolderRecord, recordFolder } from "./folder.ts";
import { type IgnoredFiles, keepIgnored } from "./ignored.ts";
import { isTestOrConfig } from "./kinds.ts";
import { isStored, load, nameOf, store } from "./store.ts";
import { findUntracked } from "./untracked.ts";

interface StoredSurvey {
  ignored: IgnoredFiles;
  /** The names of stored records, which are big, and often the same for several surveys. */
  dependencies: string;
  folder?: string | undefined;
}

export function loadSurvey(place: SnapshotPlace, survey: Survey): StoredSurvey {
  return JSON.parse(load(place, survey));
}

export function loadDependencies(place: SnapshotPlace, survey: Survey): Dependencies {
  return JSON.parse(load(place, loadSurvey(place, survey).dependencies));
}

export function loadFolder(place: SnapshotPlace, survey: Survey): FolderRecord | undefined {
  const { folder } = loadSurvey(place, survey);
  return folder && JSON.parse(load(place, folder));
}

export async function takeSurvey(place: SnapshotPlace): Promise<Survey> {
  const [{ files, dependencyFolders }, isInGit] = await Promise.all([
    findUntracked(place),
    snapshots.isPossible(place),
  ]);
  const latest = `latest-${nameOf(place.cwd)}`;
  const known = isStored(place, latest) ? loadDependencies(place, latest) : {};
  const folder = isInGit ? undefined : await recordFolder(place);
  const text = JSON.stringify({
    ignored: isInGit ? await keepIgnored(place, files) : {},
    dependencies: store(place, JSON.stringify(await recordDependencies(place, dependencyFolders, known))),
    folder: folder?.isWhole ? store(place, JSON.stringify(folder.files)) : undefined,
  } satisfies StoredSurvey);
  store(place, text, latest);
  return store(place, text);
}

/** A file that is gone has no time of its own, so that of the nearest folder above it counts. */
function changedAt(file: string): number {
  return statOf(file)?.ctimeMs ?? changedAt(dirname(file));
}

/** `old`, with the entries of `fresh` for the paths that `isEdited` picks. Those that differ go into `edited`. */
function merged<T>(
  old: Record<string, T>,
  fresh: Record<string, T>,
  isEdited: (path: string) => boolean,
  edited: string[] = [],
): Record<string, T> {
  const entries = Object.keys({ ...old, ...fresh }).flatMap((path): [string, T][] => {
    const isTaken = JSON.stringify(old[path]) !== JSON.stringify(fresh[path]) && isEdited(path);
    if (isTaken) edited.push(path);
    const entry = (isTaken ? fresh : old)[path];
    return entry === undefined ? [] : [[path, entry]];
  });
  return Object.fromEntries(entries);
}

function mergedDependencies(old: Dependencies, fresh: Dependencies, isEdited: (path: string) => boolean): Dependencies {
  const folders = Object.keys({ ...old, ...fresh }).map((folder) => {
    const merge = <T>(before: [string, T][] = [], now: [string, T][] = []): [string, T][] =>
      Object.entries(
        merged(Object.fromEntries(before), Object.fromEntries(now), (path) => isEdited(join(folder, path))),
      );
    const [before, now] = [old[folder], fresh[folder]];
    return [folder, { files: merge(before?.files, now?.files), packages: merge(before?.packages, now?.packages) }];
  });
  return Object.fromEntries(folders);
}

export async function withEditsSince(
  place: SnapshotPlace,
  survey: Survey,
  time: number,
): Promise<{ survey: Survey; paths: string[] }> {
  const fresh = await takeSurvey(place);
  const isEdited = (path: string): boolean => changedAt(join(place.cwd, path)) > time;
  const paths: string[] = [];
  const oldFolder = loadFolder(place, survey);
  const folder = oldFolder && merged(oldFolder, loadFolder(place, fresh) ?? oldFolder, isEdited, paths);
  const dependencies = mergedDependencies(loadDependencies(place, survey), loadDependencies(place, fresh), isEdited);
  const text = JSON.stringify({
    ignored: merged(loadSurvey(place, survey).ignored, loadSurvey(place, fresh).ignored, isEdited, paths),
    dependencies: store(place, JSON.stringify(dependencies)),
    folder: folder && store(place, JSON.stringify(folder)),
  } satisfies StoredSurvey);
  return { survey: store(place, text), paths: paths.filter(isTestOrConfig) };
}
