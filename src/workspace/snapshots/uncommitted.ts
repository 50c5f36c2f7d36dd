// Compares a snapshot with what is committed. A commit holds filtered content, and a snapshot the bytes on disk.
import { existingTree } from "./changes.ts";
import { Disk } from "./disk.ts";
import { quoted, within } from "./names.ts";
import { type Entry, entriesOf, MODE } from "./objects.ts";
import { attemptGit, type GoalRepository, lines, objectNamed, type Repository, repositoryAt } from "./repository.ts";

/** A commit of the work tree's repository, or of a submodule. */
export interface Committed {
  repository: Repository;
  /** What stands before its own paths: "" or the submodule's folder and a slash. */
  prefix: string;
  commit: string | undefined;
  entries: Map<string, Entry>;
}

/** `commit`, and a commit for each submodule in it, innermost first. `pick` gets the one that is recorded for it. */
export async function withSubmodules(
  repository: Repository,
  commit: string | undefined,
  pick: (submodule: Repository, recorded: string) => Promise<string | undefined>,
  prefix = "",
): Promise<Committed[]> {
  const entries = commit ? await entriesOf(repository, commit) : new Map<string, Entry>();
  const all: Committed[] = [];
  for (const [path, { mode, id }] of entries) {
    const submodule = mode === MODE.submodule && (await repositoryAt(repository, path));
    if (submodule) all.push(...(await withSubmodules(submodule, await pick(submodule, id), pick, `${prefix}${path}/`)));
  }
  return [...all, { repository, prefix, commit, entries }];
}

/** Those of `paths` that belong to `owner`, and not to a submodule inside it. */
export function pathsOf(owner: Committed, all: Committed[], paths: string[]): string[] {
  return paths.filter((path) => all.find(({ prefix }) => path.startsWith(prefix)) === owner);
}

/** The files of `names` that git would store as they are committed, once it has filtered them. */
async function sameOnceFiltered({ repository, entries }: Committed, names: string[]): Promise<Set<string>> {
  const disk = new Disk(repository.cwd);
  const files = names.filter((name) => disk.file(name)?.isFile());
  if (files.length === 0) return new Set();
  const input = files.map((name) => `${quoted(name)}\n`).join("");
  // If a filter fails, the files that it did not reach count as changed.
  const ids = lines((await attemptGit(repository, ["hash-object", "--stdin-paths"], { input })).stdout);
  return new Set(files.filter((name, index) => ids[index] === entries.get(name)?.id));
}

export async function uncommitted(repository: GoalRepository, tree: string): Promise<string[]> {
  const headOf = (each: Repository): Promise<string | undefined> => objectNamed(each, "HEAD^{commit}");
  const snapshot = await entriesOf(repository, await existingTree(repository, tree));
  const all = await withSubmodules(repository, await headOf(repository), headOf);
  const inScope = [...snapshot.keys()].filter(within([repository.scope]));
  const found = new Set<string>();
  for (const owner of all) {
    const doubtful: string[] = [];
    for (const path of pathsOf(owner, all, inScope)) {
      const name = path.slice(owner.prefix.length);
      const [now, committed] = [snapshot.get(path), owner.entries.get(name)];
      if (now?.mode !== committed?.mode) found.add(path);
      else if (now?.id !== committed?.id) doubtful.push(name);
    }
    const same = await sameOnceFiltered(owner, doubtful);
    for (const name of doubtful) if (!same.has(name)) found.add(owner.prefix + name);
  }
  return inScope.filter((path) => found.has(path));
}
