// The goals of one MCP server: a record of each on disk, and a Pi for each that is active or in use.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Goal, type GoalClient, GoalError, type GoalResult } from "../../../clients/typescript/index.ts";
import { replaceFile } from "../../os/atomic-write.ts";
import { goalctlHome } from "../../os/paths.ts";
import { startTimeOf } from "../../os/processes.ts";
import { digest } from "../../text/strings.ts";
import { type LaunchOptions, launch } from "../launch.ts";

/** So that a run of calls on a stopped goal starts one Pi. */
const IDLE_MS = 10_000;
const SPENT = "spent-by-cleared";

export interface GoalRecord extends GoalResult {
  cwd: string;
  sessionFile: string | null;
  /** Of the Pi that wrote it. */
  pid: number | undefined;
}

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

  /** A record that says active may be from before a crash, so its session is asked. */
  async current(id: string): Promise<GoalRecord> {
    const record = this.record(id);
    if (record.goal.status !== "active" && !this.#open.has(id)) return record;
    const { goal, seq } = await this.use(id, (client) => client.get({ goalId: id }));
    return goal ? { ...record, goal, seq } : record;
  }

  /** Oldest first. */
  async all(): Promise<GoalRecord[]> {
    const stored = recordsIn(this.#folder);
    // One whose folder is gone must not keep the others from being listed.
    const records = await Promise.all(stored.map((record) => this.current(record.goal.id).catch(() => record)));
    return records.sort((a, b) => a.goal.createdAt.localeCompare(b.goal.createdAt));
  }

  /** The active goals of this user's servers in other folders. */
  elsewhere(): GoalRecord[] {
    const all = dirname(this.#folder);
    const folders = readdirSync(all)
      .map((name) => join(all, name))
      .filter((folder) => folder !== this.#folder);
    return folders.flatMap(recordsIn).filter(({ goal, pid }) => goal.status === "active" && pid && startTimeOf(pid));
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
  async use<T>(id: string, action: (client: GoalClient) => Promise<T>, cwd?: string): Promise<T> {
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

  async close(): Promise<void> {
    for (const [id, open] of this.#open) this.#close(id, open);
    await Promise.all(this.#closing.values());
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${digest(id)}.json`);
  }

  #start(id: string, { cwd, sessionFile }: Pick<GoalRecord, "cwd" | "sessionFile">): Open {
    const piArgs = [...this.#launch.piArgs, ...(sessionFile ? ["--session", sessionFile] : [])];
    const connect = async (): Promise<GoalClient> => {
      // The last Pi of this session holds its lock until it has gone.
      await this.#closing.get(id);
      const client = await launch({ ...this.#launch, cwd, piArgs });
      const save = ({ goal, seq }: { goal: Goal | null; seq: number }): void => {
        if (goal)
          replaceFile(
            this.#pathOf(id),
            JSON.stringify({ goal, seq, cwd, sessionFile: client.info.session.file, pid: client.pid }),
          );
        else rmSync(this.#pathOf(id), { force: true });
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
    const closing = open.client
      .then(
        (client) => client.close(),
        () => {},
      )
      .finally(() => this.#closing.get(id) === closing && this.#closing.delete(id));
    this.#closing.set(id, closing);
  }
}
