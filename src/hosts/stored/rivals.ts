// Keeps two goals from editing the same files at once.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { goalctlHome } from "../../os/paths.ts";
import type { GoalSpec } from "../../protocol/types.ts";
import { Lock } from "../../store/lock.ts";
import { isWithin, projectOf, realPathOf, workTreeOf } from "../../store/project.ts";
import { listedRows, type StoredRow } from "../../store/rows.ts";
import { digest } from "../../text/strings.ts";

export { isWithin };

const RETRY_MS = 100;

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

/** A goal that is started in a linked worktree works in that one. */
export function getsNewWorktree({ worktree, mode }: Pick<GoalSpec, "worktree" | "mode">, cwd: string): boolean {
  const top = workTreeOf(cwd);
  const isInLinkedWorktree = top !== undefined && top !== projectOf(cwd).path;
  return Boolean(worktree ?? (mode === "pipeline" && top)) && !isInLinkedWorktree;
}

/** Goals start in `folder`'s project one at a time, so that two which start together still see each other. */
export async function startingAlone<T>(folder: string, start: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const lock = new Lock(join(goalctlHome(), "starts", digest(projectOf(folder).path)));
  while (!lock.acquire()) await sleep(Math.random() * RETRY_MS, undefined, { signal });
  try {
    return await start();
  } finally {
    lock.release();
  }
}
