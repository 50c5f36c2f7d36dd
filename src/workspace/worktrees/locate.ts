// Finds a branch's worktree, and mends its ties to the repository after a move or a model's meddling.
import { existsSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { digest } from "../../text/strings.ts";
import { followMove } from "./copy.ts";
import { at, commitOf, git, inTemporaryFolder, type Repository } from "./git.ts";
import { namesIn, statOf } from "./paths.ts";
import {
  gitDirNamedIn,
  homeOf,
  link,
  records,
  register,
  registrations,
  saveRecord,
  type TreeRecord,
} from "./registry.ts";

export interface Location {
  /** Where it is, or else where it should be made. */
  root: string;
  exists: boolean;
  /** Only a worktree that we made has one. */
  record: TreeRecord | undefined;
  /** Where git believes it to be. */
  registeredAt: string | undefined;
}

/** After the project's folder was copied, the worktrees that the copy lists still belong to the original. */
function belongsElsewhere({ commonDir }: Repository, root: string): boolean {
  const gitDir = gitDirNamedIn(root);
  return gitDir !== undefined && existsSync(gitDir) && !realpathSync(gitDir).startsWith(`${commonDir}/`);
}

export async function locate(repository: Repository, branch: string): Promise<Location> {
  const { folder, namePrefix } = await homeOf(repository);
  const home = existsSync(folder) ? realpathSync(folder) : folder;
  const known = records(repository);
  const record = known.find(({ name }) => name === branch);
  const isOthers = (root: string): boolean =>
    known.some((other) => other !== record && basename(other.root) === basename(root));

  let usual = join(home, record ? basename(record.root) : namePrefix + branch.replace(/[^\p{L}\p{N}_-]+/gu, "-"));
  if (isOthers(usual)) usual += `-${digest(branch).slice(0, 6)}`;

  // A worker may have left another branch checked out in it.
  const entries = registrations(repository);
  const registered =
    entries.find(({ root }) => record && (root === record.root || root === usual)) ??
    entries.find((entry) => entry.branch === branch) ??
    entries.find(({ root }) => root === usual);
  // Since ours was deleted, the user may have made one of their own for the branch.
  const ours = !registered || basename(registered.root) === basename(usual) ? record : undefined;

  const isThere = (root: string): boolean =>
    (ours ? namesIn(root).length > 0 : existsSync(join(root, ".git"))) && !belongsElsewhere(repository, root);
  const candidates = [registered?.root, ours?.root, (ours || registered) && usual];
  const root = candidates.find((candidate) => candidate && isThere(candidate));
  return { root: root || usual, exists: Boolean(root), record: ours, registeredAt: registered?.root };
}

/** Git has forgotten the worktree, as it does when it is pruned while its folder is away. */
function registerAgain(repository: Repository, root: string, branch: string): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    const stub = join(folder, basename(root));
    await register(repository, stub, ["--force", branch]);
    await git(at(repository, stub), ["read-tree", "HEAD"]);
    return gitDirNamedIn(stub) ?? "";
  });
}

/** Changes none of the project's files. `commit` is for a branch that has been deleted. */
export async function repair(
  repository: Repository,
  location: Location,
  branch: string,
  commit?: string,
): Promise<void> {
  const { root, record, registeredAt } = location;
  let gitDir = registrations(repository).find((entry) => entry.root === registeredAt)?.gitDir;
  if (!gitDir) {
    if (commit && !(await commitOf(repository, `refs/heads/${branch}`)))
      await git(repository, ["branch", branch, commit]);
    gitDir = await registerAgain(repository, root, branch);
  }
  // A repository that a model made in its place may hold commits, so it is kept beside the worktree.
  if (statOf(join(root, ".git"))?.isDirectory()) renameSync(join(root, ".git"), `${root}.${Date.now()}.git`);
  if (registeredAt !== root || gitDirNamedIn(root) !== gitDir) {
    rmSync(join(root, ".git"), { force: true });
    link(gitDir, root);
  }
  if (record && record.root !== root) {
    await followMove(at(repository, root), { names: [record.root], tag: record.tag }, record.copies);
    saveRecord(repository, { ...record, root });
  }
}
