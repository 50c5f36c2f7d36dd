// Finds the user's uncommitted work that is gone from the disk, and is in no commit or stash.
import { DIFF_TREE, existingTree, parseChanges, RAW, treeChanges, withoutIndex } from "./changes.ts";
import { Disk } from "./disk.ts";
import { records } from "./names.ts";
import { checkedId, entriesOf, idOf, readBlobs } from "./objects.ts";
import { attemptGit, type GoalRepository, git, lines, objectNamed, type Repository } from "./repository.ts";
import { type Committed, pathsOf, withSubmodules } from "./uncommitted.ts";

/** Git lists the newest first, and those that the model made are among them. */
const MOST_COMMITS = 1000;
const MOST_VERSIONS = 20;

/** The blobs that commits and stashes have, other than those in the history of the starting commit. */
interface Saved {
  ids: Set<string>;
  byName: Map<string, Set<string>>;
}

async function savedSince({ repository, commit }: Committed): Promise<Saved> {
  const stashes = lines((await attemptGit(repository, ["rev-list", "--walk-reflogs", "refs/stash", "--"])).stdout);
  const listing = ["rev-list", `--max-count=${MOST_COMMITS}`, "--all", ...stashes, ...(commit ? [`^${commit}`] : [])];
  const input = await git(repository, [...listing, "--"]);
  const args = [...DIFF_TREE, ...RAW, "--stdin", "--no-commit-id", "--root", "-m"];
  const saved: Saved = { ids: new Set(), byName: new Map() };
  for (const { path, after } of parseChanges(await git(repository, args, { ...withoutIndex(repository), input }))) {
    if (!after) continue;
    saved.ids.add(after.id);
    saved.byName.set(path, (saved.byName.get(path) ?? new Set<string>()).add(after.id));
  }
  return saved;
}

/** The id that git would give `content` in a commit. */
async function filteredId(repository: Repository, name: string, content: Buffer): Promise<string> {
  const { stdout } = await attemptGit(repository, ["hash-object", `--path=${name}`, "--stdin"], { input: content });
  return lines(stdout)[0] ?? idOf(repository, content);
}

function linesOf(content: Buffer | undefined): Set<string> {
  const all = content?.toString("latin1").split("\n") ?? [];
  return new Set(all.map((line) => line.trim()).filter(Boolean));
}

/** Whether a saved version of the file has most of the user's lines, as it does if it was edited further first. */
async function isSavedEdited(owner: Committed, name: string, work: Buffer, saved: Saved): Promise<boolean> {
  const versions = [...(saved.byName.get(name) ?? [])].slice(0, MOST_VERSIONS);
  if (versions.length === 0) return false;
  const base = owner.entries.get(name);
  const committed = linesOf(base && (await readBlobs(owner.repository, [base.id]))[0]);
  const added = [...linesOf(work)].filter((line) => !committed.has(line));
  return (await readBlobs(owner.repository, versions))
    .map(linesOf)
    .some((version) => added.filter((line) => version.has(line)).length > added.length / 2);
}

/** The files that git sees as moved, whether or not they were edited too. */
export async function movedFiles(repository: Repository, start: string, now: string): Promise<Map<string, string>> {
  const args = ["diff-tree", "-r", "-z", "--name-status", "--find-renames", "--diff-filter=R", start, now, "--"];
  const all = records(await git(repository, args, withoutIndex(repository)));
  const moves = new Map<string, string>();
  for (let at = 0; at < all.length; at += 3) moves.set(all[at + 1] ?? "", all[at + 2] ?? "");
  return moves;
}

export async function thrownAway(
  repository: GoalRepository,
  work: { commit: string | null; start: string; now: string; paths: string[] },
): Promise<string[]> {
  const asked = new Set(work.paths);
  if (asked.size === 0) return [];
  const [start, now] = [await existingTree(repository, work.start), await existingTree(repository, work.now)];
  const changes = await treeChanges(repository, start, now);
  const changed = new Map(changes.filter(({ path }) => asked.has(path)).map((change) => [change.path, change]));
  if (changed.size === 0) return [];

  const disk = new Disk(repository.cwd);
  const [files, moves] = await Promise.all([entriesOf(repository, now), movedFiles(repository, start, now)]);
  const stillThere = new Set([...files.values()].map(({ id }) => id));
  const existing = (each: Repository, commit: string): Promise<string | undefined> =>
    objectNamed(each, `${checkedId(commit)}^{commit}`);
  const all = await withSubmodules(
    repository,
    work.commit ? await existing(repository, work.commit) : undefined,
    existing,
  );
  const read = async (id: string): Promise<Buffer> => Buffer.concat(await readBlobs(repository, [id]));

  const lost = new Set<string>();
  for (const owner of all) {
    let saved: Saved | undefined;
    for (const path of pathsOf(owner, all, [...changed.keys()])) {
      const name = path.slice(owner.prefix.length);
      const before = changed.get(path)?.before;
      if (!before || stillThere.has(before.id)) continue;
      const after = files.get(moves.get(path) ?? path);
      const committed = owner.entries.get(name)?.id;
      // A file that has only left the snapshots, by growing huge for one, is not lost.
      if (!after && disk.file(path)) continue;
      if (after && after.id !== committed) {
        if (!committed || (await filteredId(owner.repository, name, await read(after.id))) !== committed) continue;
      }
      saved ??= await savedSince(owner);
      if (saved.ids.has(before.id)) continue;
      const content = await read(before.id);
      const filtered = await filteredId(owner.repository, name, content);
      if (filtered === committed || saved.ids.has(filtered)) continue;
      if (!(await isSavedEdited(owner, name, content, saved))) lost.add(path);
    }
  }
  return work.paths.filter((path) => lost.has(path));
}
