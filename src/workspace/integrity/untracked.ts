// Finds what git does not track. Which rule ignores a file does not matter, and the work can write such rules itself.
import { type Dirent, existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { inSlices } from "../snapshots/disk.ts";
import { foldersAbove, records } from "../snapshots/names.ts";
import { findRepository, git, toCaller } from "../snapshots/repository.ts";
import { generatedFolderOf } from "../snapshots/rules.ts";

/** An untracked folder may be a data set or a build's output, so only its top is searched. */
const MOST_ENTRIES_PER_FOLDER = 5000;
/** Test runners look into no other hidden folder. */
const HIDDEN_FOLDERS = new Set([".cargo", ".config"]);

export interface Untracked {
  files: string[];
  dependencyFolders: string[];
}

export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // It is gone, is no folder, or is closed to the checks as well.
    return [];
  }
}

function isDependencyFolder({ cwd }: SnapshotPlace, path: string): boolean {
  return /^(node_modules|vendor)$/.test(basename(path)) || existsSync(join(cwd, path, "pyvenv.cfg"));
}

/** Adds what lies at `top`, or within it, to `found`. */
async function search(place: SnapshotPlace, found: Untracked, top: string, isFolder: boolean): Promise<void> {
  const queue = [{ path: top, isFolder }];
  await inSlices(place, queue, ({ path, isFolder }) => {
    const name = basename(path);
    const mayBeFolder = isFolder || /^(node_modules|\.?venv)$/.test(name);
    if (mayBeFolder && !generatedFolderOf(path) && isDependencyFolder(place, path)) found.dependencyFolders.push(path);
    else if (!isFolder) found.files.push(path);
    else if (/^(\.[^.]|node_modules$|__pycache__$)/.test(name) && !HIDDEN_FOLDERS.has(name)) return;
    else if (queue.length < MOST_ENTRIES_PER_FOLDER && join(place.cwd, path) !== place.owner.folder) {
      for (const entry of entriesIn(join(place.cwd, path))) {
        queue.push({ path: join(path, entry.name), isFolder: entry.isDirectory() });
      }
    }
  });
}

/** All that a folder outside git holds. */
export async function searchFolder(place: SnapshotPlace): Promise<Untracked> {
  const found: Untracked = { files: [], dependencyFolders: [] };
  for (const entry of entriesIn(place.cwd)) await search(place, found, entry.name, entry.isDirectory());
  return found;
}

export async function findUntracked(place: SnapshotPlace): Promise<Untracked> {
  const repository = await findRepository(place);
  if (!repository) return searchFolder(place);
  const found: Untracked = { files: [], dependencyFolders: [] };
  const scope = place.coversRepository || !repository.subfolder ? [] : ["--", `:(literal)${repository.subfolder}`];
  for (const record of records(await git(repository, ["ls-files", "-z", "--others", "--directory", ...scope]))) {
    await search(place, found, toCaller(repository, record.replace(/\/$/, "")), record.endsWith("/"));
  }
  // A package in a larger repository also uses what is installed above it.
  for (const folder of scope.length > 0 ? ["", ...foldersAbove(repository.subfolder)] : []) {
    const above = ["node_modules", ".venv", "venv"].map((name) => toCaller(repository, join(folder, name)));
    found.dependencyFolders.push(...above.filter((path) => isDependencyFolder(place, path)));
  }
  return found;
}
