// Finds the user's uncommitted work that accepting a goal's result would take out of their checkout.
import { snapshots } from "../snapshots/index.ts";
import { movedFiles } from "../snapshots/thrown-away.ts";
import type { Checkout } from "./checkout.ts";
import { asCommitted } from "./filters.ts";
import { differences, mergeTrees, pathsOf } from "./trees.ts";

/** Of `paths`, those to which the user's changes could be applied again, so that `merged` must lack them. */
async function reverted(checkout: Checkout, before: string, merged: string, paths: Set<string>): Promise<Set<string>> {
  const { head } = checkout;
  const ours = await asCommitted(checkout, head, merged, paths);
  const theirs = await asCommitted(checkout, head, before, paths);
  const { tree } = await mergeTrees(checkout, { base: head, ours, theirs }, { prefersOurs: true });
  return pathsOf(await differences(checkout, ours, tree));
}

/**
 * The files whose uncommitted work is deleted, or put back as it is committed, on the way from `before` to `merged`.
 * Work that the goal has edited further or moved is not undone.
 */
export async function undoneWork(
  checkout: Checkout,
  { before, merged }: { before: string; merged: string },
  inSubmodules: Set<string>,
): Promise<string[]> {
  const uncommitted = new Set(await snapshots.uncommitted(checkout.whole, before));
  const touched = (await differences(checkout, before, merged)).filter(({ path }) => uncommitted.has(path));
  if (touched.length === 0) return [];

  const moves = await movedFiles(checkout, before, merged);
  const deleted = touched.filter(({ path, after }) => !after && !moves.has(path));
  const edited = [...pathsOf(touched.filter(({ after }) => after))];
  const own = new Set(edited.filter((path) => !inSubmodules.has(path)));
  // This repository does not have a submodule's committed files, so only whole files are compared there.
  const nested = { commit: checkout.head, start: before, now: merged, paths: edited.filter((path) => !own.has(path)) };
  return [
    ...pathsOf(deleted),
    ...(await reverted(checkout, before, merged, own)),
    ...(await snapshots.thrownAway(checkout.whole, nested)),
  ].sort();
}
