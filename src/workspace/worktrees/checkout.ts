// The user's checkout, into which a goal's result is accepted.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { GoalError } from "../../protocol/errors.ts";
import { commitOf, git, type Repository, repositoryOf } from "./git.ts";

const IN_PROGRESS = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export interface Checkout extends Repository {
  head: string;
  /** For snapshots of the whole work tree, with paths from its top. */
  whole: SnapshotPlace;
}

/** Throws unless git could commit there now. */
export async function idleCheckout(place: SnapshotPlace): Promise<Checkout> {
  const repository = await repositoryOf(place);
  const refuse = (message: string): GoalError => new GoalError("invalid_state", `${message}, then accept again.`);
  const lock = join(repository.gitDir, "index.lock");
  if (existsSync(lock)) throw refuse(`${lock} exists. Wait for the git that holds it, or delete it if none runs`);
  for (const [file, operation] of Object.entries(IN_PROGRESS)) {
    if (existsSync(join(repository.gitDir, file))) throw refuse(`A ${operation} is in progress. Finish or abort it`);
  }
  if (await git(repository, ["ls-files", "--unmerged"])) throw refuse("The checkout has conflicts. Resolve them");
  const head = await commitOf(repository, "HEAD");
  if (!head) throw refuse("The current branch has no commit. Switch to one that has");
  return { ...repository, head, whole: { ...place, cwd: repository.cwd, coversRepository: true } };
}
