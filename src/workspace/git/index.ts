import { type Git, type Place, uncancellable } from "../../controller/ports/workspace.ts";
import { GoalError } from "../../protocol/errors.ts";
import { runGit, succeeds, tryGit } from "./run.ts";

const hasBranch = (place: Place, branch: string): Promise<boolean> =>
  succeeds(place, ["show-ref", "--verify", "--quiet", `refs/heads/${branch}`]);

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
};
