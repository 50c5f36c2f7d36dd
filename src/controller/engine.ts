import { because, statusOf } from "../goal/reasons.ts";
import { reduce } from "../goal/reducer.ts";
import { needsAttemptForSteer, spentBudget } from "../goal/rules.ts";
import { type GoalState, isActive } from "../goal/state.ts";
import { rewound } from "../goal/transitions.ts";
import { GoalError } from "../protocol/errors.ts";
import type { Reason } from "../protocol/types.ts";
import { type ControllerContext, type Services, withoutCancelling } from "./context.ts";
import { withDeclined } from "./declined.ts";
import { orElse, refusalFor } from "./failures.ts";
import { Ledger } from "./ledger.ts";
import type { Loop } from "./loop.ts";
import { loadWorking, Ownership } from "./ownership.ts";
import type { Ports } from "./ports/index.ts";
import { RequestQueue } from "./request-queue.ts";
import { RecentSet } from "./runs/recent-set.ts";
import type { WorkHistory } from "./work-history.ts";
import { WorkerRegistry } from "./worker-registry.ts";

const REFUSED_RUN_MS = 1000;

type Working = Awaited<ReturnType<typeof loadWorking>>;

export const sessionGone = (): GoalError =>
  new GoalError("invalid_state", "Pi left the session before this was answered.");

/** How a request takes its place in the queue, and what it needs there. */
export type Intent =
  /** Needs no lock, and overtakes a slow change. */
  | "read"
  /** Needs no lock, but must see every change that came before it. */
  | "readInTurn"
  | "write"
  /** A write that may start the journal. */
  | "create"
  /** A write that ends the slow changes before it. */
  | "interrupt"
  /** The same, and it runs even if the journal is damaged. */
  | "clear";

export interface RequestContext extends ControllerContext {
  readonly engine: Engine;
}

type Task<T> = (context: RequestContext) => T | Promise<T>;

/** One session's controller. It applies changes one at a time, and keeps a loop going exactly while the goal is active. */
export class Engine implements Services {
  readonly ports: Ports;
  readonly ledger: Ledger;
  readonly workers: WorkerRegistry;
  /** Subagents that were stopped with the goal. Their end must not start a turn. */
  readonly stoppedSubagents = new RecentSet(1000);
  loop: Loop | undefined;
  isClosed = false;
  readonly #queue = new RequestQueue();
  readonly #ownership: Ownership;
  #history: WorkHistory | undefined;
  /** Loaded before the first change. */
  #working: Working | undefined;

  constructor(ports: Ports) {
    this.ports = ports;
    this.ledger = new Ledger(ports.store);
    this.workers = new WorkerRegistry(this.ledger, ports);
    this.#ownership = new Ownership(this);
  }

  /** Whether another process writes this session's goal. */
  get isReader(): boolean {
    return this.#ownership.refusal !== undefined;
  }

  /** The history of the goal that this process last worked on. */
  get history(): WorkHistory | undefined {
    return this.#history;
  }

