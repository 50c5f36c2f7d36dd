// A goal on a worker, as those elsewhere see it.
import { type GoalState, isComplete } from "../../goal/state.ts";
import type { Goal, GoalProgress } from "../../protocol/types.ts";
import { shownOf } from "../../store/row-of-goal.ts";
import type { GoalSummary } from "./contract.ts";
import type { Parcel } from "./parcel.ts";
import type { Kept } from "./stranded.ts";

/** Always a new branch, so that one which a backlog names is never pushed over. */
export const resultBranchOf = ({ key }: GoalState): string => `goal/${key}`;

export function summaryOf(goal: GoalState, remote: string): GoalSummary {
  const commit = (isComplete(goal) && goal.outcome?.commit) || null;
  const row = shownOf(goal, { cwd: "/", file: null, isTrusted: false });
  return { ...row, cwd: remote, branch: resultBranchOf(goal), commit };
}

/** A model's command may hold anything, so only its tool is named. */
export function withoutModelText(progress: GoalProgress): GoalProgress {
  const { running, currentTool } = progress;
  return running?.kind === "tool" ? { ...progress, running: { ...running, text: currentTool ?? "a tool" } } : progress;
}

/** A goal that passes from one worker to the next is paused for a moment. To its user it has not stopped. */
export function seenFromAfar(goal: Goal, workspace: Goal["workspace"], goesOn: boolean): Goal {
  const placed = { ...goal, ...(workspace && { workspace }) };
  if (!goesOn || goal.reason?.code !== "interrupted") return placed;
  return { ...placed, status: "active", reason: null, outcome: null, activity: "working" };
}

export const describeKept = ({ host, folder }: Kept): string =>
  `Files that could not travel are on the worker ${host}, in ${folder}.`;

/** Its notes say what workers have kept, and name nothing in the clone, which is gone. */
export function withKeptFiles(goal: Goal, { kept = [], clone }: Partial<Parcel> = {}): Goal {
  if (!goal.outcome || (!goal.outcome.notes && kept.length === 0)) return goal;
  const isOutdated = (note: string): boolean => clone !== undefined && note.includes(clone);
  const notes = [...(goal.outcome.notes ?? []).filter((note) => !isOutdated(note)), ...kept.map(describeKept)];
  return { ...goal, outcome: { ...goal.outcome, notes } };
}
