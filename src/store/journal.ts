import type { Notice, Store } from "../controller/ports/store.ts";
import { type GoalState, type SessionState, viewOf } from "../goal/state.ts";
import { rewound } from "../goal/transitions.ts";
import { GoalError, messageOf } from "../protocol/errors.ts";
import type { NumberedEvent, Worker } from "../protocol/types.ts";
import type { Folder } from "./folder.ts";
import { FORMAT } from "./migrations.ts";
import { diff } from "./patch.ts";
import {
  type Change,
  type Checkpoint,
  checkpointsIn,
  DamagedJournal,
  highestSeqIn,
  type Position,
  replay,
  START,
} from "./records.ts";

const JOURNAL = "journal.ndjson";
const MIN_BYTES_BETWEEN_CHECKPOINTS = 64 * 1024;
/** So that checkpoints add a twentieth to the journal, however large the goal is. */
const CHECKPOINT_SPACING = 20;
const FIRST_TAIL_BYTES = 4 * MIN_BYTES_BETWEEN_CHECKPOINTS;

/** A path through Pi's session tree: each entry's id, with the time until which it was the leaf. */
export type Branch = Map<string | null, number>;

/** Told of the goal whenever the journal has read or stored it. It must not throw. */
export interface Follower {
  loaded(goal: GoalState | null): void;
  stored(goal: GoalState | null): void;
}

/** A session's goal and workers, as an append-only file of changes. */
export class Journal implements Store {
  seq = START.seq;
  state = START.state;
  isDamaged = false;
  readonly #folder: Folder;
  readonly #leaf: () => string | null;
  readonly #follower: Follower | undefined;
  #size = 0;
  /** Found when earlier events are first asked for. */
  #knownCheckpoints: ReturnType<typeof checkpointsIn> | undefined;
  #checkpointDue = 0;
  #isTorn = false;
  /** The leaf at the last goal/updated that was read or written. */
  #anchor: string | null | undefined;

  /** Without a Pi to give its `leaf`, changes stay tied to the last one. */
  constructor(folder: Folder, leaf?: () => string | null, follower?: Follower) {
    this.#folder = folder;
    this.#leaf = leaf ?? (() => this.#anchor ?? null);
    this.#follower = follower;
  }

  get lastBusyAt(): number {
    return this.#folder.lock.lastBusyAt;
  }

  exists(): boolean {
    return this.#folder.size(JOURNAL) > 0;
  }

  lock(): boolean {
    return this.#guarded("locked", () => this.#folder.lock.acquire());
  }

  unlock(): void {
    this.#guarded("unlocked", () => this.#folder.lock.release());
  }

  markBusyUntil(time: number): void {
    this.#folder.lock.markBusyUntil(time);
  }

