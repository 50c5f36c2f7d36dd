import { type ChangedFile, type DiffParams, type DiffResult, MAX_PAYLOAD_BYTES } from "../../protocol/types.ts";
import { jsonBytes } from "../../text/strings.ts";
import type { ControllerContext } from "../context.ts";
import type { FileDiff } from "../ports/snapshots.ts";
import { filesOf, homeOf } from "../work/places.ts";
import { pointNamed, requiredTrees, type Timeline, timelineOf } from "../work/timeline.ts";
import { currentGoal } from "./current-goal.ts";

const LIMITS = { maxFileBytes: 500_000, maxBytes: 2_000_000 };
const LIST_BYTES = 1_000_000;

/** As many files, and then as much of the patch, as fit in a message. */
function fitToMessage(diffs: FileDiff[]): Omit<DiffResult, "seq"> {
  const files: ChangedFile[] = [];
  const patches: string[] = [];
  let [listBytes, patchBytes] = [0, 0];
  let truncated = false;
  for (const { patch, isCut, ...file } of diffs) {
    listBytes += jsonBytes(file) + 1;
    if (listBytes > LIST_BYTES) return { files, patch: patches.join(""), truncated: true };
    files.push(file);
    const fits = patchBytes + jsonBytes(patch) <= MAX_PAYLOAD_BYTES - LIST_BYTES;
    if (fits) patchBytes += jsonBytes(patch);
    if (fits) patches.push(patch);
    truncated ||= isCut || !fits;
  }
  return { files, patch: patches.join(""), truncated };
}

export async function diff(
  context: ControllerContext,
  { goalId, from = 0, to, paths }: DiffParams,
): Promise<DiffResult> {
  const { snapshots } = context.ports;
  const goal = currentGoal(context, goalId);
  const trees = await requiredTrees(context, goal);
  // The usual question needs none of the goal's past.
  const timeline: Timeline =
    from === 0 && to === undefined ? { points: [], attempts: [] } : timelineOf(context, goal, trees);

  const treeNamed = async (name: number | string): Promise<{ tree: string; base: string }> => {
    const { tree, index } = await pointNamed(context, goal, timeline, name);
    return { tree, base: timeline.points[index ?? -1]?.base ?? trees.base };
  };
  const current = async (): Promise<{ tree: string; base: string }> => {
    // A snapshot during the checks would take their output for work.
    const isWorking = goal.attemptEndedAt === null && goal.reason === null;
    const tree = isWorking ? (await snapshots.take(filesOf(context, goal))).tree : trees.latest;
    return { tree: (await pointNamed(context, goal, timeline, tree)).tree, base: trees.base };
  };
  const end = await (to === undefined ? current() : treeNamed(to));
  // What the user had changed by then is no part of it.
  const start = from === 0 ? end.base : (await treeNamed(from)).tree;
  const diffs = await snapshots.diff(homeOf(context, goal), start, end.tree, { paths, ...LIMITS });
  return { ...fitToMessage(diffs), seq: context.ledger.seq };
}
