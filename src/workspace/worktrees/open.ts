import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Place, uncancellable } from "../../controller/ports/workspace.ts";
import type { WorktreeRequest } from "../../controller/ports/worktrees.ts";
import { sweep } from "../../os/processes.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { Worktree } from "../../protocol/types.ts";
import { ask, at, commitOf, git, type Repository, repositoryOf } from "./git.ts";
import { type Location, locate, repair } from "./locate.ts";
import { namesIn } from "./paths.ts";
import { prepare, sourceOf } from "./prepare.ts";
import { writeFiles } from "./raw.ts";
import { destroy, forgetRecord, register, saveRecord, type TreeRecord, unregister } from "./registry.ts";

export async function enclosing(place: Place): Promise<Worktree | null> {
  const { gitDir, commonDir } = await repositoryOf(place);
  if (gitDir === commonDir) return null;
  const head = await ask(place, ["symbolic-ref", "--quiet", "HEAD"]);
  return { path: place.cwd, branch: head?.replace("refs/heads/", "") ?? "HEAD" };
}

/** Takes back a worktree that was never finished, and so holds nobody's work. */
async function undo(repository: Repository, record: TreeRecord, root: string | undefined): Promise<void> {
  const top = { ...repository, ...uncancellable(repository.cwd) };
  sweep(record.tag);
  await unregister(top, record.root);
  if (root) await destroy(top, root);
  if (record.madeBranchAt) {
    const ref = `refs/heads/${record.name}`;
    rmSync(join(top.commonDir, `${ref}.lock`), { force: true });
    await ask(top, ["update-ref", "-d", ref, record.madeBranchAt]);
  }
  forgetRecord(top, record.name);
}

async function make(place: Place, repository: Repository, location: Location, request: WorktreeRequest): Promise<void> {
  const { root, registeredAt } = location;
  const { branch, commit, tree, copy } = request;
  if (namesIn(root).length > 0)
    throw new GoalError("unavailable", `${root} is in the way of the worktree for ${branch}. Move it elsewhere.`);
  if (registeredAt) await unregister(repository, registeredAt);

  const hasBranch = await commitOf(repository, `refs/heads/${branch}`);
  const madeBranchAt = hasBranch ? undefined : await git(repository, ["rev-parse", "--verify", `${commit}^{commit}`]);
  const record: TreeRecord = { name: branch, root, isReady: false, tag: randomUUID(), madeBranchAt, tree, copies: [] };
  saveRecord(repository, record);
  try {
    await register(repository, root, madeBranchAt ? ["-b", branch, madeBranchAt] : [branch]);
    const copies = await prepare(at(place, root), {
      source: sourceOf(place, repository, record.tag),
      copy,
      writeFiles: tree === undefined ? undefined : () => writeFiles(repository, tree, root),
    });
    saveRecord(repository, { ...record, isReady: true, copies });
  } catch (error) {
    await undo(repository, record, root);
    throw error;
  }
}

export async function open(place: Place, request: WorktreeRequest): Promise<{ worktree: Worktree; isNew: boolean }> {
  const { branch, commit } = request;
  const repository = await repositoryOf(place);
  if ((await ask(repository, ["check-ref-format", "--branch", branch])) !== branch)
    throw new GoalError("unavailable", `${JSON.stringify(branch)} is not a valid branch name.`);

  let location = await locate(repository, branch);
  if (location.record?.isReady === false) {
    await undo(repository, location.record, location.exists ? location.root : undefined);
    location = await locate(repository, branch);
  }
  if (location.exists) await repair(repository, location, branch, commit);
  else await make(place, repository, location, request);

  const path = join(location.root, repository.subfolder);
  mkdirSync(path, { recursive: true });
  return { worktree: { path, branch }, isNew: !location.exists };
}
