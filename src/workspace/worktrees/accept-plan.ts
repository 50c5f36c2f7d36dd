// Works out what accepting a goal's result would do to the user's checkout, and changes nothing.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import type { AcceptableWork, AcceptPlan, WorkResult } from "../../controller/ports/worktrees.ts";
import { replaceFile } from "../../os/atomic-write.ts";
import type { TreeChange } from "../snapshots/changes.ts";
import { snapshots } from "../snapshots/index.ts";
import { foldersAbove } from "../snapshots/names.ts";
import { isSame } from "../snapshots/objects.ts";
import { toCaller } from "../snapshots/repository.ts";
import { type Checkout, idleCheckout } from "./checkout.ts";
import { type SortedChanges, sortChanges } from "./committable.ts";
import { asCommitted } from "./filters.ts";
import { isAncestor } from "./git.ts";
import { statOf } from "./paths.ts";
import { byPath, differences, edited, mergeTrees, pathsOf, staged } from "./trees.ts";
import { undoneWork } from "./undone-work.ts";

/** By accepted tree, the commit that brought it. One is noted before the branch moves, and null after the files. */
type AcceptLog = Record<string, string | null>;

const logFile = ({ owner }: SnapshotPlace): string => join(owner.folder, "accepted.json");

function readLog(place: SnapshotPlace): AcceptLog {
  return existsSync(logFile(place)) ? JSON.parse(readFileSync(logFile(place), "utf8")) : {};
}

export function noteAccepted(place: SnapshotPlace, tree: string, commit: string | null): void {
  replaceFile(logFile(place), JSON.stringify({ ...readLog(place), [tree]: commit }));
}

export interface Incoming extends SortedChanges {
  /** The snapshots between which lie the changes that the checkout still lacks. */
  base: string;
  theirs: string;
  /** The commit that has brought the goal's result already, if one has. */
  broughtBy: string | null;
}

/** What is left to bring, given what an earlier accept or the user's own `git merge` has brought. */
export async function incoming(checkout: Checkout, work: AcceptableWork, ours: string): Promise<Incoming> {
  const { startCommit, startTree, earlier = [] } = work;
  const log = readLog(checkout.whole);
  const isInHead = async (commit?: string): Promise<boolean> => !!commit && isAncestor(checkout, commit, checkout.head);
  const filesOf = async ({ tree }: WorkResult, withSubmodules: boolean): Promise<string> => {
    const { committable, inSubmodules } = await sortChanges(checkout, startCommit, startTree, tree);
    return edited(checkout, startTree, withSubmodules ? [...committable, ...inSubmodules] : committable);
  };
  // A squash or a rebase brings the changes without their commit.
  const holds = async (result: WorkResult): Promise<boolean> => {
    const { tree, conflicts } = await mergeTrees(checkout, {
      base: startTree,
      ours,
      theirs: await filesOf(result, false),
    });
    return tree === ours && conflicts.length === 0;
  };

  let [base, broughtBy]: [string, string | null] = [startTree, null];
  for (const result of [...earlier, work]) {
    const noted = log[result.tree];
    const wasAccepted = noted === null || (await isInHead(noted));
    const isThere = wasAccepted || (await isInHead(result.commit)) || (result !== work && (await holds(result)));
    if (!isThere) continue;
    base = await filesOf(result, wasAccepted);
    if (result === work) broughtBy = (wasAccepted ? noted : result.commit) ?? null;
  }
  const theirs = await filesOf(work, true);
  const { leftOut } = await sortChanges(checkout, startCommit, startTree, work.tree);
  return { ...(await sortChanges(checkout, startCommit, base, theirs)), leftOut, base, theirs, broughtBy };
}

/** Parts the goal's changes to HEAD from the files in which they would take the user's uncommitted work along. */
export async function partFromUser(
  checkout: Checkout,
  { base, theirs, committable }: Incoming,
  merged: string,
): Promise<{ edits: TreeChange[]; shared: string[] }> {
  const { head } = checkout;
  const paths = pathsOf(committable);
  const onHead = (snapshot: string): Promise<string> => asCommitted(checkout, head, snapshot, paths);
  const alone = await mergeTrees(checkout, { base: await onHead(base), ours: head, theirs: await onHead(theirs) });
  const withUserWork = await differences(checkout, alone.tree, await onHead(merged));
  const shared = new Set([...alone.conflicts, ...pathsOf(withUserWork)]);
  const edits = byPath(await differences(checkout, head, alone.tree));
  for (const { path, after } of await staged(checkout, head)) {
    // An accept that was cut short has staged the goal's own version.
    const edit = edits.get(path);
    if (edit && !isSame(edit.after, after)) shared.add(path);
  }
  return { edits: [...edits.values()].filter(({ path }) => !shared.has(path)), shared: [...shared].sort() };
}

/** New files whose place is taken by something that no snapshot holds, such as an ignored file. */
export function obstructed(root: string, changes: TreeChange[]): string[] {
  const leaving = pathsOf(changes.filter(({ after }) => !after));
  const stays = (path: string): boolean => {
    const stat = statOf(join(root, path));
    if (!stat?.isDirectory()) return stat !== undefined && !leaving.has(path);
    return readdirSync(join(root, path)).some((name) => stays(`${path}/${name}`));
  };
  const isBlocked = (path: string): boolean => {
    const nonFolder = foldersAbove(path).find((folder) => !statOf(join(root, folder))?.isDirectory());
    return stays(nonFolder ?? path);
  };
  return changes.filter(({ path, before }) => !before && isBlocked(path)).map(({ path }) => path);
}

export async function planAccept(place: SnapshotPlace, work: AcceptableWork): Promise<AcceptPlan> {
  const checkout = await idleCheckout(place);
  const before = (await snapshots.take(checkout.whole)).tree;
  const changes = await incoming(checkout, work, before);
  const { base, theirs, broughtBy } = changes;
  if (base === theirs) return { kind: "accepted", commit: broughtBy };

  const { tree, conflicts } = await mergeTrees(checkout, { base, ours: before, theirs });
  conflicts.push(...obstructed(checkout.cwd, await differences(checkout, before, tree)));
  if (conflicts.length > 0) return { kind: "conflict", paths: conflicts.map((path) => toCaller(checkout, path)) };
  const undone = await undoneWork(checkout, { before, merged: tree }, pathsOf(changes.inSubmodules));
  if (undone.length > 0) return { kind: "undoes", paths: undone.map((path) => toCaller(checkout, path)) };
  if (tree === before && (await partFromUser(checkout, changes, tree)).edits.length === 0)
    return { kind: "accepted", commit: broughtBy };
  return { kind: "ready", work, head: checkout.head, before, merged: tree, hasMoved: tree !== theirs };
}
