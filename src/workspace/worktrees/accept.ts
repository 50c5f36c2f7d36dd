// Brings a goal's result into the user's checkout: the index, then the files, then the branch.
// A crash between two steps leaves only the goal's own changes behind, and the next accept takes them up.
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { uncancellable } from "../../controller/ports/workspace.ts";
import type { Accepted, CommitTitle, ReadyAccept } from "../../controller/ports/worktrees.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { TreeChange } from "../snapshots/changes.ts";
import { snapshots } from "../snapshots/index.ts";
import { toCaller } from "../snapshots/repository.ts";
import { incoming, noteAccepted, obstructed, partFromUser } from "./accept-plan.ts";
import { type Checkout, idleCheckout } from "./checkout.ts";
import { named } from "./committable.ts";
import { ask, git, refreshIndex } from "./git.ts";
import { commitTree } from "./sign.ts";
import { commitMessage, usesConventionalCommits } from "./title.ts";
import { byPath, differences, edited, pathsOf, stage, staged } from "./trees.ts";

/** The goal's own commit where it is the very one that is needed, so that its branch counts as merged. */
async function commitFor(checkout: Checkout, edits: TreeChange[], title: CommitTitle, own?: string): Promise<string> {
  const { head } = checkout;
  const tree = await edited(checkout, head, edits);
  if (own && (await ask(checkout, ["rev-parse", `${own}^@`, `${own}^{tree}`])) === `${head}\n${tree}`) return own;
  const message = commitMessage(title, await usesConventionalCommits(checkout, head));
  const made = await commitTree(checkout, tree, head, message);
  if (typeof made === "string") return made;
  const cause = made.cause === "identity" ? "Git does not know who you are" : "The commit could not be signed";
  throw new GoalError("unavailable", `${cause}, so nothing was accepted: ${made.output}`);
}

/** Does all of it or none, and does not stop for a pause. */
async function write(
  checkout: Checkout,
  plan: ReadyAccept,
  paths: string[],
  edits: TreeChange[],
  finish: () => Promise<void>,
): Promise<void> {
  const index = byPath(await staged(checkout, checkout.head));
  const indexBefore = edits.map(({ path, before }) => index.get(path) ?? { path, after: before });
  await stage(checkout, edits);
  try {
    await snapshots.restore(checkout.whole, plan.merged, paths);
    await finish().catch(async (error: unknown) => {
      await snapshots.restore(checkout.whole, plan.before, paths);
      throw error;
    });
  } catch (error) {
    await stage(checkout, indexBefore);
    throw error;
  } finally {
    await refreshIndex(checkout);
  }
}

export async function applyAccept(place: SnapshotPlace, plan: ReadyAccept, title: CommitTitle): Promise<Accepted> {
  const { work, before, merged } = plan;
  const checkout = await idleCheckout(place);
  const changes = await incoming(checkout, work, before);
  const { edits, shared } = await partFromUser(checkout, changes, merged);
  const commit = edits.length > 0 ? await commitFor(checkout, edits, title, work.commit) : null;

  // Signing may have waited for the user, so this look comes last.
  const files = await differences(checkout, before, merged);
  const isAsPlanned = checkout.head === plan.head && (await snapshots.take(checkout.whole)).tree === before;
  if (!isAsPlanned || obstructed(checkout.cwd, files).length > 0)
    throw new GoalError("stale", "The checkout changed while the goal was being accepted. Accept it again.");

  const steady = uncancellable(checkout.cwd);
  const target = { ...checkout, ...steady, whole: { ...checkout.whole, ...steady } };
  await write(target, plan, [...pathsOf(files)], edits, async () => {
    noteAccepted(place, work.tree, commit);
    if (commit) await git(target, ["update-ref", "-m", "goalctl: accept", "HEAD", commit, checkout.head]);
  });
  const uncommitted = [...shared, ...pathsOf(changes.inSubmodules)].map((path) => toCaller(checkout, path));
  return { commit, uncommitted, leftOut: named(checkout, changes.leftOut) };
}