  load(): void {
    const size = this.#folder.size(JOURNAL);
    if (size === this.#size) return;
    this.#guarded("read", () => {
      this.#knownCheckpoints = undefined;
      const { start, bytes } = this.#fromLastCheckpoint(size);
      let last = START;
      for (last of replay(bytes, start)) if (last.change.l !== undefined) this.#anchor = last.change.l;
      ({ seq: this.seq, state: this.state, end: this.#size } = last);
      this.#isTorn = last.end < start + bytes.length;
      // Lines of an earlier format stay as they are. A checkpoint in today's comes before the next change.
      const isCurrent = last.end > 0 && last.format === FORMAT;
      this.#checkpointDue = isCurrent ? dueAfter(start, bytes.indexOf(10)) : 0;
      this.isDamaged = false;
    });
    this.#follower?.loaded(this.state.goal);
  }

  startAfresh(): void {
    // Numbering goes on, so that a host which saw earlier events misses none of the new ones.
    const seq = Math.max(this.seq, this.#read(highestSeqIn));
    this.#guarded("written", () => this.#folder.rename(JOURNAL, `${JOURNAL}.damaged-${Date.now()}`));
    this.seq = seq;
    this.state = START.state;
    this.#knownCheckpoints = undefined;
    this.#size = this.#checkpointDue = 0;
    this.isDamaged = this.#isTorn = false;
    this.append(this.state, { method: "goal/updated" }, true);
  }

  append(state: SessionState, notice: Notice | undefined, durable: boolean): NumberedEvent | undefined {
    const p = diff(this.state, state);
    if (p === undefined && !notice) return undefined;
    const seq = this.seq + (notice ? 1 : 0);
    const change: Change = !notice
      ? { p }
      : notice.method === "goal/updated"
        ? { n: seq, t: Date.now(), l: this.#leaf(), p }
        : { n: seq, m: notice.method, w: notice.worker, p };
    this.#write(change, durable);
    this.seq = seq;
    this.state = state;
    this.#follower?.stored(state.goal);
    return eventAt({ state, change });
  }

  /** Ties the goal to the current leaf, if Pi lost the entries that it was tied to in a crash. */
  anchorIn(hasEntry: (id: string) => boolean): void {
    if (this.state.goal && !(this.#anchor && hasEntry(this.#anchor)))
      this.#write({ t: Date.now(), l: this.#leaf() }, false);
  }

  *events(after: number): Generator<NumberedEvent> {
    if (after >= this.seq) return;
    for (const part of this.#partsFrom(this.#checkpoints.findLastIndex(({ seq }) => seq <= after))) {
      for (const position of this.#guarded("read", () => [...replay(part)])) {
        const event = position.seq > after && eventAt(position);
        if (event) yield event;
      }
    }
  }

  *statesOf(key: string): Generator<GoalState> {
    let last: GoalState | undefined;
    for (const { goal } of this.#changesOf(key)) {
      if (goal !== last) yield goal;
      last = goal;
    }
  }

  /** Appends the whole history of one goal to `target`. Workers that still run belong to this session alone. */
  copyGoal(key: string, target: Journal): void {
    for (const { goal, change } of this.#changesOf(key)) {
      const { n: seq, m: method = "goal/updated", w: worker } = change;
      const notice: Notice = worker && method !== "goal/updated" ? { method, worker } : { method: "goal/updated" };
      target.append({ goal, workers: {} }, seq === undefined ? undefined : notice, false);
    }
  }

  endedWorkers(): Worker[] {
    return this.#read((bytes) => {
      const workers: Worker[] = [];
      // Inside a JSON string these quotes would be escaped, so only a record's own key matches.
      const mark = ',"m":"subagent:complete"';
      for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
        const end = bytes.indexOf(10, at);
        if (end >= 0 && end < this.#size)
          workers.push(JSON.parse(bytes.toString("utf8", bytes.lastIndexOf(10, at) + 1, end)).w);
      }
      return workers;
    });
  }

  /** The goal as it stood at the end of `branch`, with all that it has spent since. */
  goalOn(branch: Branch): GoalState | null {
    return this.#read((bytes) => {
      let past: GoalState | null = null;
      let latest: GoalState | null = null;
      for (const { state, change } of replay(bytes)) {
        if (change.l !== undefined && (change.t ?? 0) <= (branch.get(change.l) ?? -1)) past = state.goal;
        if (past && state.goal?.key === past.key) latest = state.goal;
      }
      return past && latest && rewound(past, latest);
    });
  }

  writeFile(name: string, text: string): void {
    this.#guarded("written", () => this.#folder.replace(name, text));
  }

  readFile(name: string): string | undefined {
    return this.#guarded("read", () => (this.#folder.size(name) > 0 ? this.#folder.read(name).toString() : undefined));
  }

  pathOf(name: string): string | null {
    return this.#folder.pathOf(name);
  }

  get #checkpoints(): ReturnType<typeof checkpointsIn> {
    // Another process may have written more since this one loaded the journal.
    this.#knownCheckpoints ??= this.#read((bytes) => checkpointsIn(bytes.subarray(0, this.#size)));
    return this.#knownCheckpoints;
  }

