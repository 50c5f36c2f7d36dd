import { randomUUID } from "node:crypto";
import type { GoalState } from "../../goal/state.ts";
import type { Activity, LogParams, LogResult } from "../../protocol/types.ts";
import { truncate } from "../../text/strings.ts";
import type { Store } from "../ports/store.ts";

const MOST_ITEMS = 2000;
const MOST_BYTES = 2_000_000;
const STEER_CHARS = 10_000;

/** An item as its source knows it. The log adds the rest. */
export type Happening = Omit<Activity, "index" | "at" | "goalId" | "attempt">;

interface Recent {
  goalKey: string;
  items: { item: Activity; bytes: number }[];
  bytes: number;
  isSaved: boolean;
}

const fileOf = (goalKey: string): string => `${goalKey}-activity.json`;

/** The goal's recent activity. It is for watching, so it stays out of the journal, and is saved only when work stops. */
export class ActivityLog {
  /** Hears each new item. It must not throw. */
  onItem = (_: Activity): void => {};
  readonly #currentGoal: () => GoalState | null;
  readonly #store: Store;
  #recent: Recent | undefined;

  constructor(currentGoal: () => GoalState | null, store: Store) {
    this.#currentGoal = currentGoal;
    this.#store = store;
  }

  /** `goal` is as its source sees it. What a goal's work does after the goal has gone is dropped. */
  add(goal: GoalState, happening: Happening): void {
    if (goal.key !== this.#currentGoal()?.key) return;
    const recent = this.#recentOf(goal);
    const index = (recent.items.at(-1)?.item.index ?? 0) + 1;
    const item = { index, at: new Date().toISOString(), goalId: goal.id, attempt: goal.attempts, ...happening };
    keep(recent, item);
    recent.isSaved = false;
    this.#recent = recent;
    this.onItem(item);
  }

  /** Adds the steers that the goal has gained since it stood as `before`, by whichever method. */
  addSteers(before: GoalState | null): void {
    const goal = this.#currentGoal();
    if (!goal || goal.key !== before?.key) return;
    for (let number = before.steersSent; number < goal.steersSent; number++) {
      const text = truncate(goal.steers[number] ?? "", STEER_CHARS);
      this.add(goal, { kind: "steer", role: "user", workerId: null, id: randomUUID(), text });
    }
  }

  read(goal: GoalState, { after, limit = 200 }: LogParams): LogResult {
    const items = this.#recentOf(goal).items.map(({ item }) => item);
    if (after === undefined) return { items: items.slice(-limit), more: false };
    const later = items.filter(({ index }) => index > after);
    return { items: later.slice(0, limit), more: later.length > limit };
  }

  save(): void {
    const recent = this.#recent;
    if (!recent || recent.isSaved) return;
    try {
      this.#store.writeFile(fileOf(recent.goalKey), JSON.stringify(recent.items.map(({ item }) => item)));
      recent.isSaved = true;
    } catch {
      // The journal reports a disk that fails. No decision rests on this file.
    }
  }

  /** What this process has added to is in memory. Anything else is read afresh, since another may be writing it. */
  #recentOf({ key }: GoalState): Recent {
    if (this.#recent?.goalKey === key) return this.#recent;
    const recent: Recent = { goalKey: key, items: [], bytes: 0, isSaved: true };
    try {
      for (const item of JSON.parse(this.#store.readFile(fileOf(key)) ?? "[]")) keep(recent, item);
    } catch {
      // A damaged log is an empty one.
    }
    return recent;
  }
}

function keep(recent: Recent, item: Activity): void {
  const bytes = Buffer.byteLength(JSON.stringify(item));
  recent.items.push({ item, bytes });
  recent.bytes += bytes;
  while (recent.items.length > MOST_ITEMS || recent.bytes > MOST_BYTES)
    recent.bytes -= recent.items.shift()?.bytes ?? 0;
}
