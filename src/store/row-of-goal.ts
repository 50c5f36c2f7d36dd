// What a goal's row says of it.
import { statusOf } from "../goal/reasons.ts";
import { type GoalState, totalSpent } from "../goal/state.ts";
import type { GoalRow } from "../protocol/types.ts";
import { oneLine } from "../text/strings.ts";
import { projectOf, realPathOf } from "./project.ts";
import type { StoredRow } from "./rows.ts";

const OBJECTIVE_CHARS = 200;

export interface SessionFacts {
  cwd: string;
  /** null under --no-session. */
  file: string | null;
  /** Whether Pi uses the project's own settings. */
  isTrusted: boolean;
}

export function shownOf(goal: GoalState, { cwd, file }: SessionFacts): GoalRow {
  return {
    id: goal.id,
    objective: oneLine(goal.spec.objective, OBJECTIVE_CHARS),
    mode: goal.spec.mode,
    status: statusOf(goal.reason),
    reason: goal.reason?.code ?? null,
    attempts: goal.attempts,
    costUsd: totalSpent(goal).costUsd,
    estimated: goal.isEstimated,
    cwd: realPathOf(cwd),
    session: file,
    branch: goal.workspace?.branch ?? null,
    accepted: goal.outcome?.accepted === true,
    createdAt: new Date(goal.createdAt).toISOString(),
    updatedAt: new Date(goal.updatedAt).toISOString(),
  };
}

export function rowOf(goal: GoalState, session: SessionFacts & { file: string }): StoredRow {
  const shown = { ...shownOf(goal, session), session: session.file };
  const workFolder = goal.workspace?.path ?? shown.cwd;
  return { key: goal.key, project: projectOf(shown.cwd), workFolder, isTrusted: session.isTrusted, shown };
}
