import type { Attempt, DiffResult, Goal } from "../../protocol/types.ts";

export interface ReportData {
  goal: Goal;
  /** Oldest first. */
  attempts: Attempt[];
  /** null outside git. */
  diff: Omit<DiffResult, "seq"> | null;
}
