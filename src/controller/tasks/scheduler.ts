// Works a backlog's or a team's tasks: starts those that are ready, up to `maxParallel`, until none is left.
import { createQueue } from "../../async/queue.ts";
import { statusOf } from "../../goal/reasons.ts";
import { requestBarrier } from "../../goal/rules.ts";
import { questionsReason, workableTasks } from "../../goal/tasks/order.ts";
import { CLOSING, isBehind, queueOf, taskWork } from "../../goal/tasks/queue.ts";
import type { Reason } from "../../protocol/types.ts";
import { withoutCancelling, workspaceOf } from "../context.ts";
import { orElse } from "../failures.ts";
import { StepInterrupted } from "../interruption.ts";
import { modeOf } from "../modes/index.ts";
import { claimQueue } from "../modes/tasks/claims.ts";
import type { HostLimit, StepResult } from "../settle.ts";
import type { Step } from "../step.ts";
import { followTip, landingBranch, usersCommits } from "../work/branch.ts";
import { CheckTurns } from "./check-turns.ts";
import { TaskLoop } from "./task-loop.ts";
import { isWanted, type Shared } from "./task-step.ts";

class Scheduler {
  /** The revision of the goal that the reason to complete is about. */
  revision = 0;
  readonly #shared: Shared;
  readonly #loops = new Map<string, TaskLoop>();
  /** Why the goal stops, once the tasks that still run have ended. */
  #reason: Reason | undefined;
  /** Why the branch does not follow. */
  #whyBehind: string | undefined;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  async run(): StepResult {
    const { parent, source } = this.#shared;
    await this.#catchUp({ afterStop: true });
    for (;;) {
      const edits = (await source.edits?.(parent, parent.goal)) ?? [];
      if (edits.length > 0) parent.decide(...edits);
      this.#startTasks();
      if (this.#loops.size > 0) {
        await this.#change();
        continue;
      }
      if (this.#reason && statusOf(this.#reason) !== "complete") return this.#reason;
      const { tip } = queueOf(parent.goal);
      await this.#catchUp();
      // A verdict says nothing of what the user has committed since.
      if (queueOf(parent.goal).tip !== tip) this.#reason = undefined;
      const [next] = workableTasks(parent.goal);
      const limit = next && this.#barrierFor(next.id);
      if (limit) return limit;
      if (next) {
        // A task that was added during the last verification comes before the end.
        this.#reason = undefined;
        continue;
      }
      const questions = questionsReason(parent.goal);
      if (!this.#reason) this.revision = parent.goal.revision;
      if (questions) parent.decide({ type: "questionsAsked" });
      const end = questions ?? (await source.finish(parent, { verified: this.#reason, whyBehind: this.#whyBehind }));
      if (end !== "verify") return end;
      this.#start(CLOSING);
    }
  }

  /** Ends every task, and leaves nothing behind but their snapshots. It does not stop for a pause. */
  async end(isComplete: boolean): Promise<void> {
    const { parent, source, freeTrees } = this.#shared;
    const { ports } = parent;
    const loops = [...this.#loops.values()];
    for (const loop of loops) loop.halt();
    await Promise.all(loops.map(({ ended }) => ended));
    await Promise.all(freeTrees.splice(0).map((tree) => orElse(ports, tree.remove(), undefined)));
    const steady = withoutCancelling(parent);
    const tidyUp = async (): Promise<void> => {
      if (!isComplete) parent.record(...((await source.refresh?.(steady, parent.goal)) ?? []));
      if (isBehind(queueOf(parent.goal))) return;
      await ports.branches.set(workspaceOf(steady, parent.goal), landingBranch(parent.goal), undefined);
    };
    await orElse(ports, tidyUp(), undefined);
  }

  /** Takes in what the user has committed or added to the list, and has the branch follow. */
  async #catchUp(options?: { afterStop: boolean }): Promise<void> {
    const { parent, source } = this.#shared;
    const { commit } = queueOf(parent.goal).tip;
    if (!(await parent.ports.snapshots.resolve(parent, commit))) {
      const remedy = "Put the folder or its .git back and resume, or create a new goal.";
      throw StepInterrupted.stop("setup_error", `${parent.cwd} no longer has the goal's commit ${commit}. ${remedy}`);
    }
    const moved = await usersCommits(parent, parent.goal, options);
    if (moved.length > 0) parent.decide(...moved);
    this.#whyBehind = await followTip(parent, parent.goal, source.ownFiles(parent, parent.goal));
    const listed = (await source.refresh?.(parent, parent.goal)) ?? [];
    if (listed.length > 0) parent.decide(...listed);
  }

  /** Work that is done gets its checks even when a limit has been reached. */
  #barrierFor(id: string): Reason | undefined {
    const { parent, hostLimit } = this.#shared;
    if (taskWork(parent.goal, id)?.verificationPending) return undefined;
    return requestBarrier(parent.goal, Date.now()) ?? hostLimit(parent.goal);
  }

  #startTasks(): void {
    const { goal, signal } = this.#shared.parent;
    signal.throwIfAborted();
    for (const [id, loop] of this.#loops) if (!isWanted(goal, id)) loop.halt();
    const { maxParallel } = goal.spec.backlog ?? goal.spec.pipeline ?? { maxParallel: 1 };
    for (const { id } of this.#reason ? [] : workableTasks(goal)) {
      if (this.#loops.size >= maxParallel) return;
      if (!this.#loops.has(id) && !this.#barrierFor(id)) this.#start(id);
    }
  }

  #start(id: string): void {
    const { parent, hostLimit } = this.#shared;
    const loop = new TaskLoop(this.#shared, id);
    this.#loops.set(id, loop);
    void loop.ended.then((reason) => {
      this.#loops.delete(id);
      this.#reason ??= reason;
      if (id === CLOSING) this.revision = loop.revision;
      // At a limit the others stop by themselves, once their work has had its checks.
      const isLimit = requestBarrier(parent.goal, Date.now()) ?? hostLimit(parent.goal);
      if (reason && !isLimit) for (const other of this.#loops.values()) other.halt();
      parent.ledger.changes.notify();
    });
  }

  /** Waits until a task has ended, or the list or the spec has changed. */
  async #change(): Promise<void> {
    const { parent } = this.#shared;
    const { spec, queue } = parent.goal;
    const { size } = this.#loops;
    const hasChanged = (): boolean =>
      this.#loops.size !== size || parent.goal.spec !== spec || parent.goal.queue?.tasks !== queue?.tasks;
    await parent.ledger.changes.until(hasChanged, Infinity, parent.signal);
  }
}

export async function workTasks(parent: Step, hostLimit: HostLimit): StepResult {
  const source = (await modeOf(parent.goal)).tasks;
  if (!source) throw new Error(`The ${parent.goal.spec.mode} mode has no tasks.`);
  await source.open?.(parent);
  const release = await claimQueue(parent, parent.goal);
  const shared = { parent, source, hostLimit, checkTurns: new CheckTurns(), landings: createQueue(), freeTrees: [] };
  const scheduler = new Scheduler(shared);
  let reason: Reason | undefined;
  const isComplete = (): boolean => statusOf(reason ?? null) === "complete";
  try {
    reason = await scheduler.run();
  } finally {
    await scheduler.end(isComplete()).finally(release);
  }
  // The goal may have been changed while the trees were removed.
  return isComplete() && parent.goal.revision !== scheduler.revision ? undefined : reason;
}
