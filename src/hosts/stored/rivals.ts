// Keeps two goals from editing the same files at once.
import { join, resolve } from "node:path";
import { goalctlHome } from "../../os/paths.ts";
import type { GoalRow, GoalSpec } from "../../protocol/types.ts";
import { whileLocked } from "../../store/lock.ts";
import { isWithin, projectOf, realPathOf, workTreeOf } from "../../store/project.ts";
import { listedRows, type StoredRow } from "../../store/rows.ts";
import { shortId } from "../../text/describe-work.ts";
import { digest } from "../../text/strings.ts";

export { isWithin };

interface Rival {
  shown: Pick<GoalRow, "id" | "mode">;
  workFolder: string;
}

/** Whether one folder holds the other. A worktree that lies inside a checkout is no part of it. */
export function overlap(one: string, other: string): boolean {
  return (isWithin(one, other) || isWithin(other, one)) && workTreeOf(one) === workTreeOf(other);
}

/** An active goal, of any process, that works in `folder`, above it or below it. */
export function activeGoalIn(folder: string, exceptId?: string): StoredRow | undefined {
  const here = realPathOf(folder);
  return listedRows().find(
    ({ shown, workFolder }) => shown.status === "active" && shown.id !== exceptId && overlap(here, workFolder),
  );
}

/** Whether a backlog's file names a branch. One that cannot be read does not, and creating the goal then says why. */
async function namesBranch({ backlog }: GoalSpec, cwd: string): Promise<boolean> {
  if (backlog?.tasks) return false;
  const { taskFiles } = await import("../../workspace/task-files/index.ts");
  const path = resolve(cwd, backlog?.file ?? "prd.json");
  try {
    return Boolean((await taskFiles.parse(path, taskFiles.read(path) ?? "")).branchName);
  } catch {
    return false;
  }
}

/** Whether a new goal would change the files in `cwd`, having no new worktree to work in. */
export async function changesFolder(spec: GoalSpec, cwd: string): Promise<boolean> {
  const { worktree, mode } = spec;
  const top = workTreeOf(cwd);
  if (typeof worktree === "object" && worktree.base) return false;
  // A goal that is started in a linked worktree works in that one.
  if (top !== undefined && top !== projectOf(cwd).path) return true;
  if (mode === "backlog") return !worktree && namesBranch(spec, cwd);
  return !(worktree ?? (mode === "pipeline" && top));
}

/** Why a goal of `mode` cannot work beside `rival`. A backlog edits no file there, but its branch brings changes. */
export function describeClash({ shown, workFolder }: Rival, mode: GoalSpec["mode"]): string {
  const cause =
    mode === "backlog"
      ? "this backlog would switch the branch there and land its tasks on it"
      : shown.mode === "backlog"
        ? "its tasks land on the branch there, which would mix with this goal's changes"
        : "the two would edit the same files";
  return `Goal ${shortId(shown.id)} is active in ${workFolder}, and ${cause}.`;
}

/** Goals start in `folder`'s project one at a time, so that two which start together still see each other. */
export function startingAlone<T>(folder: string, start: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return whileLocked(join(goalctlHome(), "starts", digest(projectOf(folder).path)), start, signal);
}
