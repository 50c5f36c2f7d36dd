// Keeps the tree of the tests "as they were" in step with the user's edits, without taking in the model's.
import type { Trees } from "../../goal/work.ts";
import type { ControllerContext } from "../context.ts";
import type { SnapshotPlace } from "../ports/snapshots.ts";

const LIMITS = { maxFileBytes: 1_000_000, maxBytes: 10_000_000 };

const linesMarked = (hunk: string, mark: "+" | "-"): string[] =>
  hunk.split("\n").flatMap((line) => (line.startsWith(mark) ? [line.slice(1)] : []));
const hunksOf = (patch = ""): string[] => patch.split(/^@@ .*\n/m).slice(1);

/** Whether the user has replaced every line that the model wrote, so that none of its change is left. */
function isOverruled(modelsPatch: string | undefined, usersPatch: string | undefined): boolean {
  const removed = new Set(hunksOf(usersPatch).flatMap((hunk) => linesMarked(hunk, "-")));
  const written = hunksOf(modelsPatch).map((hunk) => linesMarked(hunk, "+"));
  return written.length > 0 && written.every((lines) => lines.length > 0 && lines.every((line) => removed.has(line)));
}

/** `trees.original`, with the user's edits to `paths` that led from `trees.latest` to `now`. */
export async function originalWithEdits(
  { ports: { snapshots, branches, integrity } }: ControllerContext,
  place: SnapshotPlace,
  { original, latest }: Trees,
  { now, paths }: { now: string; paths: string[] },
): Promise<string> {
  const byModel = new Set((await snapshots.changes(place, original, latest)).map(({ path }) => path));
  const shared = paths.filter((path) => byModel.has(path) && integrity.isTestOrConfig(path));
  const plain = await snapshots.overlay(place, original, now, paths);
  if (shared.length === 0) return plain;

  // Touching a test must not excuse what the model did to it, so only the user's own lines are taken.
  const theirs = await snapshots.overlay(place, latest, now, shared);
  const { tree, conflicts } = await branches.merge(place, { base: latest, ours: original, theirs });
  const patchesOf = async (from: string, to: string): Promise<Map<string, string>> =>
    new Map(
      (await snapshots.diff(place, from, to, { paths: shared, ...LIMITS })).map(({ path, patch }) => [path, patch]),
    );
  const [models, users] = [await patchesOf(original, latest), await patchesOf(latest, now)];
  const stillBent = conflicts.filter((path) => !isOverruled(models.get(path), users.get(path)));
  const merged = shared.filter((path) => !conflicts.includes(path));
  return snapshots.overlay(place, await snapshots.overlay(place, plain, tree, merged), original, stillBent);
}
