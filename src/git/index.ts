import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import type { Git } from "../controller/ports.ts";
import { attempt, listed, run, succeeds } from "./run.ts";
import { dropWorktree, enclosingWorktree, hasBranch, openWorktree } from "./worktrees.ts";

const DIFF_BYTES = 256 * 1024;

const isMerging = (cwd: string): Promise<boolean> => succeeds(cwd, "rev-parse", "--quiet", "--verify", "MERGE_HEAD");

/** Names from the repository's root, as paths from `cwd`. */
async function fromCwd(cwd: string, names: string[]): Promise<string[]> {
  const prefix = names.length > 0 ? await run(cwd, "rev-parse", "--show-prefix") : "";
  return names.map((name) => relative(`/${prefix}`, `/${name}`));
}

export const git: Git = {
  async head(cwd) {
    const { stdout } = await attempt(cwd, ["rev-parse", "--is-inside-work-tree", "--verify", "--quiet", "HEAD"]);
    const [isInside, commit] = stdout.split("\n");
    return isInside === "true" ? { commit: commit || null } : null;
  },

  async changedFrom(cwd, commit) {
    const [tracked, untracked] = await Promise.all([
      commit ? listed(cwd, "diff", "--name-only", "--no-renames", "--relative", commit, "--") : listed(cwd, "ls-files"),
      listed(cwd, "ls-files", "--others", "--exclude-standard"),
    ]);
    if (!tracked || !untracked) throw new Error(`git could not list the changes in ${cwd}.`);
    return [...new Set([...tracked, ...untracked])];
  },

  async uncommitted(cwd) {
    const status = await run(cwd, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all");
    return fromCwd(
      cwd,
      status
        .split("\0")
        .filter(Boolean)
        .map((entry) => entry.slice(3)),
    );
  },

  async diff(cwd, commit) {
    const args = ["diff", "--no-color", "--no-ext-diff", "--relative", commit ?? "--cached", "--"];
    const { ok, stdout } = await attempt(cwd, args, { maxBuffer: DIFF_BYTES });
    return ok ? stdout : `${stdout}\n[… the rest of the diff is cut …]`;
  },

  async assertCanCommit(cwd, branch) {
    if (!(await succeeds(cwd, "var", "GIT_COMMITTER_IDENT")))
      throw new Error("This goal makes commits: set git's user.name and user.email.");
    if (
      branch !== undefined &&
      (/^[-@]/.test(branch) || !(await succeeds(cwd, "check-ref-format", "--branch", branch)))
    ) {
      throw new Error(`${JSON.stringify(branch)} is not a valid branch name.`);
    }
  },

  async switchTo(cwd, branch) {
    if ((await run(cwd, "branch", "--show-current")) === branch) return;
    await run(cwd, "switch", "--no-overwrite-ignore", ...((await hasBranch(cwd, branch)) ? [] : ["--create"]), branch);
  },

  async commit(cwd, message, signal, except = []) {
    const paths = ["--", ":/", ...except.map((path) => `:(exclude,literal)${path}`)];
    await run(cwd, "add", "--all", ...paths);
    if ((await succeeds(cwd, "diff", "--cached", "--quiet", ...paths)) && !(await isMerging(cwd))) return;
    // Naming the paths leaves out what the user had staged of the exceptions.
    const result = await attempt(
      cwd,
      ["commit", "--quiet", `--message=${message}`, ...(except.length > 0 ? paths : [])],
      { signal },
    );
    if (!result.ok) throw new Error(`git commit failed: ${result.message}`);
  },

  async merge(cwd, branch) {
    const { ok, message } = await attempt(cwd, [
      "merge",
      "--no-edit",
      "--ff",
      "--no-autostash",
      "--no-overwrite-ignore",
      branch,
    ]);
    const conflicts = ok ? [] : ((await listed(cwd, "diff", "--name-only", "--no-relative", "--diff-filter=U")) ?? []);
    if (!ok && conflicts.length === 0) throw new Error(`git merge failed: ${message}`);
    return fromCwd(cwd, conflicts);
  },

  async conflicts(cwd) {
    if (!(await isMerging(cwd))) return [];
    const touched = await fromCwd(cwd, (await listed(cwd, "diff", "--name-only", "--no-relative", "HEAD", "--")) ?? []);
    const isMarked = (path: string): boolean =>
      existsSync(path) && statSync(path).isFile() && /^(<{7}|>{7}) /m.test(readFileSync(path, "latin1"));
    return touched.filter((name) => isMarked(join(cwd, name)));
  },

  enclosingWorktree,
  openWorktree,
  dropWorktree,
};
