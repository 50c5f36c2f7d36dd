import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Git, type Place, uncancellable } from "../../controller/ports/workspace.ts";
import type { Worktree } from "../../protocol/types.ts";
import { runGit, succeeds, tryGit } from "./run.ts";

/** The main tree comes first. */
async function worktrees(place: Place): Promise<Worktree[]> {
  const entries = (await runGit(place, ["worktree", "list", "--porcelain"])).split("\n\n");
  return entries.map((entry) => ({
    path: /^worktree (.*)/m.exec(entry)?.[1] ?? "",
    branch: /^branch refs\/heads\/(.*)/m.exec(entry)?.[1] ?? "HEAD",
  }));
}

export function hasBranch(place: Place, branch: string): Promise<boolean> {
  return succeeds(place, ["show-ref", "--verify", "--quiet", `refs/heads/${branch}`]);
}

export async function enclosingWorktree(place: Place): Promise<Worktree | null> {
  const [own = "", common = ""] = (
    await runGit(place, ["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"])
  ).split("\n");
  return own === common
    ? null
    : { path: place.cwd, branch: await runGit(place, ["rev-parse", "--abbrev-ref", "HEAD"]) };
}

/** Its `path` is the folder that stands where `cwd` does in its own tree. */
export async function openWorktree(place: Place, branch: string): ReturnType<Git["openWorktree"]> {
  const [main, ...linked] = await worktrees(place);
  const known = linked.find((tree) => tree.branch === branch)?.path;
  const root = known ?? join(`${main?.path}-worktrees`, branch.replace(/[^\p{L}\p{N}_-]+/gu, "-"));
  // A worker may have left another branch checked out in it.
  const isNew = !existsSync(join(root, ".git"));
  const hadBranch = await hasBranch(place, branch);
  const undo = async (): Promise<void> => {
    if (isNew) await tryGit(uncancellable(place.cwd), ["worktree", "remove", "--force", "--force", root]);
    if (isNew && !hadBranch) await tryGit(uncancellable(place.cwd), ["branch", "--delete", branch]);
  };
  try {
    const source = hadBranch ? [root, branch] : ["-b", branch, root];
    if (isNew) await runGit(place, ["worktree", "add", ...(known ? ["--force"] : []), ...source]);
    const path = resolve(root, await runGit(place, ["rev-parse", "--show-prefix"]));
    mkdirSync(path, { recursive: true });
    return { tree: { path, branch }, isNew, undo };
  } catch (error) {
    await undo();
    throw error;
  }
}

export async function dropWorktree(place: Place, { path, branch }: Worktree, isScratch = false): Promise<void> {
  try {
    const [root = "", head = ""] = (
      await runGit({ signal: place.signal, cwd: path }, ["rev-parse", "--show-toplevel", "HEAD"])
    ).split("\n");
    if (
      await runGit({ signal: place.signal, cwd: root }, [
        "status",
        "--porcelain",
        "--untracked-files=normal",
        `--ignored=${isScratch ? "no" : "matching"}`,
      ])
    )
      return;
    await runGit(place, ["merge-base", "--is-ancestor", head, "HEAD"]);
    await runGit(place, ["worktree", "remove", root]);
    if (branch.startsWith("goal/")) await runGit(place, ["branch", "--delete", branch]);
  } catch {
    // It holds unmerged work, or git has another reason to keep it. Either way it stays.
  }
}