  /** For the loop, and for requests that change the goal. */
  historyOf(goal: GoalState): WorkHistory {
    if (!this.#working) throw new Error("The goal's history was asked for before any change.");
    if (this.#history?.goalKey !== goal.key) this.#history = new this.#working.WorkHistory(goal.key, this.ports);
    return this.#history;
  }

  /** Runs `task` after all that came before it. `goalId` is the goal that the request names. It rejects with a GoalError. */
  enqueue<T>(intent: Intent, task: Task<T>, goalId?: string): Promise<T> {
    const inTurn = (signal: AbortSignal): Promise<T> => this.#serve(intent, task, signal);
    if (intent === "read") {
      return this.#queue.read(inTurn, async () => task({ ...withoutCancelling(this), engine: this }));
    }
    if (intent !== "interrupt" && intent !== "clear") return this.#queue.run(inTurn, goalId);
    return this.#queue.interrupt(inTurn, (slowId = this.ledger.goal?.id) => goalId === undefined || goalId === slowId);
  }

  /** Whether this process may write now, without waiting in the queue. */
  claim(): boolean {
    if (!this.isClosed) this.#ownership.claimIfNew();
    return this.#ownership.isOwner && !this.isClosed;
  }

  /** Ends the goal's work and waits for that. If the goal is still active after the current task, it starts again. */
  async halt(): Promise<void> {
    const { loop, workers } = this;
    this.loop = undefined;
    const markGoalsSubagents = (): string[] => {
      const ids = workers.subagents().flatMap(([id, { owner }]) => (owner === "goal" ? [id] : []));
      for (const id of ids) this.stoppedSubagents.add(id);
      return ids;
    };
    markGoalsSubagents();
    await loop?.halt();
    const ends = await Promise.all(markGoalsSubagents().map((id) => workers.stopSubagent(id, "stopped")));
    // Each end starts a run that the gate refuses. Only a run of the user's own takes longer than this.
    if (ends.length > 0) await this.ports.main.idle(new AbortController().signal, REFUSED_RUN_MS);
    this.ledger.activity.save();
    // Idle children leave in their own time; nothing of the goal runs in them.
    for (const runner of Object.values(this.ports.runners)) void runner.release();
  }

  /** Ends the goal's work, then stores why. */
  async stop(reason: Reason): Promise<void> {
    await this.halt();
    const { storeStop } = await this.#loadWorking();
    const { goal } = this.ledger;
    if (goal) await storeStop(this, withDeclined(reason, goal, this.ledger.activity), this.historyOf(goal));
  }

  /** Pi moved to another point in the session, where the goal stood as `past`. */
  moveTo(past: GoalState | null): Promise<void> {
    return this.enqueue("create", async () => {
      const { stopEvent } = await this.#loadWorking();
      const reason = because("interrupted");
      if (isActive(this.ledger.goal)) await this.stop(reason);
      this.#history = undefined;
      const latest = this.ledger.goal;
      const goal = past && latest?.key === past.key ? rewound(past, latest) : past;
      // Its time was settled when the goal last stopped, and edits since are the user's.
      const stop = isActive(goal) && (await stopEvent(this, goal, reason, { at: goal.statusChangedAt }));
      this.ledger.replace(goal && stop ? reduce(goal, stop) : goal);
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.ledger.changes.notify();
    void this.loop?.halt();
    await this.#queue.interrupt(
      () => {},
      () => true,
    );
    if (this.#ownership.isOwner) {
      if (isActive(this.ledger.goal)) await orElse(this.ports, this.stop(because("interrupted")), undefined);
      await Promise.all(Object.values(this.ports.runners).map((runner) => runner.release()));
      this.ledger.activity.save();
    }
    this.ledger.close();
    this.#ownership.release();
  }

  async #serve<T>(intent: Intent, task: Task<T>, signal: AbortSignal): Promise<T> {
    const { ports, ledger, workers } = this;
    const ownership = this.#ownership;
    try {
      if (this.isClosed) throw sessionGone();
      if (!ownership.isOwner && (intent === "create" || ports.store.exists())) {
        await ownership.acquire().catch((error: unknown) => {
          if (intent !== "clear" || !ports.store.isDamaged) throw error;
        });
      }
      if (intent !== "read" && intent !== "readInTurn") {
        if (ownership.refusal) throw ownership.refusal;
        await this.#loadWorking();
      }
      const before = ledger.goal;
      const result = await task({ engine: this, ports, ledger, workers, signal });
      if (intent === "write") ledger.activity.addSteers(before);
      return result;
    } catch (error) {
      if (!signal.aborted) throw refusalFor(ports, error);
      throw new GoalError("invalid_state", "The goal was stopped before this request was done. It changed nothing.");
    } finally {
      this.#keepLoopGoing();
    }
  }

  async #loadWorking(): Promise<Working> {
    this.#working ??= await loadWorking();
    return this.#working;
  }

  #keepLoopGoing(): void {
    const { goal } = this.ledger;
    if (this.loop || !this.#working || !isActive(goal) || !this.#ownership.isOwner || this.isClosed) return;
    const loop = new this.#working.Loop(this, this.historyOf(goal), goal);
    this.loop = loop;
    void loop.ended.then(async (reason) => {
      const revision = this.ledger.goal?.revision;
      // A failure to store the stop has already blocked the goal; a closed session stops it itself.
      await this.enqueue("write", () =>
        reason && this.loop === loop ? this.#conclude(reason, revision) : undefined,
      ).catch(() => {});
    });
  }

  async #conclude(reason: Reason, decidedAtRevision: number | undefined): Promise<void> {
    const { tellOfStop } = await this.#loadWorking();
    const { goal } = this.ledger;
    const status = statusOf(reason);
    const isLifted = (status === "budget_limited" || status === "expired") && goal && !spentBudget(goal, Date.now());
    // An update or a steer that was queued first may have changed what this was decided on.
    const isRevised = goal?.revision !== decidedAtRevision;
    const isOutdated =
      status === "complete" ? isRevised || (goal && needsAttemptForSteer(goal, Date.now())) : isRevised && isLifted;
    if (isOutdated) this.loop = undefined;
    else await this.stop(reason).finally(() => tellOfStop(this));
  }
}
