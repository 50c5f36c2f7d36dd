// Takes a snapshot: the last one's tree, with the files that have changed since.
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import type { Snapshot } from "../../controller/ports/snapshots.ts";
import type { LeftOut } from "../../protocol/types.ts";
import { CLOCK_SLACK_MS, Disk, inSlices, NS_PER_SECOND } from "./disk.ts";
import { firstState } from "./first-state.ts";
import { type Edits, type Entry, isSame } from "./objects.ts";
import { entryOfRow, type IndexRows, rowOf, touchedFiles, writeIndex } from "./private-index.ts";
import { type GoalRepository, keep } from "./repository.ts";
import { generatedFolderOf, isHugeFile } from "./rules.ts";
import { gone, Scanner } from "./scanner.ts";
import { tieSecrets } from "./secrets.ts";
import {
  hasLostIndex,
  indexFile,
  isUsable,
  loadState,
  PRIVATE_FOLDER,
  rowsOf,
  type State,
  saveState,
  stateFolder,
  type Watched,
} from "./state.ts";
import { isCurrent, listTracked } from "./tracked.ts";
import { listUntracked } from "./untracked.ts";

/** Up to this many tracked files, looking at them ourselves is quicker than writing an index and running git. */
const MOST_WATCHED = 500;

interface Start {
  state: State;
  edits: Edits;
  /** The tracked files, if they are not those of the last snapshot. */
  tracked: Set<string> | undefined;
  isFirst: boolean;
}

const inTree = (file: Watched): Entry | undefined => (file.kind === "work" ? file.entry : undefined);

async function begin(repository: GoalRepository, disk: Disk): Promise<Start> {
  const last = loadState(repository);
  if (last && (await isUsable(repository, last))) {
    const start = { state: last, edits: new Map(), tracked: undefined, isFirst: false };
    if (isCurrent(last.tracking)) return start;
    const { tracking, paths } = await listTracked(repository);
    const tracked = tracking.namesDigest === last.tracking.namesDigest ? undefined : paths;
    return { ...start, state: { ...last, tracking }, tracked };
  }
  const listing = await listTracked(repository);
  const { state, edits } = await firstState(repository, disk, listing);
  // If the repository was replaced, its objects are gone, but the same files are still wanted.
  for (const [path, file] of last?.watched ?? []) {
    if (!state.watched.has(path)) state.watched.set(path, file.kind === "work" ? gone(file) : file);
  }
  return { state, edits, tracked: listing.paths, isFirst: true };
}

/** Afterwards every tracked file is in the rows or is watched, and the rows hold no other. */
function followTracking(repository: GoalRepository, { state, isFirst }: Start, tracked: Set<string>): IndexRows {
  const { watched } = state;
  const rows = rowsOf(repository, state);
  for (const [path, row] of rows) {
    if (tracked.has(path)) continue;
    rows.delete(path);
    const entry = entryOfRow(repository, row);
    if (!watched.has(path)) watched.set(path, { kind: "work", isTracked: false, isNew: false, entry, stamp: "" });
  }
  for (const [path, file] of watched) file.isTracked = tracked.has(path);
  for (const path of tracked) {
    if (rows.has(path) || watched.has(path)) continue;
    watched.set(path, { kind: "work", isTracked: true, isNew: !isFirst, stamp: "" });
  }
  return rows;
}

