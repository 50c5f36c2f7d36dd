import { createQueue } from "../async/queue.ts";
import { because, statusOf } from "../goal/reasons.ts";
import { owesSteer, spentBudget } from "../goal/rules.ts";
import { type GoalState, isActive } from "../goal/state.ts";
import { rewound, stopped } from "../goal/transitions.ts";
import { fenced, prompt } from "../prompts/index.ts";
import { GoalError, isGoalError, messageOf } from "../protocol/errors.ts";
import type { Reason } from "../protocol/types.ts";
import { truncate } from "../text/strings.ts";
import { Ledger } from "./ledger.ts";
import { Loop } from "./loop.ts";
import type { Ports } from "./ports/index.ts";
import { RecentSet } from "./runs/recent-set.ts";
import type { ControllerContext } from "./step.ts";
import { outcomeOf } from "./verification/changes.ts";
import { protectionAtStop } from "./verification/protection.ts";
import { WorkHistory } from "./work-history.ts";
import { WorkerRegistry } from "./worker-registry.ts";

const REFUSED_RUN_MS = 1000;

export const sessionGone = (): GoalError =>
  new GoalError("invalid_state", "Pi left the session before this was answered.");

/** One session's controller. It applies changes one at a time, and keeps a loop going exactly while the goal is active. */
export class Engine implements ControllerContext {
  readonly ports: Ports;
  readonly ledger: Ledger;
  readonly workers: WorkerRegistry;
  /** Subagents that were stopped with the goal. Their end must not start a turn. */
  readonly stoppedSubagents = new RecentSet(1000);
  loop: Loop | undefined;
  isClosed = false;
  readonly #inTurn = createQueue();
  #access: "none" | "locked" | "owned" = "none";
  /** Why this process cannot write. */
  #refusal: GoalError | undefined;
  #history: WorkHistory | undefined;

  constructor(ports: Ports) {
    this.ports = ports;
    this.ledger = new Ledger(ports.store);
    this.workers = new WorkerRegistry(this.ledger, ports);
  }

  /** Whether another process writes this session's goal. */
  get isReader(): boolean {
    return this.#refusal !== undefined;
  }

