// A project outside git has no snapshots and no work trees. A record of its code and a plain copy stand in for them.
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import type { Scratch } from "../../controller/ports/worktrees.ts";
import { inSlices } from "../snapshots/disk.ts";
import { generatedFolderOf, isHugeFile, isHugeFolder, looksLikeSecret } from "../snapshots/rules.ts";
import { copyPaths, type Source } from "../worktrees/copy.ts";
import { replacePath, statOf } from "../worktrees/paths.ts";
import { isEnvironmentFile, isExpectation, isTest, isTestOrConfig, languageOf } from "./kinds.ts";
import { searchFolder } from "./untracked.ts";

const MOST_FILE_BYTES = 1024 * 1024;
const MOST_RECORD_BYTES = 20 * MOST_FILE_BYTES;

/** By path. The text is null for data, a build's output, and whatever is big, binary or a key. */
export type FolderRecord = Record<string, { mode: number; text: string | null }>;

function isWorthReading(path: string): boolean {
  if (generatedFolderOf(path)) return false;
  const isCode = languageOf(path) !== undefined;
  // Other data among the tests may be what a run wrote.
  return isTest(path) ? isCode || isExpectation(path) : isCode || isTestOrConfig(path) || !path.includes(".");
}

function textOf(file: string): string | null {
  try {
    const bytes = readFileSync(file);
    const isKey = looksLikeSecret(file, bytes) && !isEnvironmentFile(file);
    return isUtf8(bytes) && !isKey ? bytes.toString() : null;
  } catch {
    return null;
  }
}

/** The files of `earlier` are always looked for, however much the work has added around them. */
export async function recordFolder(
  place: SnapshotPlace,
  earlier?: FolderRecord,
): Promise<{ files: FolderRecord; isWhole: boolean }> {
  const found = await searchFolder(place);
  const files = new Map<string, FolderRecord[string]>();
  if (!earlier && isHugeFolder(found.files.length, 0)) return { files: {}, isWhole: false };
  let room = earlier ? 2 * MOST_RECORD_BYTES : MOST_RECORD_BYTES;
  await inSlices(place, new Set([...Object.keys(earlier ?? {}), ...found.files]), (path) => {
    const stats = statOf(join(place.cwd, path));
    if (!stats) return;
    const isRead = stats.isFile() && stats.size <= MOST_FILE_BYTES && room >= 0 && isWorthReading(path);
    if (isRead) room -= stats.size;
    files.set(path, { mode: stats.mode & 0o777, text: isRead ? textOf(join(place.cwd, path)) : null });
  });
  return { files: Object.fromEntries(files), isWhole: room >= 0 };
}

/** The first of `paths` that together are not huge. */
export function withinBounds({ cwd }: SnapshotPlace, paths: string[]): string[] {
  let [count, bytes] = [0, 0];
  return paths.filter((path) => {
    const stats = statOf(join(cwd, path));
    if (!stats || !(stats.isFile() || stats.isSymbolicLink()) || isHugeFile(stats.size)) return false;
    bytes += stats.size;
    return !isHugeFolder(++count, bytes);
  });
}

export async function copyOfFolder(place: SnapshotPlace): Promise<Scratch> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "goalctl-copy-")));
  const path = join(root, basename(place.cwd));
  const source: Source = { names: [realpathSync(place.cwd), place.cwd], tag: randomUUID() };
  const remove = (folder = root): Promise<void> => rm(folder, { recursive: true, force: true });
  return {
    path,
    rewrite: (text) => replacePath(text, source.names, path),
    remove: () => remove(),
    async switchTo() {
      await remove(path);
      mkdirSync(path);
      const { files, dependencyFolders } = await searchFolder(place);
      // Cargo builds again what it needs, and its folder is often the biggest by far.
      const wanted = files.filter((file) => !/(^|\/)target\/(debug|release)\//.test(file));
      await copyPaths({ ...place, cwd: path }, source, [...withinBounds(place, wanted), ...dependencyFolders]);
    },
  };
}