  /** Reads ever more of the journal's end, until that holds a checkpoint. */
  #fromLastCheckpoint(size: number): { start: number; bytes: Buffer } {
    for (let length = FIRST_TAIL_BYTES; ; length *= 4) {
      const from = Math.max(0, size - length);
      const tail = size > 0 ? this.#folder.read(JOURNAL, from, size) : Buffer.alloc(0);
      const offset = checkpointsIn(tail).at(-1)?.offset ?? 0;
      if (offset > 0 || from === 0) return { start: from + offset, bytes: tail.subarray(offset) };
    }
  }

  /** The journal's bytes from one checkpoint to the next, each read when it is asked for. */
  *#partsFrom(firstCheckpoint: number): Generator<Buffer> {
    const starts = this.#size > 0 ? this.#checkpoints.slice(firstCheckpoint) : [];
    for (const [index, { offset }] of starts.entries()) {
      const end = starts[index + 1]?.offset ?? this.#size;
      yield this.#guarded("read", () => this.#folder.read(JOURNAL, offset, end));
    }
  }

  *#changesOf(key: string): Generator<{ goal: GoalState; change: Change }> {
    // A part that concerns the goal names it, in its checkpoint or in the change that brought the goal.
    const mark = `"key":${JSON.stringify(key)}`;
    for (const part of this.#partsFrom(0)) {
      if (!part.includes(mark)) continue;
      for (const { state, change } of this.#guarded("read", () => [...replay(part)])) {
        if (state.goal?.key === key) yield { goal: state.goal, change };
      }
    }
  }

  #write(change: Change, durable: boolean): void {
    const checkpoint: Checkpoint = { checkpoint: this.seq, format: FORMAT, state: this.state };
    const head = this.#size >= this.#checkpointDue ? `${JSON.stringify(checkpoint)}\n` : "";
    const text = `${head}${JSON.stringify(change)}\n`;
    this.#guarded("written", () => {
      // The session's file may lie inside the workspace.
      if (this.#size === 0) this.#folder.replace(".gitignore", "*\n");
      if (this.#isTorn && this.exists()) this.#folder.truncate(JOURNAL, this.#size);
      this.#isTorn = true;
      this.#folder.append(JOURNAL, text, durable);
      this.#isTorn = false;
    });
    if (head) this.#checkpointDue = dueAfter(this.#size, head.length);
    if (head && this.#size > 0) this.#knownCheckpoints?.push({ seq: this.seq, offset: this.#size });
    this.#size += Buffer.byteLength(text);
    if (change.l !== undefined) this.#anchor = change.l;
  }

  #read<T>(use: (bytes: Buffer) => T): T {
    return this.#guarded("read", () => use(this.exists() ? this.#folder.read(JOURNAL) : Buffer.alloc(0)));
  }

  #guarded<T>(verb: string, action: () => T): T {
    try {
      return action();
    } catch (error) {
      const fault = `The goal's storage in ${this.#folder.pathOf("")} could not be ${verb}: ${messageOf(error)}`;
      if (!(error instanceof DamagedJournal)) throw new GoalError("storage_failed", fault);
      this.isDamaged = true;
      const wayOut = `Clear the goal (/goal clear, or goal/clear) to start afresh. That keeps the file as ${JOURNAL}.damaged-<time>.`;
      throw new GoalError("storage_failed", `${fault}. ${wayOut}`);
    }
  }
}

function dueAfter(offset: number, checkpointBytes: number): number {
  return offset + Math.max(MIN_BYTES_BETWEEN_CHECKPOINTS, CHECKPOINT_SPACING * checkpointBytes);
}

function eventAt({ state: { goal }, change }: Pick<Position, "state" | "change">): NumberedEvent | undefined {
  const { n: seq, m: method, w: worker } = change;
  if (seq === undefined) return undefined;
  if (worker && method && method !== "goal/updated") return { method, params: { seq, worker } };
  return { method: "goal/updated", params: { seq, goal: goal && viewOf(goal, goal.updatedAt) } };
}
