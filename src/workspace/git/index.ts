import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { type Git, type Place, uncancellable } from "../../controller/ports/workspace.ts";
import { GoalError } from "../../protocol/errors.ts";
import { listed, runGit, succeeds, tryGit } from "./run.ts";

const hasBranch = (place: Place, branch: string): Promise<boolean> =>
  succeeds(place, ["show-ref", "--verify", "--quiet", `refs/heads/${branch}`]);

const isMerging = (place: Place): Promise<boolean> =>
  succeeds(place, ["rev-parse", "--quiet", "--verify", "MERGE_HEAD"]);

/** Names from the repository's root, as paths from `cwd`. */
async function fromCwd(place: Place, names: string[]): Promise<string[]> {
  const prefix = names.length > 0 ? await runGit(place, ["rev-parse", "--show-prefix"]) : "";
  return names.map((name) => relative(`/${prefix}`, `/${name}`));
}

export const git: Git = {
  async head(place) {
    const { stdout } = await tryGit(place, ["rev-parse", "--is-inside-work-tree", "--verify", "--quiet", "HEAD"]);
    const [isInside, commit] = stdout.split("\n");
    return isInside === "true" ? { commit: commit || null } : null;
  },

  async commitNamed(place, revision) {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
    const { ok, stdout } = await tryGit(place, args);
    return ok ? stdout.trim() : undefined;
  },

  async uncommitted(place) {
    const status = await runGit(place, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
    return fromCwd(
      place,
      status
        .split("\0")
        .filter(Boolean)
        .map((entry) => entry.slice(3)),
    );
  },

  async assertCanCommit(place, branch) {
    if (!(await succeeds(place, ["var", "GIT_COMMITTER_IDENT"])))
      throw new GoalError("unavailable", "This goal makes commits: set git's user.name and user.email.");
    if (
      branch !== undefined &&
      (/^[-@]/.test(branch) || !(await succeeds(place, ["check-ref-format", "--branch", branch])))
    ) {
      throw new GoalError("unavailable", `${JSON.stringify(branch)} is not a valid branch name.`);
    }
  },

  async switchTo(place, branch) {
    const current = await runGit(place, ["branch", "--show-current"]);
    if (current === branch) return async () => {};
    const origin = current ? [current] : ["--detach", await runGit(place, ["rev-parse", "HEAD"])];
    const isNew = !(await hasBranch(place, branch));
    const goBack = async (): Promise<void> => {
      const cleanUp = uncancellable(place.cwd);
      await tryGit(cleanUp, ["-c", "core.hooksPath=/dev/null", "switch", "--no-overwrite-ignore", ...origin]);
      if (isNew) await tryGit(cleanUp, ["branch", "--delete", branch]);
    };
    try {
      await runGit(place, ["switch", "--no-overwrite-ignore", ...(isNew ? ["--create"] : []), branch]);
    } catch (error) {
      // A post-checkout hook fails, or is ended, after git has switched.
      await goBack();
      throw error;
    }
    return goBack;
  },

  async commit(place, message, except = []) {
    const paths = ["--", ":/", ...except.map((path) => `:(exclude,literal)${path}`)];
    await runGit(place, ["add", "--all", ...paths]);
    if ((await succeeds(place, ["diff", "--cached", "--quiet", ...paths])) && !(await isMerging(place))) return;
    // Naming the paths leaves out what the user had staged of the exceptions.
    const result = await tryGit(place, [
      "commit",
      "--quiet",
      `--message=${message}`,
      ...(except.length > 0 ? paths : []),
    ]);
    if (!result.ok) throw new GoalError("unavailable", `git commit failed: ${result.message}`);
  },

  async merge(place, branch) {
    const { ok, message } = await tryGit(place, [
      "merge",
      "--no-edit",
      "--ff",
      "--no-autostash",
      "--no-overwrite-ignore",
      branch,
    ]);
    const conflicts = ok
      ? []
      : ((await listed(place, ["diff", "--name-only", "--no-relative", "--diff-filter=U"])) ?? []);
    if (!ok && conflicts.length === 0) throw new GoalError("unavailable", `git merge failed: ${message}`);
    return fromCwd(place, conflicts);
  },

  async conflicts(place) {
    if (!(await isMerging(place))) return [];
    const touched = await fromCwd(
      place,
      (await listed(place, ["diff", "--name-only", "--no-relative", "HEAD", "--"])) ?? [],
    );
    const isMarked = (path: string): boolean =>
      existsSync(path) && statSync(path).isFile() && /^(<{7}|>{7}) /m.test(readFileSync(path, "latin1"));
    return touched.filter((name) => isMarked(join(place.cwd, name)));
  },
};
