// Commits that are made without hooks, but with the user's identity and signature.
import type { Place } from "../../controller/ports/workspace.ts";
import type { CommitResult } from "../../controller/ports/worktrees.ts";
import { GoalError } from "../../protocol/errors.ts";
import { attemptGit } from "../snapshots/repository.ts";
import { ask } from "./git.ts";

export type CannotCommit = Extract<CommitResult, { kind: "cannot_commit" }>;

export async function missingIdentity(top: Place): Promise<CannotCommit | undefined> {
  for (const role of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]) {
    const { ok, message } = await attemptGit(top, ["var", role]);
    if (!ok) return { kind: "cannot_commit", cause: "identity", output: message };
  }
  return undefined;
}

/** The new commit's id. No branch moves. */
export async function commitTree(
  top: Place,
  tree: string,
  parent: string,
  message: string,
): Promise<string | CannotCommit> {
  // Unlike `git commit`, `git commit-tree` does not read this setting.
  const signs = (await ask(top, ["config", "--bool", "commit.gpgSign"])) === "true";
  const args = ["commit-tree", ...(signs ? ["-S"] : []), "-p", parent, tree];
  const result = await attemptGit(top, args, { input: `${message.trim()}\n` });
  if (result.ok) return result.stdout.toString().trim();
  const anonymous = await missingIdentity(top);
  if (anonymous) return anonymous;
  if (signs) return { kind: "cannot_commit", cause: "signing", output: result.message };
  throw new GoalError("unavailable", `git commit-tree failed: ${result.message}`);
}
