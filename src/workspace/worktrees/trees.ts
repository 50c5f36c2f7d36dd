// Comparing, editing and merging git trees, with no change to any work tree or index.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DIFF_TREE, parseChanges, RAW, type TreeChange, withoutIndex } from "../snapshots/changes.ts";
import { foldersAbove } from "../snapshots/names.ts";
import { type Entry, isSame, ObjectWriter } from "../snapshots/objects.ts";
import { attemptGit, git as gitBytes } from "../snapshots/repository.ts";
import { git, inTemporaryFolder, type Repository, toNul, treeOf } from "./git.ts";
import { stepsTo } from "./paths.ts";
import { writeFiles } from "./raw.ts";

export type Edit = Pick<TreeChange, "path" | "after">;

export function isFile(entry: Entry | undefined): entry is Entry {
  return entry?.mode.startsWith("100") ?? false;
}

export function byPath<T extends { path: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.path, item]));
}

export function pathsOf(items: { path: string }[]): Set<string> {
  return new Set(items.map(({ path }) => path));
}

export async function differences(repository: Repository, from: string, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  return parseChanges(await gitBytes(repository, [...DIFF_TREE, ...RAW, from, to, "--"], withoutIndex(repository)));
}

export async function staged(repository: Repository, commit: string): Promise<TreeChange[]> {
  return parseChanges(await gitBytes(repository, ["diff-index", "--cached", "--no-renames", ...RAW, commit, "--"]));
}

/** Changes the work tree's own index, unless `env` names another. */
export async function stage(repository: Repository, edits: Edit[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  const removed = { mode: "0", id: "0".repeat(repository.hash === "sha1" ? 40 : 64) };
  const input = toNul(edits.map(({ path, after = removed }) => `${after.mode} ${after.id}\t${path}`));
  await git(repository, ["update-index", "-z", "--index-info"], { env, input });
}

/** `tree`, or a commit's tree, with these edits. Without one, the edits alone. */
export async function edited(repository: Repository, tree: string | undefined, edits: Edit[]): Promise<string> {
  const base = tree && (await treeOf(repository, tree));
  return new ObjectWriter(repository).writeTree(base, new Map(edits.map(({ path, after }) => [path, after])));
}

/** The labels on conflict markers. */
export const MARKERS = { ours: "the work that has landed", theirs: "the work of this task" };

/** A file that both sides changed. `before` is the base, unless both added it, and `after` is theirs. */
interface Contested {
  path: string;
  before: Entry | undefined;
  after: Entry;
  ours: Entry;
}

/** Merges line by line. Overlapping changes get markers, and a binary file stays as in `ours`. */
function mergeFiles(
  repository: Repository,
  files: Contested[],
  flags: string[],
): Promise<(Edit & { isClean: boolean })[]> {
  const sides = ["ours", "before", "after"] as const;
  return inTemporaryFolder(async (folder) => {
    const copies = files.flatMap((file, index) => sides.map((side) => ({ path: side + index, after: file[side] })));
    await writeFiles(repository, await edited(repository, undefined, copies), folder);
    const merged = [];
    for (const [index, { path, before, ours, after }] of files.entries()) {
      if (!before) writeFileSync(join(folder, `before${index}`), "");
      const hasOneChange = ours.id === before?.id || after.id === before?.id || ours.id === after.id;
      let id = ours.id === before?.id ? after.id : ours.id;
      let isClean = true;
      if (!hasOneChange) {
        const labels = [MARKERS.ours, "what both started from", MARKERS.theirs].flatMap((label) => ["-L", label]);
        const names = sides.map((side) => join(folder, side + index));
        isClean = (await attemptGit(repository, ["merge-file", "--quiet", ...flags, ...labels, ...names])).ok;
        id = await git(repository, ["hash-object", "-w", "--no-filters", join(folder, `ours${index}`)]);
      }
      merged.push({ path, after: { mode: ours.mode === before?.mode ? after.mode : ours.mode, id }, isClean });
    }
    return merged;
  });
}

/**
 * A three-way merge. A path in conflict stays as it is in `ours`, or gets markers. A rename is a deletion and a new file.
 * With `prefersOurs`, lines that both sides changed are no conflict, and stay as they are in `ours`.
 */
export async function mergeTrees(
  repository: Repository,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
  { withMarkers = false, prefersOurs = false } = {},
): Promise<{ tree: string; conflicts: string[] }> {
  const ourChanges = await differences(repository, base, ours);
  const ourEntries = byPath(ourChanges);
  const ourFiles = pathsOf(ourChanges.filter(({ after }) => after));
  const ourFolders = new Set([...ourFiles].flatMap(foldersAbove));
  const collides = (path: string): boolean => ourFolders.has(path) || stepsTo(path).some((step) => ourFiles.has(step));

  const edits: Edit[] = [];
  const contested: Contested[] = [];
  const conflicts: string[] = [];
  for (const { path, before, after } of await differences(repository, base, theirs)) {
    const our = ourEntries.get(path);
    if (our && isSame(our.after, after)) continue;
    const hasBase = isFile(before) || (withMarkers && !before);
    if (isFile(our?.after) && hasBase && isFile(after)) contested.push({ path, before, after, ours: our.after });
    else if (our || (after && collides(path))) conflicts.push(path);
    else edits.push({ path, after });
  }
  const merged = contested.length > 0 ? await mergeFiles(repository, contested, prefersOurs ? ["--ours"] : []) : [];
  conflicts.push(...pathsOf(merged.filter(({ isClean }) => !isClean)));
  const taken = merged.filter(({ isClean }) => isClean || withMarkers);
  return { tree: await edited(repository, ours, [...edits, ...taken]), conflicts: conflicts.sort() };
}
