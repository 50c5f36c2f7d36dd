// The goals of one MCP server, with a Pi for each that is active or in use.
import { type GetResult, type GoalClient, GoalError, type Running } from "../../../clients/typescript/index.ts";
import { type LaunchOptions, launch, withSocket } from "../launch.ts";
import { findRow, rowOfSession } from "../stored/find.ts";
import { reach } from "../stored/reach.ts";
import type { Dialogs } from "./dialogs.ts";
import type { GoalRecord, Records } from "./records.ts";

/** So that a run of calls on a stopped goal starts one Pi. */
const IDLE_MS = 10_000;

type Action<T> = (client: GoalClient) => Promise<T>;

interface Open {
  client: Promise<GoalClient>;
  users: number;
  idle?: NodeJS.Timeout;
  running?: Running | undefined;
}

export class Fleet {
  readonly records: Records;
  readonly dialogs: Dialogs;
  readonly #launch: LaunchOptions;
  readonly #open = new Map<string, Open>();
  /** By goal, what must end before its journal's lock is free. */
  readonly #closing = new Map<string, Promise<unknown>>();

  constructor(records: Records, dialogs: Dialogs, options: LaunchOptions) {
    this.records = records;
    this.dialogs = dialogs;
    this.#launch = options;
  }

  /** The tool call or check that the goal runs now. */
  running(id: string): Running | undefined {
    return this.#open.get(id)?.running;
  }

  /** The journal is asked if the record may be from before a crash, or goalctl has changed the goal since. */
  async current(id: string): Promise<GoalRecord> {
    const record = this.records.get(id);
    const row = findRow(record.goal);
    const isStale = row && (row.isDiscarded || row.shown.updatedAt > record.goal.updatedAt);
    if (record.goal.status !== "active" && !this.#open.has(id) && !isStale) return record;
    const { goal, seq } = await this.useStored(id, false, (client) => client.get({ goalId: id }));
    return goal ? { ...record, goal, seq } : record;
  }

  /** Oldest first. */
  async all(): Promise<GoalRecord[]> {
    const stored = this.records.all();
    // One whose folder is gone must not keep the others from being listed.
    const records = await Promise.all(stored.map((record) => this.current(record.goal.id).catch(() => record)));
    return records
      .filter(({ goal }) => this.records.has(goal.id))
      .sort((a, b) => a.goal.createdAt.localeCompare(b.goal.createdAt));
  }

  /** Runs `action` with the goal's Pi. `cwd` is for a goal that does not exist yet. */
  async use<T>(id: string, action: Action<T>, cwd?: string): Promise<T> {
    const open = this.#open.get(id) ?? this.#start(id, cwd ? { cwd, sessionFile: null } : this.records.get(id));
    open.users++;
    clearTimeout(open.idle);
    try {
      return await action(await open.client);
    } finally {
      open.users--;
      this.#closeWhenIdle(id, open);
    }
  }

  /** The same for an action that starts no work, and so needs no Pi if none is open. */
  async useStored<T>(id: string, toChange: boolean, action: Action<T>): Promise<T> {
    const { goal, cwd, sessionFile } = this.records.get(id);
    if (this.#open.has(id) || !sessionFile) return this.use(id, action);
    const act = async (): Promise<T> => {
      const row = findRow(goal) ?? rowOfSession(sessionFile, cwd);
      if (row.isDiscarded) {
        this.#save(id, { goal: null, seq: 0 }, cwd, null);
        throw new GoalError("no_goal", `Goal ${id} was discarded.`);
      }
      const client = await reach(row, toChange);
      const save = async (): Promise<void> => this.#save(id, await client.get(), cwd, client.info.session.file);
      try {
        // Before the action too, so that what a goal has spent is on record when it is dropped.
        await save();
        const result = await action(client);
        await save();
        return result;
      } finally {
        await client.close();
      }
    };
    const done = (this.#closing.get(id) ?? Promise.resolve()).then(act);
    this.#holdUntil(id, done);
    return done;
  }

  async close(): Promise<void> {
    for (const [id, open] of this.#open) this.#close(id, open);
    await Promise.all(this.#closing.values());
  }

  #save(id: string, { goal, seq }: GetResult, cwd: string, sessionFile: string | null): void {
    // Through the socket, the user may have put another goal in its place.
    if (goal?.id === id) this.records.save({ goal, seq, cwd, sessionFile });
    else this.records.remove(id);
  }

  #start(id: string, { cwd, sessionFile }: Pick<GoalRecord, "cwd" | "sessionFile">): Open {
    const piArgs = [...this.#launch.piArgs, ...(sessionFile ? ["--session", sessionFile] : [])];
    const connect = async (): Promise<GoalClient> => {
      // The last Pi of this session holds its lock until it has gone.
      await this.#closing.get(id);
      const client = await launch(withSocket({ ...this.#launch, cwd, piArgs }), this.dialogs.handlerFor(id));
      const save = (latest: GetResult): void => {
        this.#save(id, latest, cwd, client.info.session.file);
        if (latest.goal?.status !== "active") open.running = undefined;
        this.#closeWhenIdle(id, open);
      };
      client.on("goal/updated", save);
      client.on("goal/progress", ({ running }) => {
        open.running = running ?? undefined;
      });
      if (sessionFile) save(await client.get());
      return client;
    };
    const open: Open = { client: connect(), users: 0 };
    const forget = (): void => void (this.#open.get(id) === open && this.#open.delete(id));
    void open.client.then((client) => client.closed).then(forget, forget);
    this.#open.set(id, open);
    return open;
  }

  #closeWhenIdle(id: string, open: Open): void {
    clearTimeout(open.idle);
    if (open.users > 0) return;
    if (!this.records.has(id)) this.#close(id, open);
    else if (this.records.get(id).goal.status !== "active")
      open.idle = setTimeout(() => this.#close(id, open), IDLE_MS).unref();
  }

  #close(id: string, open: Open): void {
    if (this.#open.get(id) !== open) return;
    this.#open.delete(id);
    this.#holdUntil(
      id,
      open.client.then((client) => client.close()),
    );
  }

  #holdUntil(id: string, end: Promise<unknown>): void {
    const closing: Promise<unknown> = end
      .catch(() => {})
      .finally(() => this.#closing.get(id) === closing && this.#closing.delete(id));
    this.#closing.set(id, closing);
  }
}
