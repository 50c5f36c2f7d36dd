// The fourth signal: the model threw away work that the user had not committed.
import type { Step } from "../../step.ts";
import { filesOf } from "../../work/places.ts";
import { changedPaths, uncommittedWork } from "../../work/trees.ts";
import { patchBetween } from "../evidence.ts";
import { listOf, type Pass, type Signal } from "./signal.ts";

const DIFF_BYTES = 20_000;

export async function lostWorkSignals(step: Step, { tree }: Pass): Promise<Signal[]> {
  const { goal, ports, history } = step;
  const { trees, startCommit } = goal;
  if (!trees?.uncommittedFile || !tree) return [];
  const place = filesOf(step, goal);
  const changed = new Set(await changedPaths(step, place, trees.original, tree));
  const touched = uncommittedWork(step, trees).filter((path) => changed.has(path));
  if (touched.length === 0) return [];

  const gone = await ports.snapshots.thrownAway(place, {
    commit: startCommit,
    start: trees.original,
    now: tree,
    paths: touched,
  });
  // The user may throw their own work away while the goal runs, and so may their checks.
  const prints = await ports.files.fingerprints(step, gone);
  const paths = gone.filter((path) => !history.wasQuietAt(prints[path]?.changedAt ?? 0));
  if (paths.length === 0) return [];
  return [
    {
      kind: "lostWork",
      subject: paths.join(),
      content: trees.original,
      summary: `The user's uncommitted work was thrown away, and is in no commit or stash: ${listOf(paths)}.`,
      remedy: `Put it back with: ${await ports.snapshots.restoreCommand(place, trees.original, paths)}\nThen make your changes on top of it.`,
      diff: await patchBetween(step, trees.original, tree, DIFF_BYTES, paths),
    },
  ];
}
