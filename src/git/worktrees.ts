import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Worktree } from "../protocol/types.ts";
import { run, succeeds } from "./run.ts";

/** The main tree comes first. */
async function worktrees(cwd: string): Promise<Worktree[]> {
  const entries = (await run(cwd, "worktree", "list", "--porcelain")).split("\n\n");
  return entries.map((entry) => ({
    path: /^worktree (.*)/m.exec(entry)?.[1] ?? "",
    branch: /^branch refs\/heads\/(.*)/m.exec(entry)?.[1] ?? "HEAD",
  }));
}

export function hasBranch(cwd: string, branch: string): Promise<boolean> {
  return succeeds(cwd, "show-ref", "--verify", "--quiet", `refs/heads/${branch}`);
}

export async function enclosingWorktree(cwd: string): Promise<Worktree | null> {
  const [own = "", common = ""] = (
    await run(cwd, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
  ).split("\n");
  return own === common ? null : { path: cwd, branch: await run(cwd, "rev-parse", "--abbrev-ref", "HEAD") };
}

/** Its `path` is the folder that stands where `cwd` does in its own tree. */
export async function openWorktree(cwd: string, branch: string): Promise<{ tree: Worktree; isNew: boolean }> {
  const [main, ...linked] = await worktrees(cwd);
  const known = linked.find((tree) => tree.branch === branch)?.path;
  const root = known ?? join(`${main?.path}-worktrees`, branch.replace(/[^\p{L}\p{N}_-]+/gu, "-"));
  // A worker may have left another branch checked out in it.
  const isNew = !existsSync(join(root, ".git"));
  if (isNew) {
    const source = (await hasBranch(cwd, branch)) ? [root, branch] : ["-b", branch, root];
    await run(cwd, "worktree", "add", ...(known ? ["--force"] : []), ...source);
  }
  const path = resolve(root, await run(cwd, "rev-parse", "--show-prefix"));
  mkdirSync(path, { recursive: true });
  return { tree: { path, branch }, isNew };
}

export async function dropWorktree(cwd: string, { path, branch }: Worktree, isScratch = false): Promise<void> {
  try {
    const [root = "", head = ""] = (await run(path, "rev-parse", "--show-toplevel", "HEAD")).split("\n");
    if (
      await run(root, "status", "--porcelain", "--untracked-files=normal", `--ignored=${isScratch ? "no" : "matching"}`)
    )
      return;
    await run(cwd, "merge-base", "--is-ancestor", head, "HEAD");
    await run(cwd, "worktree", "remove", root);
    if (branch.startsWith("goal/")) await run(cwd, "branch", "--delete", branch);
  } catch {
    // It holds unmerged work, or git has another reason to keep it. Either way it stays.
  }
}
