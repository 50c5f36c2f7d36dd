// Snapshots hold raw bytes, so they go to disk through a git folder of our own, in which no filter applies.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { at, git, inTemporaryFolder, type Repository } from "./git.ts";

export type RawGit = (args: string[]) => Promise<string>;

/** Git for the files in `folder`. It has the repository's objects, and keeps an index of its own in `gitDir`. */
export async function rawGit(repository: Repository, gitDir: string, folder: string): Promise<RawGit> {
  await git(repository, ["init", "--quiet", "--bare", "--template=", `--object-format=${repository.hash}`, gitDir]);
  mkdirSync(join(gitDir, "info"), { recursive: true });
  writeFileSync(join(gitDir, "info/attributes"), "* -text -filter -ident -working-tree-encoding\n");
  mkdirSync(folder, { recursive: true });
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: folder, GIT_OBJECT_DIRECTORY: join(repository.commonDir, "objects") };
  return (args) => git(at(repository, folder), args, { env });
}

/** Files of the last tree that was laid with `raw` are replaced or removed. Others are overwritten if in the way. */
export async function lay(raw: RawGit, tree: string): Promise<void> {
  await raw(["read-tree", "--reset", "-u", "--no-recurse-submodules", tree]);
}

export function writeFiles(repository: Repository, tree: string, folder: string): Promise<void> {
  return inTemporaryFolder(async (gitDir) => lay(await rawGit(repository, gitDir, folder), tree));
}
