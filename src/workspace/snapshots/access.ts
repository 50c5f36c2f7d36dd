// The three ways in which an action gets at a goal's repository.
import { createQueue, type Queue } from "../../async/queue.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { reportingDiskFaults } from "../disk-faults.ts";
import { RecentMap } from "./recent-map.ts";
import { type GoalRepository, MOST_REMEMBERED, openRepository, scopeOf } from "./repository.ts";

type Action<T> = (repository: GoalRepository) => Promise<T>;

const lastOpened = new RecentMap<GoalRepository>(MOST_REMEMBERED);

const keyOf = ({ owner, cwd }: SnapshotPlace): string => [owner.folder, cwd].join("\0");

export function inRepository<T>(place: SnapshotPlace, action: Action<T>): Promise<T> {
  return reportingDiskFaults(`The snapshots of ${place.cwd} could not be used`, async () => {
    const repository = await openRepository(place);
    lastOpened.set(keyOf(place), repository);
    return action(repository);
  });
}

/** Saves a run of git. It is for an action that fails if the repository has changed, and can then be run again. */
export async function asLastOpened<T>(place: SnapshotPlace, action: Action<T>): Promise<T> {
  const known = lastOpened.get(keyOf(place));
  if (!known) return inRepository(place, action);
  return action({ ...known, signal: place.signal, scope: scopeOf(place, known) }).catch(() =>
    inRepository(place, action),
  );
}

const queues = new Map<string, { queue: Queue; users: number }>();

/** What changes a goal's record of a folder, or the folder itself, takes turns. */
export async function inTurn<T>(place: SnapshotPlace, action: Action<T>, open = inRepository): Promise<T> {
  const key = keyOf(place);
  const turns = queues.get(key) ?? { queue: createQueue(), users: 0 };
  queues.set(key, turns);
  turns.users++;
  try {
    return await turns.queue(() => open(place, action));
  } finally {
    if (--turns.users === 0) queues.delete(key);
  }
}