/** Hands the tracked files over to the private index, if there are many or if its rows have changed. */
function updateIndex(repository: GoalRepository, state: State, disk: Disk, changedRows: IndexRows | undefined): void {
  // Git compares whole seconds, so it would miss a second write within the second in which we read a file.
  const second = BigInt(Math.floor((disk.startedAt - CLOCK_SLACK_MS) / 1000)) * NS_PER_SECOND;
  const settled = [...state.watched].filter(
    ([path, file]) => file.isTracked && inTree(file) && file.stamp && (disk.file(path)?.ctimeNs ?? second) < second,
  );
  if (settled.length <= MOST_WATCHED && !(changedRows && state.index)) return;
  const rows = changedRows ?? rowsOf(repository, state);
  for (const path of state.watched.keys()) rows.delete(path);
  for (const [path, { entry, stamp }] of settled) {
    if (entry) rows.set(path, rowOf(repository, path, entry, stamp));
    state.watched.delete(path);
  }
  const name = `${randomUUID()}.index`;
  mkdirSync(stateFolder(repository), PRIVATE_FOLDER);
  state.index = { name, size: writeIndex(repository, indexFile(repository, name), rows) };
}

async function takeOnce(repository: GoalRepository, disk: Disk, start: Start): Promise<Snapshot> {
  const { state, edits, tracked, isFirst } = start;
  const { watched } = state;
  const [touched, untracked] = await Promise.all([
    state.index ? touchedFiles(repository, indexFile(repository, state.index.name)) : [],
    listUntracked(repository, disk, state),
  ]);
  // Git takes a missing index for an empty one, in which nothing has changed.
  if (hasLostIndex(repository, state)) throw new Error("The private index was replaced during a snapshot.");
  for (const [path, entry] of touched) {
    if (!watched.has(path)) watched.set(path, { kind: "work", isTracked: true, isNew: false, entry, stamp: "" });
  }
  const changedRows = tracked && followTracking(repository, start, tracked);
  const listed = new Set(untracked.files);
  for (const path of listed) {
    if (!watched.has(path)) watched.set(path, { kind: "work", isTracked: false, isNew: !isFirst, stamp: "" });
  }

  const leftOut: LeftOut[] = [
    ...[...state.tracking.embedded, ...untracked.repositories].map((path) => ({ path, why: "repository" as const })),
    ...untracked.hugeFolders.map(({ path }) => ({ path, why: "huge" as const })),
  ];
  const isWanted = (path: string, file: Watched): boolean => {
    if (file.isTracked) return true;
    // Ignoring a file does not take it out, unless it is among dependencies or build output that the goal made.
    if (!listed.has(path) && ((file.isNew && generatedFolderOf(path)) || !disk.isSpelledSo(path))) return false;
    const isHuge = isHugeFile(Number(disk.file(path)?.size ?? 0));
    if (isHuge) leftOut.push({ path, why: "huge" });
    return !isHuge;
  };
  const scanner = new Scanner(repository, disk, state.trustsModes);
  const secrets: [string, Entry][] = [];
  await inSlices(repository, watched, async ([path, before]) => {
    const after = isWanted(path, before) ? await scanner.scan(path, before) : gone(before);
    if (!isSame(inTree(before), inTree(after))) edits.set(path, inTree(after));
    if (after.kind === "secret" && after.entry) secrets.push([path, after.entry]);
    // A file that was there at the start is still looked for, since it may be put back after it has been ignored.
    if (after.entry || after.isTracked || !after.isNew) watched.set(path, after);
    else watched.delete(path);
  });

  const tree = await scanner.objects.writeTree(state.tree, edits);
  await keep(repository, tree);
  tieSecrets(repository, tree, secrets);
  const next = { ...state, tree, hugeFolders: untracked.hugeFolders };
  updateIndex(repository, next, disk, changedRows);
  saveState(repository, next);
  for (const [path] of secrets) leftOut.push({ path, why: "secret" });
  return { tree, leftOut: leftOut.sort((one, other) => (one.path < other.path ? -1 : 1)) };
}

export async function take(repository: GoalRepository): Promise<Snapshot> {
  const disk = new Disk(repository.cwd);
  const start = await begin(repository, disk);
  try {
    return await takeOnce(repository, disk, start);
  } catch (error) {
    // Another process has taken a snapshot meanwhile.
    if (hasLostIndex(repository, start.state)) return take(repository);
    throw error;
  }
}
