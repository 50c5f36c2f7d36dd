// What a goal remembers of one work tree between snapshots. It is replaced in one step, and never locked.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../os/atomic-write.ts";
import { digest } from "../../text/strings.ts";
import type { Entry } from "./objects.ts";
import { type IndexRows, readIndex } from "./private-index.ts";
import { type GoalRepository, listKept } from "./repository.ts";

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };

/** A path that each snapshot looks at itself, since the private index does not speak for it. */
export interface Watched {
  /** Only work is in the tree. */
  kind: "work" | "secret" | "checkOutput";
  isTracked: boolean;
  /** Whether it appeared after the first snapshot. */
  isNew: boolean;
  /** Absent while there is no such file. */
  entry?: Entry | undefined;
  /** The file's stamp when it was read, or "" if it must be read again. */
  stamp: string;
}

/** What the user's indexes said when they were last read. */
export interface Tracking {
  /** The work tree's repository, as "", and its initialised submodules. */
  repositories: string[];
  /** Repositories that were added to git without being made submodules. */
  embedded: string[];
  /** The stamps of the files that all this was read from. */
  sources: [file: string, stamp: string][];
  namesDigest: string;
}

export interface HugeFolder {
  path: string;
  stamp: string;
  /** Some of its files. While they and the stamp stay, it is not walked again. */
  samples: string[];
}

export interface State {
  tree: string | undefined;
  /** The private index's file. A work tree with few files has none. */
  index: { name: string; size: number } | undefined;
  /** False where the file system, by git's `core.fileMode`, has no executable bit to trust. */
  trustsModes: boolean;
  tracking: Tracking;
  hugeFolders: HugeFolder[];
  watched: Map<string, Watched>;
}

export function stateFolder({ store, cwd }: GoalRepository): string {
  return join(store, digest(cwd));
}

export function indexFile(repository: GoalRepository, name: string): string {
  return join(stateFolder(repository), name);
}

export function rowsOf(repository: GoalRepository, { index }: State): IndexRows {
  return index ? readIndex(repository, indexFile(repository, index.name)) : new Map();
}

const stateFile = (repository: GoalRepository): string => join(stateFolder(repository), "state.json");

function storedText(repository: GoalRepository): string {
  return existsSync(stateFile(repository)) ? readFileSync(stateFile(repository), "utf8") : "";
}

/** undefined if there is none, or a crash of the machine has damaged it. */
export function loadState(repository: GoalRepository): State | undefined {
  try {
    const stored = JSON.parse(storedText(repository));
    return { ...stored, watched: new Map(stored.watched) };
  } catch {
    return undefined;
  }
}

/** Another process may have replaced it, or a crash of the machine cut it short. */
export function hasLostIndex(repository: GoalRepository, { index }: State): boolean {
  if (!index) return false;
  return statSync(indexFile(repository, index.name), { throwIfNoEntry: false })?.size !== index.size;
}

/** Whether the objects and the index that it speaks of are still there. */
export async function isUsable(repository: GoalRepository, state: State): Promise<boolean> {
  // Another process may have taken the last snapshot.
  if (!repository.kept.has(state.tree ?? "")) await listKept(repository, repository.refs, repository.kept);
  return repository.kept.has(state.tree ?? "") && !hasLostIndex(repository, state);
}

export function saveState(repository: GoalRepository, state: State): void {
  const text = JSON.stringify({ ...state, watched: [...state.watched] });
  if (text === storedText(repository)) return;
  const folder = stateFolder(repository);
  mkdirSync(folder, PRIVATE_FOLDER);
  replaceFile(stateFile(repository), text);
  for (const name of readdirSync(folder)) {
    if (name.endsWith(".index") && name !== state.index?.name) rmSync(join(folder, name), { force: true });
  }
}
