// Which of a folder's goals is its queue.
import { randomUUID } from "node:crypto";
import type { Goal } from "../../protocol/types.ts";
import { projectOf, realPathOf } from "../../store/project.ts";
import { listedRows, type StoredRow } from "../../store/rows.ts";
import { reach, socketOf } from "./reach.ts";

const PREFIX = "queue-";

export const newQueueId = (): string => `${PREFIX}${randomUUID().slice(0, 8)}`;

/** The backlog that runs in `cwd` and can be reached, or else the latest that `goalctl queue` began there. */
export async function queueIn(cwd: string): Promise<StoredRow | undefined> {
  const here = realPathOf(cwd);
  const backlogs = listedRows(projectOf(here)).filter(({ shown }) => shown.mode === "backlog" && shown.cwd === here);
  const queues = backlogs.filter(isQueue);
  for (const row of [...queues, ...backlogs]) if (row.shown.status === "active" && (await socketOf(row))) return row;
  return queues[0];
}

export async function goalOf(row: StoredRow): Promise<Goal | null> {
  const client = await reach(row, false);
  return (await client.get().finally(() => client.close())).goal;
}

export function isQueue({ shown }: StoredRow): boolean {
  return shown.id.startsWith(PREFIX);
}

/** The id of the queue whose work `goal` builds on, if it is a queue that follows one. */
export function baseOf({ id, worktree }: Goal): string | undefined {
  return id.startsWith(PREFIX) && typeof worktree === "object" ? worktree.base : undefined;
}

/** The queues that `goal` builds on, oldest first. */
export async function queuesBefore(goal: Goal, cwd: string): Promise<{ row: StoredRow; goal: Goal }[]> {
  const base = baseOf(goal);
  const row = base ? listedRows(projectOf(realPathOf(cwd))).find(({ shown }) => shown.id === base) : undefined;
  const earlier = row && (await goalOf(row));
  return earlier ? [...(await queuesBefore(earlier, cwd)), { row, goal: earlier }] : [];
}

export async function landedBefore(goal: Goal, cwd: string): Promise<string[]> {
  return (await queuesBefore(goal, cwd)).flatMap((earlier) => landedIn(earlier.goal));
}

export function landedIn({ stages = [] }: Goal): string[] {
  return stages.filter(({ state }) => state === "complete").map(({ id }) => id);
}
