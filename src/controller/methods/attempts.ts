import { type Attempt, type AttemptsParams, type AttemptsResult, MAX_PAYLOAD_BYTES } from "../../protocol/types.ts";
import { jsonBytes } from "../../text/strings.ts";
import type { ControllerContext } from "../context.ts";
import { orElse } from "../failures.ts";
import { homeOf } from "../work/places.ts";
import { timelineOf } from "../work/timeline.ts";
import { currentGoal } from "./current-goal.ts";

const FILES_LISTED = 200;

export async function attempts(context: ControllerContext, params: AttemptsParams): Promise<AttemptsResult> {
  const { goalId, after = 0, limit = 500 } = params;
  const { ports, ledger } = context;
  const goal = currentGoal(context, goalId);
  const { points, attempts: all } = timelineOf(context, goal, goal.trees);
  const later = all.filter(({ attempt }) => attempt > after);
  const treeAt = (index: number | undefined): string | undefined => points[index ?? -1]?.tree;
  const page = later.slice(0, limit).map(({ before, after, inTask, ...attempt }) => ({
    attempt,
    from: inTask?.before ?? treeAt(before),
    to: inTask?.after ?? treeAt(after),
  }));

  const pairs = page.flatMap(({ from, to }): [string, string][] => (from && to ? [[from, to]] : []));
  // The verdicts are still worth reading once the snapshots have been pruned.
  const changes =
    pairs.length > 0 ? await orElse(ports, ports.snapshots.changesOfEach(homeOf(context, goal), pairs), []) : [];
  const found: Attempt[] = [];
  let bytes = 0;
  for (const { attempt, from, to } of page) {
    const changedFiles = (from && to && changes.shift()?.slice(0, FILES_LISTED)) || null;
    const row = { ...attempt, tree: to ?? null, changedFiles };
    bytes += jsonBytes(row);
    if (found.length > 0 && bytes > MAX_PAYLOAD_BYTES) break;
    found.push(row);
  }
  return { attempts: found, startTree: goal.trees?.start ?? null, more: found.length < later.length, seq: ledger.seq };
}
