// Moves a branch that the user may be working on. Git refuses whatever would overwrite a file of theirs.
import type { BranchMove } from "../../controller/ports/branches.ts";
import { type Place, uncancellable } from "../../controller/ports/workspace.ts";
import { attemptGit, fromCaller } from "../snapshots/repository.ts";
import { ask, commitOf, git, isAncestor, list, type Repository, refreshIndex, repositoryOf } from "./git.ts";
import { byPath, differences, type Edit, stage, staged } from "./trees.ts";

export async function currentBranch(place: Place): Promise<string> {
  return (await ask(place, ["symbolic-ref", "--quiet", "HEAD"]))?.replace("refs/heads/", "") ?? "HEAD";
}

/** Git leaves a file alone if the index already has its new version. Returns the edits that undo that. */
async function stageEditedOwnFiles(top: Repository, from: string, to: string, ownFiles: string[]): Promise<Edit[]> {
  if (ownFiles.length === 0) return [];
  const options = ["--porcelain", "--no-renames", "--untracked-files=all", "--ignored"];
  const status = await list(top, ["status", ...options, "--", ...ownFiles.map((path) => `:(literal)${path}`)]);
  if (status.length === 0) return [];
  const edited = new Set(status.map((line) => line.slice(3)));
  const changes = (await differences(top, from, to)).filter(({ path }) => edited.has(path));
  const index = byPath(await staged(top, from));
  await stage(top, changes);
  return changes.map(({ path, before }) => index.get(path) ?? { path, after: before });
}

async function moveWithFiles(top: Repository, from: string, move: BranchMove): Promise<string | undefined> {
  const { to, backFrom, ownFiles } = move;
  const undo = await stageEditedOwnFiles(top, from, to, fromCaller(top, ownFiles));
  if (backFrom) await refreshIndex(top);
  const forward = [
    "merge",
    "--quiet",
    "--ff-only",
    "--no-autostash",
    "--no-overwrite-ignore",
    "--no-verify-signatures",
    to,
  ];
  const { ok, message } = await attemptGit(top, backFrom ? ["read-tree", "-m", "-u", from, to] : forward);
  if (ok && backFrom) await git(top, ["update-ref", "-m", "goalctl: roll back", "HEAD", to, from]);
  if (!ok && undo.length > 0) await stage(top, undo);
  if (undo.length > 0) await refreshIndex(top);
  return ok ? undefined : message;
}

/** It does not stop for a pause, which would leave the files half written. */
export async function moveBranch({ cwd }: Place, move: BranchMove): Promise<string | undefined> {
  const { branch, to, backFrom } = move;
  const top = await repositoryOf(uncancellable(cwd));
  const [current, from] = await Promise.all([
    currentBranch(top),
    commitOf(top, branch === "HEAD" ? branch : `refs/heads/${branch}`),
  ]);
  if (branch === "HEAD" && current !== branch) return `The checkout is on ${current} now.`;
  if (from === to) return undefined;
  if (from && from !== backFrom && !(await isAncestor(top, from, to))) {
    return !backFrom && (await isAncestor(top, to, from)) ? undefined : "It has commits that are not the goal's.";
  }
  if (from && current === branch) return moveWithFiles(top, from, move);
  // Git refuses this for a branch that another work tree has checked out, or is rebasing.
  const { ok, message } = await attemptGit(top, ["branch", "--force", "--no-track", "--", branch, to]);
  return ok ? undefined : message;
}
