// Keeps a goal's record of snapshots: its start, its own changes, and the user's while it was stopped.
import type { GoalEvent } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import type { Trees } from "../../goal/work.ts";
import type { LeftOut } from "../../protocol/types.ts";
import type { ControllerContext } from "../context.ts";
import type { SnapshotPlace } from "../ports/snapshots.ts";
import type { Fingerprints } from "../ports/workspace.ts";
import { originalWithEdits } from "./original.ts";
import { filesOf, hasOwnWorktree } from "./places.ts";

export const treesNoted = (trees: Trees | null): GoalEvent => ({ type: "treesNoted", trees });

export function advanced(trees: Trees, latest: string, latestBy: Trees["latestBy"] = "goal"): Trees {
  return latest === trees.latest ? trees : { ...trees, latest, latestBy };
}

export async function changedPaths(
  { ports }: ControllerContext,
  place: SnapshotPlace,
  from: string,
  to: string,
): Promise<string[]> {
  return from === to ? [] : (await ports.snapshots.changes(place, from, to)).map(({ path }) => path);
}

/** The files that hold work of the user's which no commit has. */
export function uncommittedWork({ ledger }: ControllerContext, trees: Trees | null): string[] {
  return trees?.uncommittedFile ? JSON.parse(ledger.getBlob(trees.uncommittedFile)) : [];
}

function storeUncommitted({ ledger }: ControllerContext, paths: string[]): string | null {
  return paths.length > 0 ? ledger.putBlob("uncommitted.json", JSON.stringify(paths)) : null;
}

/** Snapshot 0. null where there can be no snapshots. */
export async function firstTrees(context: ControllerContext, goal: GoalState): Promise<Trees | null> {
  const { snapshots } = context.ports;
  const place = filesOf(context, goal);
  if (!(await snapshots.isPossible(place))) return null;
  const { tree } = await snapshots.take(place);
  const uncommittedFile = storeUncommitted(context, await snapshots.uncommitted(place, tree));
  return { start: tree, base: tree, original: tree, latest: tree, latestBy: "user", uncommittedFile };
}

/** The goal's trees. Format 1 took no snapshots, so for its goals the start is pieced together from their commit. */
export async function treesOf(context: ControllerContext, goal: GoalState): Promise<Trees | null> {
  if (!goal.beforeSnapshots) return goal.trees;
  const { ports, ledger } = context;
  const place = filesOf(context, goal);
  const now = await firstTrees(context, goal);
  const committed = goal.startCommit && (await ports.snapshots.resolve(place, goal.startCommit));
  if (!now || !committed) return now;

  const { dirtyFile } = goal.beforeSnapshots;
  const dirty: Fingerprints = dirtyFile ? JSON.parse(ledger.getBlob(dirtyFile)) : {};
  const prints = await ports.files.fingerprints(place, Object.keys(dirty), dirty);
  const isAsAtStart = (path: string): boolean => path in dirty && dirty[path]?.content === prints[path]?.content;
  const paths =
    goal.outcome?.changedFiles ??
    (await changedPaths(context, place, committed, now.latest)).filter((path) => !isAsAtStart(path));
  const start = await ports.snapshots.overlay(place, now.latest, committed, paths);
  const uncommittedFile = storeUncommitted(context, Object.keys(dirty).filter(isAsAtStart));
  return { start, base: start, original: start, latest: now.latest, latestBy: "goal", uncommittedFile };
}

/** `trees` once a rollback is over, and has left the files as `tree`. */
export function restored({ restoring: _, ...trees }: Trees, tree: string): Trees {
  return advanced(trees, tree);
}

/** The files that a rollback wrote before its process died are no edits of the user's. */
export async function afterCutRollback(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  const { trees } = goal;
  const { snapshots } = context.ports;
  const place = filesOf(context, goal);
  if (!trees?.restoring || !(await snapshots.resolve(place, trees.restoring))) return [];
  const { tree } = await snapshots.take(place);
  const unwritten = new Set(await changedPaths(context, place, trees.restoring, tree));
  const written = (await changedPaths(context, place, trees.latest, tree)).filter((path) => !unwritten.has(path));
  return [treesNoted(restored(trees, await snapshots.overlay(place, trees.latest, tree, written)))];
}

export interface UserEdits {
  trees: Trees;
  paths: string[];
  /** What the snapshot of them left out. */
  leftOut: LeftOut[];
}

/** Takes in what has changed since the goal stopped. That is the user's doing, and never counts as the goal's. */
export async function withUserEdits(context: ControllerContext, goal: GoalState, trees: Trees): Promise<UserEdits> {
  const { snapshots } = context.ports;
  const place = filesOf(context, goal);
  const { tree, leftOut } = await snapshots.take(place);
  const paths = await changedPaths(context, place, trees.latest, tree);
  if (paths.length === 0) return { trees: advanced(trees, tree, "user"), paths, leftOut };

  // An edit in the goal's own worktree is meant to be part of its result.
  const goals = new Set(await changedPaths(context, place, trees.base, trees.latest));
  const apart = hasOwnWorktree(context, goal) ? [] : paths.filter((path) => !goals.has(path));
  const users = new Set([...uncommittedWork(context, trees), ...paths]);
  const edited = new Set(paths);
  const uncommitted = new Set(await snapshots.uncommitted(place, tree));
  const stillUncommitted = [...users].filter((path) => uncommitted.has(path) || !edited.has(path));
  return {
    paths,
    leftOut,
    trees: {
      ...advanced(trees, tree, "user"),
      base: await snapshots.overlay(place, trees.base, tree, apart),
      original: await originalWithEdits(context, place, trees, { now: tree, paths }),
      uncommittedFile: storeUncommitted(context, stillUncommitted),
    },
  };
}

/** The events that store the user's edits. Tests that the user changed are counted again when that is next needed. */
export function userEditEvents(
  { ports }: ControllerContext,
  goal: GoalState,
  { trees, paths }: UserEdits,
): GoalEvent[] {
  const { baseline } = goal;
  if (!baseline || !paths.some((path) => ports.integrity.isTestOrConfig(path))) return [treesNoted(trees)];
  return [treesNoted(trees), { type: "baselineNoted", baseline: { ...baseline, counts: {} } }];
}

/** `tree`, without what was written after `time`. After a crash, that is the user's. */
export async function asOf(
  context: ControllerContext,
  goal: GoalState,
  { latest, tree, time }: { latest: string; tree: string; time: number },
): Promise<string> {
  const { files, snapshots } = context.ports;
  const place = filesOf(context, goal);
  const prints = await files.fingerprints(place, await changedPaths(context, place, latest, tree));
  const later = Object.keys(prints).filter((path) => (prints[path]?.changedAt ?? 0) > time);
  return later.length > 0 ? snapshots.overlay(place, tree, latest, later) : tree;
}
