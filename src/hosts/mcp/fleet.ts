// The goals of one MCP server: a record of each on disk, and a Pi for each that is active or in use.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type GetResult, type GoalClient, GoalError, type GoalResult } from "../../../clients/typescript/index.ts";
import { replaceFile } from "../../os/atomic-write.ts";
import { goalctlHome } from "../../os/paths.ts";
import { digest } from "../../text/strings.ts";
import { type LaunchOptions, launch } from "../launch.ts";
import { findRow, rowOfSession } from "../stored/find.ts";
import { reach } from "../stored/reach.ts";

/** So that a run of calls on a stopped goal starts one Pi. */
const IDLE_MS = 10_000;
const SPENT = "spent-by-cleared";

export interface GoalRecord extends GoalResult {
  cwd: string;
  sessionFile: string | null;
}

type Action<T> = (client: GoalClient) => Promise<T>;

interface Open {
  client: Promise<GoalClient>;
  users: number;
  idle?: NodeJS.Timeout;
}

function recordsIn(folder: string): GoalRecord[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

export class Fleet {
  readonly #launch: LaunchOptions;
  readonly #folder: string;
  readonly #open = new Map<string, Open>();
  /** By goal, what must end before its journal's lock is free. */
  readonly #closing = new Map<string, Promise<unknown>>();

  constructor(root: string, options: LaunchOptions) {
    this.#launch = options;
    this.#folder = join(goalctlHome(), "mcp", digest(root));
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  has(id: string): boolean {
    return existsSync(this.#pathOf(id));
  }

  record(id: string): GoalRecord {
    if (!this.has(id))
      throw new GoalError("no_goal", `This server has no goal ${id}. goal_list shows those that it has.`);
    return JSON.parse(readFileSync(this.#pathOf(id), "utf8"));
  }

  /** The journal is asked if the record may be from before a crash, or goalctl has changed the goal since. */
  async current(id: string): Promise<GoalRecord> {
    const record = this.record(id);
    const row = findRow(record.goal);
    const isStale = row && (row.isDiscarded || row.shown.updatedAt > record.goal.updatedAt);
    if (record.goal.status !== "active" && !this.#open.has(id) && !isStale) return record;
    const { goal, seq } = await this.useStored(id, false, (client) => client.get({ goalId: id }));
    return goal ? { ...record, goal, seq } : record;
  }

  /** Oldest first. */
  async all(): Promise<GoalRecord[]> {
    const stored = recordsIn(this.#folder);
    // One whose folder is gone must not keep the others from being listed.
    const records = await Promise.all(stored.map((record) => this.current(record.goal.id).catch(() => record)));
    return records
      .filter(({ goal }) => this.has(goal.id))
      .sort((a, b) => a.goal.createdAt.localeCompare(b.goal.createdAt));
  }

  /** Clearing a goal gives no money back. */
  get spentByCleared(): number {
    const path = join(this.#folder, SPENT);
    return existsSync(path) ? Number(readFileSync(path, "utf8")) : 0;
  }

  set spentByCleared(costUsd: number) {
    replaceFile(join(this.#folder, SPENT), String(costUsd));
  }

  /** Runs `action` with the goal's Pi. `cwd` is for a goal that does not exist yet. */
  async use<T>(id: string, action: Action<T>, cwd?: string): Promise<T> {
    const open = this.#open.get(id) ?? this.#start(id, cwd ? { cwd, sessionFile: null } : this.record(id));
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
    const { goal, cwd, sessionFile } = this.record(id);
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

  #pathOf(id: string): string {
    return join(this.#folder, `${digest(id)}.json`);
  }

  #save(id: string, { goal, seq }: GetResult, cwd: string, sessionFile: string | null): void {
    if (goal) replaceFile(this.#pathOf(id), JSON.stringify({ goal, seq, cwd, sessionFile }));
    else if (this.has(id)) {
      this.spentByCleared += this.record(id).goal.usage.costUsd;
      rmSync(this.#pathOf(id));
    }
  }

  #start(id: string, { cwd, sessionFile }: Pick<GoalRecord, "cwd" | "sessionFile">): Open {
    const piArgs = [...this.#launch.piArgs, ...(sessionFile ? ["--session", sessionFile] : [])];
    const connect = async (): Promise<GoalClient> => {
      // The last Pi of this session holds its lock until it has gone.
      await this.#closing.get(id);
      const client = await launch({ ...this.#launch, cwd, piArgs });
      const save = (latest: GetResult): void => {
        this.#save(id, latest, cwd, client.info.session.file);
        this.#closeWhenIdle(id, open);
      };
      client.on("goal/updated", save);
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
    if (!this.has(id)) this.#close(id, open);
    else if (this.record(id).goal.status !== "active")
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
