// From a snapshot's raw bytes to what `git add` would store: line ends, encodings and clean filters such as LFS.
import { join } from "node:path";
import { at, git, inTemporaryFolder, list, type Repository, toNul } from "./git.ts";
import { writeFiles } from "./raw.ts";
import { differences, type Edit, edited, isFile, stage } from "./trees.ts";

async function pathsWithFilter(repository: Repository, paths: string[]): Promise<Set<string>> {
  // Git answers with three records for each: the path, the attribute and its value.
  const answers = await list(repository, ["check-attr", "--stdin", "filter"], { input: toNul(paths) });
  return new Set(paths.filter((_, index) => answers[index * 3 + 2] !== "unspecified"));
}

/** The tree of `commit`, with `paths` as they would be committed from `snapshot`. */
export async function asCommitted(
  repository: Repository,
  commit: string,
  snapshot: string,
  paths: Set<string>,
): Promise<string> {
  const changes = (await differences(repository, commit, snapshot)).filter(({ path }) => paths.has(path));
  const present = changes.filter(({ after }) => after);
  const edits: Edit[] = changes.filter(({ after }) => !after);
  if (present.length === 0) return edited(repository, commit, edits);

  return inTemporaryFolder(async (folder) => {
    const files = join(folder, "files");
    await writeFiles(repository, await edited(repository, undefined, present), files);
    const regular = present.filter(({ after }) => isFile(after)).map(({ path }) => path);
    const filtered = await pathsWithFilter(repository, regular);
    // A filter may be a script of the project's, so it must run in the real work tree.
    for (const { path, after } of present.filter(({ path }) => filtered.has(path))) {
      const id = await git(repository, ["hash-object", "-w", `--path=${path}`, join(files, path)]);
      edits.push({ path, after: after && { ...after, id } });
    }
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await git(repository, ["read-tree", commit], { env });
    await stage(repository, edits, env);
    await git(at(repository, files), ["update-index", "--add", "--replace", "-z", "--stdin"], {
      env: { ...env, GIT_DIR: repository.gitDir, GIT_WORK_TREE: files },
      input: toNul(present.map(({ path }) => path).filter((path) => !filtered.has(path))),
    });
    return git(repository, ["write-tree"], { env });
  });
}
