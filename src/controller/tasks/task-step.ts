// A step of one task. All that it calls sees the task as the goal, and the task's tree as the workspace.
import type { Queue } from "../../async/queue.ts";
import type { GoalEvent } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import { workableTasks } from "../../goal/tasks/order.ts";
import { CLOSING, type TaskWork, taskNamed, taskWork } from "../../goal/tasks/queue.ts";
import { taskGoal, taskSpec } from "../../goal/tasks/task-goal.ts";
import type { Criterion, Finding, RoleUsage } from "../../protocol/types.ts";
import type { TaskBrief, TaskSource } from "../modes/mode.ts";
import type { Scratch } from "../ports/worktrees.ts";
import type { HostLimit } from "../settle.ts";
import { Step } from "../step.ts";
import type { WorkHistory } from "../work-history.ts";
import { type Tracked, WorkerRegistry } from "../worker-registry.ts";
import type { CheckTurns } from "./check-turns.ts";

/** What the tasks of one run of the scheduler share. */
export interface Shared {
  /** The goal's own step. */
  parent: Step;
  source: TaskSource;
  hostLimit: HostLimit;
  checkTurns: CheckTurns;
  /** Each landing must see the one before it. */
  landings: Queue;
  /** Trees whose last task has landed. */
  freeTrees: Scratch[];
}

/** What is known of a task only while it runs. */
export interface RunningTask {
  readonly id: string;
  readonly history: WorkHistory;
  brief: TaskBrief;
  tree: Scratch | undefined;
  protection: GoalState["protection"];
  /** The goal's record of protected files that `protection` was made from. */
  protectedBy: string | undefined;
}

/** False once the task has been skipped or has landed, and for the last verification once there are new tasks. */
export function isWanted(goal: GoalState, id: string): boolean {
  return id === CLOSING ? workableTasks(goal).length === 0 : taskNamed(goal, id)?.state === "active";
}

/** The session's workers, whose spending also counts toward one task. */
class TaskWorkers extends WorkerRegistry {
  override readonly running: Map<string, Tracked>;
  readonly #parent: Step;
  readonly #taskId: string;

  constructor(parent: Step, taskId: string) {
    super(parent.ledger, parent.ports);
    this.running = parent.workers.running;
    this.#parent = parent;
    this.#taskId = taskId;
  }

  override charge(id: string, usage: RoleUsage, turns: number, isEstimated?: boolean): void {
    super.charge(id, usage, turns, isEstimated);
    if (usage.tokens || usage.costUsd) this.#parent.record({ type: "taskCharged", id: this.#taskId, usage });
  }
}

/** undefined once the task's work is no longer on record. */
export function goalOfTask(goal: GoalState, { id, brief, tree, protection }: RunningTask): GoalState | undefined {
  const work = taskWork(goal, id);
  if (!work) return undefined;
  const spec = taskSpec(goal, work, brief.task.criteria, brief.limits);
  return {
    ...taskGoal(goal, id, work, spec),
    protection,
    workspace: tree ? { path: tree.path, branch: "HEAD" } : null,
  };
}

export class TaskStep extends Step {
  readonly shared: Shared;
  readonly task: RunningTask;
  /** Its tree holds a merge that no worker has seen. */
  isMerged = false;
  #last: GoalState;

  constructor(shared: Shared, task: RunningTask, goal: GoalState, kind: Step["kind"]) {
    const { ports, ledger } = shared.parent;
    super({ ports, ledger, workers: new TaskWorkers(shared.parent, task.id) }, task.history, goal, kind);
    this.shared = shared;
    this.task = task;
    this.#last = goal;
  }

  override get goal(): GoalState {
    this.#last = goalOfTask(this.wholeGoal, this.task) ?? this.#last;
    return this.#last;
  }

  get wholeGoal(): GoalState {
    return this.shared.parent.goal;
  }

  get work(): TaskWork {
    const work = taskWork(this.wholeGoal, this.task.id);
    if (!work) throw new Error(`Task ${this.task.id} has no work on record.`);
    return work;
  }

  override decide(...events: GoalEvent[]): void {
    this.decideForGoal(this.#inTask(events));
  }

  override record(...events: GoalEvent[]): void {
    super.record(...this.#inTask(events));
  }

  /** For events that are about the queue. */
  decideForGoal(events: GoalEvent[], options?: { durable: boolean }): void {
    if (!isWanted(this.wholeGoal, this.task.id)) this.abort();
    this.signal.throwIfAborted();
    this.ledger.commit(events, options);
  }

  override runInTurn(checks: Criterion[], run: (checks: Criterion[]) => Promise<Finding[]>): Promise<Finding[]> {
    return this.shared.checkTurns.run(checks, run, this.signal, this.isMerged);
  }

  override localized(text: string): string {
    return this.task.tree?.rewrite(text) ?? text;
  }

  #inTask(events: GoalEvent[]): GoalEvent[] {
    return events.map((event) => ({ type: "inTask", id: this.task.id, event }));
  }
}
