// What the controller needs to know of the project's goals, beyond this session's.
import type { GoalState } from "../../goal/state.ts";
import type { GoalRow } from "../../protocol/types.ts";

export interface History {
  /** The goal's private folder, for its check logs, set-aside secrets and the like. It is made if it is missing. */
  folderOf(goal: GoalState): string;
  /** This project's goals, newest first. */
  list(limit: number): GoalRow[];
  /** The stored state of the project's newest goal with this id. */
  find(id: string): GoalState | undefined;
  /** Takes the goal out of every list. Its folder and snapshots stay until they are pruned. */
  discard(goal: GoalState): void;
}
