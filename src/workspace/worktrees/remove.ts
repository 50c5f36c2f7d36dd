import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import type { RemoveOptions, WorkResult, WorktreeContents } from "../../controller/ports/worktrees.ts";
import type { Worktree } from "../../protocol/types.ts";
import { within } from "../snapshots/names.ts";
import { toCaller } from "../snapshots/repository.ts";
import { installedFolderOf, isCache, type Loose, looseFiles } from "./dependencies.ts";
import { ask, at, commitOf, git, inTemporaryFolder, type Repository, repositoryOf } from "./git.ts";
import { type Location, locate, repair } from "./locate.ts";
import { statOf } from "./paths.ts";
import { rawGit } from "./raw.ts";
import { destroy, forgetRecord, unregister } from "./registry.ts";
import { discardAbandoned } from "./scratch.ts";

/** Those of `files` that are not in `root` as they are in the snapshot. All of them, if it has been pruned. */
async function notInSnapshot(repository: Repository, root: string, tree: string, files: Loose[]): Promise<Loose[]> {
  if (files.length === 0 || (await ask(repository, ["cat-file", "-e", tree])) === undefined) return files;
  return inTemporaryFolder(async (gitDir) => {
    const raw = await rawGit(repository, gitDir, root);
    await raw(["read-tree", tree]);
    const held = new Set((await raw(["ls-files", "-z"])).split("\0"));
    const changed = new Set((await raw(["ls-files", "-z", "--modified"])).split("\0"));
    return files.filter(({ path }) => !held.has(path) || changed.has(path));
  });
}

function isSameFile(one: string, other: string): boolean {
  const [first, second] = [statOf(one), statOf(other)];
  if (!first?.isFile() || !second?.isFile() || first.size !== second.size) return false;
  return readFileSync(one).equals(readFileSync(other));
}

async function uniqueFiles(
  repository: Repository,
  { root, record }: Location,
  accepted?: WorkResult,
): Promise<Loose[]> {
  const isCopy = within(record?.copies ?? []);
  const isDisposable = (file: Loose): boolean =>
    isCopy(file.path) || installedFolderOf(root, file) !== undefined || isCache(root, file);
  let files = (await looseFiles(at(repository, root)))
    .filter((file) => file.state === "changed" || !isDisposable(file))
    .filter(({ path }) => statOf(join(root, path)) && !isSameFile(join(root, path), join(repository.cwd, path)));
  for (const tree of [record?.tree, accepted?.tree]) {
    if (tree) files = await notInSnapshot(repository, root, tree, files);
  }
  return files;
}

async function contentsOf(
  repository: Repository,
  location: Location,
  branch: string,
  accepted?: WorkResult,
): Promise<WorktreeContents> {
  const { root, exists, record } = location;
  const isUsable = exists && record?.isReady !== false;
  if (isUsable) await repair(repository, location, branch);
  const files = isUsable ? await uniqueFiles(repository, location, accepted) : [];

  const tips = [
    await commitOf(repository, `refs/heads/${branch}`),
    isUsable ? await commitOf(at(repository, root), "HEAD") : undefined,
  ].filter((tip) => tip !== undefined);
  const safe = [await commitOf(repository, "HEAD"), accepted?.commit].filter((commit) => commit !== undefined);
  // Another goal's branch may be discarded at any time, so work is not safe there.
  const elsewhere = [...safe, `--exclude=${branch}`, "--exclude=goal/*", "--branches", "--tags", "--remotes"];
  const unmerged = await git(repository, ["rev-list", "--ignore-missing", "-1", ...tips, "--not", ...elsewhere, "--"]);

  const names = (isIgnored: boolean): string[] =>
    files.filter(({ state }) => (state === "ignored") === isIgnored).map(({ path }) => toCaller(repository, path));
  return { exists, hasUnmergedCommits: unmerged !== "", uncommitted: names(false), ignored: names(true) };
}

export async function inspect(place: Place, { branch }: Worktree, accepted?: WorkResult): Promise<WorktreeContents> {
  const repository = await repositoryOf(place);
  return contentsOf(repository, await locate(repository, branch), branch, accepted);
}

export async function remove(
  place: Place,
  { branch }: Worktree,
  { force, deleteBranch, accepted }: RemoveOptions = {},
): Promise<{ kept: WorktreeContents | null }> {
  const repository = await repositoryOf(place);
  await discardAbandoned(repository);
  const location = await locate(repository, branch);
  if (!force) {
    const contents = await contentsOf(repository, location, branch, accepted);
    if (contents.hasUnmergedCommits || contents.uncommitted.length + contents.ignored.length > 0)
      return { kept: contents };
  }
  if (location.exists) await destroy(repository, location.root);
  if (location.registeredAt) await unregister(repository, location.registeredAt);
  forgetRecord(repository, branch);
  // Git refuses if the user has the branch checked out, and it then stays.
  if (deleteBranch) await ask(repository, ["branch", "--delete", "--force", "--", branch]);
  return { kept: null };
}
