// What the controller needs from storage.
import type { GoalState, SessionState } from "../../goal/state.ts";
import type { NumberedEvent, Worker, WorkerEvent } from "../../protocol/types.ts";

export type Notice = { method: "goal/updated" } | { method: WorkerEvent["method"]; worker: Worker };

/** Every method throws `storage_failed` if the disk does. */
export interface Store {
  readonly seq: number;
  readonly state: SessionState;
  /** The last moment at which a crashed writer's work may have changed files. */
  readonly lastBusyAt: number;
  /** Whether a read has found damage in the journal. */
  readonly isDamaged: boolean;
  /** Sets a damaged journal aside, and begins a new one with no goal. */
  startAfresh(): void;
  exists(): boolean;
  /** False while another live process holds the lock. */
  lock(): boolean;
  unlock(): void;
  markBusyUntil(time: number): void;
  /** Catches up with what another process wrote. */
  load(): void;
  /** Stores `state`, and numbers the notice. `durable` also waits for the disk. */
  append(state: SessionState, notice: Notice | undefined, durable: boolean): NumberedEvent | undefined;
  events(after: number): Iterable<NumberedEvent>;
  /** Every stored state of the goal with this key, oldest first. */
  statesOf(key: string): Iterable<GoalState>;
  endedWorkers(): Worker[];
  writeFile(name: string, text: string): void;
  readFile(name: string): string | undefined;
  pathOf(name: string): string | null;
}
