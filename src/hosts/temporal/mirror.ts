// A copy of a goal as its worker last pushed it, which follows the server's word of each push.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { uncancellable } from "../../controller/ports/workspace.ts";
import { newSpec } from "../../goal/spec.ts";
import { viewOf } from "../../goal/state.ts";
import { created } from "../../goal/transitions.ts";
import type { GetResult, Goal, NumberedEvent } from "../../protocol/types.ts";
import type { Journal } from "../../store/journal.ts";
import { runGit } from "../../workspace/git/run.ts";
import { type GoalOrder, inWorktree } from "./contract.ts";
import { journalIn, type Parcel } from "./parcel.ts";
import type { Receipt } from "./receipts.ts";
import { Remote, stateRef } from "./remote.ts";
import type { Server, Standing } from "./server.ts";
import { resultBranchOf, seenFromAfar, withKeptFiles } from "./views.ts";

/** The goal before any worker has created it. It throws if the spec contradicts itself. */
export function queuedGoal(id: string, { spec, model = "" }: Pick<GoalOrder, "spec" | "model">, at: number): Goal {
  const identity = { id, key: "", requestDigest: "", sessionModel: model };
  return viewOf(created({ ...identity, spec: newSpec(inWorktree(spec), {}) }, at), at);
}

export class Mirror {
  standing: Standing;
  parcel: Parcel | undefined;
  /** Set if the goal has been accepted into this clone. */
  receipt: Receipt | undefined;
  /** For this process's own files. */
  readonly folder = mkdtempSync(join(tmpdir(), "goalctl-temporal-"));
  readonly server: Server;
  /** The remote as this machine reaches it. */
  readonly url: string;
  readonly #remote: Remote;
  #journal: Journal | undefined;
  #queued: Goal | null = null;
  #seen: string | undefined;

  constructor(server: Server, standing: Standing, url: string) {
    this.server = server;
    this.standing = standing;
    this.url = url;
    this.#remote = new Remote(uncancellable(this.folder), url);
    process.once("exit", () => rmSync(this.folder, { recursive: true, force: true }));
  }

  get isRunning(): boolean {
    return this.standing.status === "RUNNING";
  }

  /** Whether its workflow was cancelled before the goal had stopped. */
  get wasCutOff(): boolean {
    return !this.isRunning && (this.get().goal?.reason?.code ?? "interrupted") === "interrupted";
  }

  async refresh(): Promise<void> {
    const standing = await this.server.standing(this.standing.workflowId);
    const { notice, beat, status } = standing;
    const version = `${status} ${beat.saved ?? notice.saved}`;
    if (version !== this.#seen) await this.#load(standing);
    this.#seen = version;
    this.standing = standing;
  }

  /** The goal is null once it has been cleared, or accepted elsewhere. */
  get(): GetResult {
    const journal = this.#journal;
    // Its events went with the journal, so nobody must wait for them.
    if (!journal && this.receipt) return { goal: this.receipt.result.goal, seq: 0 };
    if (!journal?.state.goal) return { goal: this.#queued, seq: journal?.seq ?? 0 };
    const goal = this.#shown(viewOf(journal.state.goal, Date.now()));
    const live = this.standing.beat.progress?.usage;
    const usage = !goal.reason && live && live.tokens > goal.usage.tokens ? live : goal.usage;
    return { goal: { ...goal, usage }, seq: journal.seq };
  }

  events(after: number): NumberedEvent[] {
    return [...(this.#journal?.events(after) ?? [])].map((event) =>
      event.method === "goal/updated" && event.params.goal
        ? { ...event, params: { ...event.params, goal: this.#shown(event.params.goal) } }
        : event,
    );
  }

  /** Ends the workflow, and deletes the goal's refs. The branch with its result stays. */
  async forget(why: string): Promise<void> {
    await this.server.end(this.standing.workflowId, why);
    await this.#remote.forget(this.standing.notice.id);
  }

  #shown(goal: Goal): Goal {
    const stored = this.#journal?.state.goal;
    const workspace = stored ? { path: this.standing.notice.remote, branch: resultBranchOf(stored) } : undefined;
    return seenFromAfar(
      withKeptFiles(goal, this.parcel),
      workspace,
      this.isRunning || goal.updatedAt !== new Date(stored?.updatedAt ?? 0).toISOString(),
    );
  }

  async #load({ workflowId, notice, status, startedAt }: Standing): Promise<void> {
    if (this.#seen === undefined) await runGit(uncancellable(this.folder), ["init", "--quiet", "--bare"]);
    const refs = await this.#remote.refsOf(notice.id);
    if (notice.key && refs.has(stateRef(notice.id)) && status !== "TERMINATED") {
      this.parcel = (await this.#remote.fetchParcel(notice)).parcel;
      this.#journal = journalIn(this.parcel.session);
      return;
    }
    this.parcel = this.#journal = undefined;
    const isWaiting = status === "RUNNING" && !notice.saved;
    this.#queued = isWaiting ? queuedGoal(notice.id, await this.server.orderOf(workflowId), startedAt.getTime()) : null;
  }
}
