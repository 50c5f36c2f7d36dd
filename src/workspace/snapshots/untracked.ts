// The files that git neither tracks nor ignores, without the folders that are too big to snapshot.
import { join } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import { type Disk, stampOf } from "./disk.ts";
import { foldersAbove, records, within } from "./names.ts";
import { git } from "./repository.ts";
import { generatedFolderOf, isHugeFile, isHugeFolder } from "./rules.ts";
import type { HugeFolder, State } from "./state.ts";

export interface Untracked {
  files: string[];
  repositories: string[];
  hugeFolders: HugeFolder[];
}

const SAMPLES = 32;

function folderStamp(disk: Disk, path: string): string {
  const stats = disk.stats(path);
  return typeof stats === "string" ? stats : stampOf(stats);
}

function isStillHuge(disk: Disk, { path, stamp, samples }: HugeFolder): boolean {
  return folderStamp(disk, path) === stamp && samples.every((sample) => disk.file(sample));
}

/** A huge file is left out by itself, so it does not count against its folder. */
function areHuge(disk: Disk, files: string[]): boolean {
  if (isHugeFolder(files.length, 0)) return true;
  const sizes = files.map((path) => Number(disk.file(path)?.size ?? 0)).filter((size) => !isHugeFile(size));
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  return isHugeFolder(files.length, bytes);
}

/** Those of the folders that `folderOf` sorts the files into which are huge. */
function hugeAmong(disk: Disk, files: string[], folderOf: (path: string) => string | undefined): HugeFolder[] {
  const groups = new Map<string, string[]>();
  for (const path of files) {
    const folder = folderOf(path);
    if (folder && !groups.get(folder)?.push(path)) groups.set(folder, [path]);
  }
  return [...groups]
    .filter(([, inside]) => areHuge(disk, inside))
    .map(([path, inside]) => {
      const step = Math.ceil(inside.length / SAMPLES);
      return { path, stamp: folderStamp(disk, path), samples: inside.filter((_, index) => index % step === 0) };
    });
}

function outside(folders: HugeFolder[], files: string[]): string[] {
  const isInside = within(folders.map(({ path }) => path));
  return folders.length > 0 ? files.filter((path) => !isInside(path)) : files;
}

/** Git's list for every repository. A name that ends in a slash is a folder. */
async function others(root: Place, repositories: string[], skipped: HugeFolder[], flags: string[]): Promise<string[]> {
  const lists = repositories.map(async (folder) => {
    const prefix = folder && `${folder}/`;
    const excludes = skipped
      .filter(({ path }) => path.startsWith(prefix))
      .map(({ path }) => `--exclude=/${path.slice(prefix.length).replace(/[\\*?[]/g, "\\$&")}/`);
    const args = ["ls-files", "--others", "--exclude-standard", "-z", ...excludes, ...flags];
    const output = await git({ cwd: join(root.cwd, folder), signal: root.signal }, args);
    return records(output).map((name) => prefix + name);
  });
  return (await Promise.all(lists)).flat();
}

export async function listUntracked(root: Place, disk: Disk, state: State): Promise<Untracked> {
  const list = (skipped: HugeFolder[], ...flags: string[]): Promise<string[]> =>
    others(root, state.tracking.repositories, skipped, flags);
  const hugeFolders = state.hugeFolders.filter((folder) => isStillHuge(disk, folder));
  const names = await list(hugeFolders);
  const repositories = names.filter((name) => name.endsWith("/")).map((name) => name.slice(0, -1));
  const files = names.filter((name) => !name.endsWith("/"));
  if (areHuge(disk, files)) {
    const untrackedFolders = new Set(await list(hugeFolders, "--directory"));
    const outermost = (path: string): string | undefined =>
      foldersAbove(path).find((folder) => untrackedFolders.has(`${folder}/`));
    // A new package keeps its source when only its dependencies are huge.
    const generated = (path: string): string | undefined => {
      const [folder, top] = [generatedFolderOf(path), outermost(path)];
      return top && folder?.startsWith(`${top}/`) ? folder : undefined;
    };
    hugeFolders.push(...hugeAmong(disk, files, generated));
    hugeFolders.push(...hugeAmong(disk, outside(hugeFolders, files), outermost));
  }
  return { files: outside(hugeFolders, files), repositories, hugeFolders };
}
