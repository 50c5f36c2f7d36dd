import { Condition } from "../async/condition.ts";
import type { GoalEvent } from "../goal/events.ts";
import { reduceAll } from "../goal/reducer.ts";
import { type GoalState, isActive, isAnnounced, type SessionState, viewOf } from "../goal/state.ts";
import { GoalError } from "../protocol/errors.ts";
import type { Goal, Notification } from "../protocol/types.ts";
import { digest } from "../text/strings.ts";
import type { Notice, Store } from "./ports/store.ts";
import { ActivityLog } from "./runs/activity-log.ts";

const RETRY_MS = 2000;

/** The session's state. Every change goes through here: stored first, then announced. */
export class Ledger {
  state: SessionState;
  /** Fires after every change. */
  readonly changes = new Condition();
  readonly activity: ActivityLog;
  readonly #store: Store;
  readonly #listeners = new Set<(notification: Notification) => void>();
  /** Facts that the disk has refused so far. */
  readonly #unstored: { state: SessionState; notice: Notice | undefined }[] = [];
  #retry: NodeJS.Timeout | undefined;
  /** Only an active goal's view changes with time. */
  #stoppedView: { of: GoalState; view: Goal } | undefined;

  constructor(store: Store) {
    this.activity = new ActivityLog(() => this.goal, store);
    this.#store = store;
    this.state = store.state;
  }

  get goal(): GoalState | null {
    return this.state.goal;
  }

  get seq(): number {
    return this.#store.seq;
  }

  view(): Goal | null {
    const { goal } = this;
    if (!goal || isActive(goal)) return goal && viewOf(goal, Date.now());
    if (this.#stoppedView?.of !== goal) this.#stoppedView = { of: goal, view: viewOf(goal, Date.now()) };
    return this.#stoppedView.view;
  }

  /** Listeners must not throw. */
  subscribe(listener: (notification: Notification) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  announce(notification: Notification): void {
    for (const listener of this.#listeners) listener(notification);
  }

  reload(): void {
    this.#store.load();
    this.state = this.#store.state;
  }

  /** A decision: it happens only if it can be stored, and throws otherwise. */
  commit(events: GoalEvent[], { durable = false } = {}): void {
    this.#put(this.goal && reduceAll(this.goal, events), durable);
  }

  /** Puts another goal, or none, in the current one's place. */
  replace(goal: GoalState | null): void {
    this.#put(goal, true);
  }

  /** Sets a damaged journal aside, and goes on with no goal. */
  startAfresh(): void {
    this.#store.startAfresh();
    this.#unstored.length = 0;
    this.state = this.#store.state;
    this.announce({ method: "goal/updated", params: { seq: this.seq, goal: null } });
    this.changes.notify();
  }

  #put(goal: GoalState | null, durable: boolean): void {
    this.#flush();
    const { state, notice } = this.#withGoal(goal);
    const event = this.#store.append(state, notice, durable);
    this.state = state;
    if (event) this.announce(event);
    this.changes.notify();
  }

  /** A fact, such as money spent: it holds at once, and is stored as soon as the disk allows. */
  record(events: GoalEvent[], workers = this.state.workers, about?: Notice): void {
    const { state, notice } = this.#withGoal(this.goal && reduceAll(this.goal, events));
    this.state = { ...state, workers };
    this.#unstored.push({ state: this.state, notice: about ?? notice });
    if (!this.#tryFlush() && notice && this.goal?.reason?.code === "storage_error") {
      // It cannot be numbered yet, and a host that only listens must still learn of it.
      this.announce({ method: "goal/updated", params: { seq: this.seq, goal: this.view() } });
    }
    this.changes.notify();
  }

  /** Stores `text` beside the journal. The name follows the content, so that an earlier state keeps its own. */
  putBlob(name: string, text: string): string {
    const file = `${digest(text)}-${name}`;
    this.#store.writeFile(file, text);
    return file;
  }

  getBlob(file: string): string {
    const text = this.#store.readFile(file);
    if (text === undefined) throw new GoalError("storage_failed", `${this.#store.pathOf(file)} is missing.`);
    return text;
  }

  close(): void {
    this.#tryFlush();
    clearTimeout(this.#retry);
    this.#listeners.clear();
  }

  #withGoal(goal: GoalState | null): { state: SessionState; notice: Notice | undefined } {
    if (!isAnnounced(this.goal, goal)) return { state: { ...this.state, goal }, notice: undefined };
    return {
      state: { ...this.state, goal: goal && { ...goal, updatedAt: Date.now() } },
      notice: { method: "goal/updated" },
    };
  }

  #flush(): void {
    for (let next = this.#unstored[0]; next; next = this.#unstored[0]) {
      const event = this.#store.append(next.state, next.notice, false);
      this.#unstored.shift();
      if (event) this.announce(event);
    }
  }

  #tryFlush(): boolean {
    clearTimeout(this.#retry);
    try {
      this.#flush();
      return true;
    } catch {
      this.#retry = setTimeout(() => this.#tryFlush(), RETRY_MS).unref();
      return false;
    }
  }
}
