import type { GoalRow } from "../../protocol/types.ts";
import { projectOf } from "../../store/project.ts";
import { listedRows } from "../../store/rows.ts";

/** What goal/list gives, with no session to ask. Without `cwd`, the goals of every project. */
export function listGoals(cwd: string | undefined, limit?: number): GoalRow[] {
  return listedRows(cwd === undefined ? undefined : projectOf(cwd), limit).map(({ shown }) => shown);
}
