// What a goal leaves behind when it stops.
import { statusOf } from "../../goal/reasons.ts";
import type { GoalState } from "../../goal/state.ts";
import { resultOf, worksInTasks } from "../../goal/tasks/queue.ts";
import { betterAttempt } from "../../goal/verdicts.ts";
import type { LeftOut, Outcome, Reason } from "../../protocol/types.ts";
import type { ControllerContext } from "../context.ts";
import { orElse } from "../failures.ts";
import { homeOf } from "./places.ts";
import { changedPaths } from "./trees.ts";

export const FILES_LISTED = 5000;
const LEFT_OUT_LISTED = 100;

/** `reason`, with the way back to an earlier attempt that did better. */
export function withBestAttempt(goal: GoalState, reason: Reason): Reason {
  const best = statusOf(reason) === "complete" ? null : betterAttempt(goal);
  if (!best) return reason;
  const wayBack = goal.trees ? `: roll back to ${best.attempt} to get its files back` : "";
  return { ...reason, message: `${reason.message} Attempt ${best.attempt} met more criteria than the last${wayBack}.` };
}

async function notesOnSavedFiles({ ports }: ControllerContext, goal: GoalState): Promise<string[]> {
  const folder = goal.queue && (await ports.worktrees.savedFiles(ports.history.folderOf(goal)));
  return folder ? [`Tasks made files that git ignores. They are in no commit, and are kept in ${folder}.`] : [];
}

/** Never rejects: a goal must be able to stop even where its repository is gone. */
export async function outcomeOf(
  context: ControllerContext,
  goal: GoalState,
  reason: Reason,
  notInSnapshot: LeftOut[] = [],
): Promise<Outcome> {
  const { trees, signals } = goal;
  const isComplete = statusOf(reason) === "complete";
  const result = isComplete || worksInTasks(goal) ? resultOf(goal) : null;
  const allowedSignals = [...new Set([...(goal.queue?.allowed ?? []), ...signals.passed])];
  const best = isComplete ? null : betterAttempt(goal);
  const listing = async (): Promise<string[] | null> =>
    trees && changedPaths(context, homeOf(context, goal), trees.base, trees.latest);
  const files = await orElse(context.ports, listing(), null);
  const leftOut = (result?.leftOut ?? notInSnapshot).slice(0, LEFT_OUT_LISTED);
  const saved = await orElse(context.ports, notesOnSavedFiles(context, goal), []);
  const notes = [...signals.notes, ...(result?.notes ?? []), ...saved];
  return {
    summary: goal.report || reason.message,
    baseCommit: goal.startCommit,
    changedFiles: files?.slice(0, FILES_LISTED) ?? null,
    ...(trees && { tree: trees.latest }),
    ...(result?.commit && { commit: result.commit }),
    ...(best && { bestAttempt: best.attempt }),
    ...(leftOut.length > 0 && { leftOut }),
    ...(allowedSignals.length > 0 && { allowedSignals }),
    ...(notes.length > 0 && { notes }),
  };
}
