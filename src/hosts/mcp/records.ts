// What the MCP servers of one folder keep on disk: a record of each goal, and what the cleared ones spent.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Goal, GoalError, type GoalResult } from "../../../clients/typescript/index.ts";
import { replaceFile } from "../../os/atomic-write.ts";
import { goalctlHome } from "../../os/paths.ts";
import { digest } from "../../text/strings.ts";

const SPENT = "spent-by-cleared";
/** A file manager leaves files of its own here, such as .DS_Store and ._0a1b.json. */
const RECORD_NAME = /^[\da-f]+\.json$/;

export interface GoalRecord extends GoalResult {
  cwd: string;
  sessionFile: string | null;
  /** A goal does not show its tasks' criteria, so a later server could not tell. */
  tasksHaveChecks?: boolean;
  /** The `onStop` command that a parent gave. A goal's may also be the user's own, which needs no leave. */
  parentsOnStop?: string;
}

interface Spending {
  costUsd: number;
  at: string;
}

const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, "utf8"));

export class Records {
  readonly #folder: string;

  constructor(root: string) {
    this.#folder = join(goalctlHome(), "mcp", digest(root));
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  has(id: string): boolean {
    return existsSync(this.#pathOf(id));
  }

  get(id: string): GoalRecord {
    if (this.has(id)) return readJson(this.#pathOf(id));
    throw new GoalError("no_goal", `This server has no goal ${id}. goal_list shows those that it has.`);
  }

  all(): GoalRecord[] {
    const names = readdirSync(this.#folder).filter((name) => RECORD_NAME.test(name));
    return names.map((name) => readJson(join(this.#folder, name)));
  }

  save(record: GoalRecord): void {
    const { id, createdAt } = record.goal;
    const earlier = this.has(id) ? this.get(id) : undefined;
    replaceFile(this.#pathOf(id), JSON.stringify({ ...(earlier?.goal.createdAt === createdAt && earlier), ...record }));
  }

  noteTasks(id: string, hasChecks: boolean): void {
    if (hasChecks) this.save({ ...this.get(id), tasksHaveChecks: true });
  }

  noteOnStop(id: string, command: string | undefined): void {
    if (command) this.save({ ...this.get(id), parentsOnStop: command });
  }

  remove(id: string): void {
    if (!this.has(id)) return;
    this.noteCleared(this.get(id).goal);
    rmSync(this.#pathOf(id));
  }

  /** Clearing a goal gives no money back. */
  noteCleared({ usage: { costUsd }, updatedAt }: Goal): void {
    const all = [...this.spentByCleared(), { costUsd, at: updatedAt }];
    if (costUsd > 0) replaceFile(join(this.#folder, SPENT), JSON.stringify(all));
  }

  spentByCleared(): Spending[] {
    const path = join(this.#folder, SPENT);
    const stored = existsSync(path) ? readJson<Spending[] | number>(path) : [];
    // Release 0.1.0 kept only the sum.
    return typeof stored === "number" ? [{ costUsd: stored, at: statSync(path).mtime.toISOString() }] : stored;
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${digest(id)}.json`);
  }
}