  historyOf(goal: GoalState): WorkHistory {
    if (this.#history?.goalKey !== goal.key) this.#history = new WorkHistory(goal.key, this.ports);
    return this.#history;
  }

  /** Runs `task` after all that came before it. `intent` says whether it needs the lock, or may even start the journal. */
  enqueue<T>(intent: "read" | "write" | "create", task: () => T | Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      if (this.isClosed) throw sessionGone();
      if (this.#access !== "owned" && (intent === "create" || this.ports.store.exists())) await this.#takeControl();
      if (this.#refusal && intent !== "read") throw this.#refusal;
      try {
        return await task();
      } finally {
        this.#keepLoopGoing();
      }
    });
  }

  /** Takes the lock of a session that has no journal yet, at once. False if this process may not write. */
  claim(): boolean {
    if (this.#access === "none" && !this.isClosed && !this.ports.store.exists() && this.#lock()) this.#access = "owned";
    return this.#access === "owned" && !this.isClosed;
  }

  /** Ends the goal's work and waits for that. If the goal is still active after the current task, it starts again. */
  async halt(): Promise<void> {
    const { loop, workers } = this;
    this.loop = undefined;
    const own = (): string[] =>
      workers
        .subagents()
        .filter(([, { owner }]) => owner === "goal")
        .map(([id]) => id);
    for (const id of own()) this.stoppedSubagents.add(id);
    await loop?.halt();
    for (const id of own()) this.stoppedSubagents.add(id);
    const ends = await Promise.all(own().map((id) => workers.stopSubagent(id, "stopped")));
    // Each end starts a run that the gate refuses. Only a run of the user's own takes longer than this.
    if (ends.length > 0) await this.ports.main.idle(new AbortController().signal, REFUSED_RUN_MS);
    // Idle children leave in their own time; nothing of the goal runs in them.
    for (const runner of Object.values(this.ports.runners)) void runner.release();
  }

  /** Ends the goal's work, then stores why. `at` is when the work ended, if that was earlier. */
  async stop(reason: Reason, at?: number): Promise<void> {
    await this.halt();
    const { ledger } = this;
    const before = ledger.goal;
    if (!before) return;
    const outcome = await outcomeOf(this, before, reason);
    const mayResume = isActive(before) && statusOf(reason) !== "complete";
    // Without this note, resuming goes by the times at which files changed.
    const protection = mayResume
      ? await protectionAtStop(this, before, at ?? Infinity).catch(() => before.protection)
      : before.protection;
    const settled = (why: Reason): GoalState =>
      stopped({ ...(ledger.goal ?? before), protection }, why, outcome, at ?? Date.now() + 1);
    try {
      if (mayResume && before.spec.evaluator) this.historyOf(before).saveTrace();
      ledger.commit(settled(reason), true);
    } catch (error) {
      const message = `${messageOf(error)} Fix the cause, then resume.`;
      if (isActive(before)) ledger.record(settled({ code: "storage_error", message }));
      throw error;
    }
    if (reason.code !== "interrupted" && (isActive(before) || before.attempts > 0)) this.#tellMainAgent(before, reason);
  }

  /** Pi moved to another point in the session, where the goal stood as `past`. */
  moveTo(past: GoalState | null): Promise<void> {
    return this.enqueue("create", async () => {
      if (isActive(this.ledger.goal)) await this.stop(because("interrupted"));
      this.#history = undefined;
      const latest = this.ledger.goal;
      const goal = past && latest?.key === past.key ? rewound(past, latest) : past;
      const reason = because("interrupted");
      // Its time was settled when the goal last stopped, and edits since are the user's.
      const paused = isActive(goal) && stopped(goal, reason, await outcomeOf(this, goal, reason), goal.since);
      this.ledger.commit(paused || goal, true);
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.ledger.changes.notify();
    void this.loop?.halt();
    await this.#inTurn(() => {});
    if (this.#access === "owned") {
      if (isActive(this.ledger.goal)) await this.stop(because("interrupted")).catch(() => {});
      await Promise.all(Object.values(this.ports.runners).map((runner) => runner.release()));
    }
    this.ledger.close();
    if (this.#access !== "none") this.ports.store.unlock();
  }

  #lock(): boolean {
    try {
      const isMine = this.ports.store.lock();
      this.#refusal = isMine
        ? undefined
        : new GoalError("locked", "Another Pi process controls this session's goal. Use that one, or close it.");
    } catch (error) {
      if (!isGoalError(error, "storage_failed")) throw error;
      this.#refusal = error;
    }
    return !this.#refusal;
  }

  /** Takes the lock if it is free, and settles what its last holder left going. */
  async #takeControl(): Promise<void> {
    if (this.#access === "none" && this.#lock()) this.#access = "locked";
    const { ledger, workers, ports } = this;
    ledger.reload();
    const { goal } = ledger;
    if (this.#refusal?.kind === "storage_failed" && isActive(goal)) {
      const reason: Reason = { code: "storage_error", message: this.#refusal.message };
      ledger.state = {
        ...ledger.state,
        goal: stopped(goal, reason, await outcomeOf(this, goal, reason), goal.updatedAt),
      };
    }
    if (this.#access !== "locked") return;
    this.#access = "owned";
    for (const { id, pid, runner } of Object.values(ledger.state.workers)) {
      // A run of pi-subagents has a process of its own, and reports its end to the reopened session.
      if (runner === "pi-subagents" && pid !== null && ports.subagentSurvives(id, pid)) continue;
      ports.sweep(id);
      workers.ended(id, { state: "failed", output: null, error: "Pi ended while this worker ran." });
    }
    if (isActive(goal))
      await this.stop(because("interrupted"), Math.max(goal.updatedAt, ports.store.lastBusyAt)).catch(() => {});
  }

  #keepLoopGoing(): void {
    const { goal } = this.ledger;
    if (this.loop || !isActive(goal) || this.#access !== "owned" || this.isClosed) return;
    const loop = new Loop(this, this.historyOf(goal), goal);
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
    const { goal } = this.ledger;
    const status = statusOf(reason);
    const isLifted = (status === "budget_limited" || status === "expired") && goal && !spentBudget(goal, Date.now());
    // An update or a steer that was queued first may have changed what this was decided on.
    const isRevised = goal?.revision !== decidedAtRevision;
    const isOutdated =
      status === "complete" ? isRevised || (goal && owesSteer(goal, Date.now())) : isRevised && isLifted;
    if (isOutdated) this.loop = undefined;
    else await this.stop(reason);
  }

  #tellMainAgent({ spec, report }: GoalState, reason: Reason): void {
    const values = { status: statusOf(reason).replace("_", " "), message: reason.message };
    this.ports.main.post(
      spec.mode === "solo"
        ? prompt("stopped", values)
        : prompt("outcome", {
            ...values,
            objective: fenced("objective", truncate(spec.objective, 1000, 1)),
            report: report && fenced("report", report),
          }),
    );
  }
}
