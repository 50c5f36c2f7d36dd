// attempt → verify → land, for one task. `nextStep` says which comes next, as it does for a goal.
import { type NextStep, nextStep } from "../../goal/next-step.ts";
import { requestBarrier } from "../../goal/rules.ts";
import { CLOSING, taskNamed, taskWork } from "../../goal/tasks/queue.ts";
import { shareUsedUp } from "../../goal/tasks/task-goal.ts";
import type { Reason } from "../../protocol/types.ts";
import { digest } from "../../text/strings.ts";
import { withoutCancelling } from "../context.ts";
import { startingEvaluatorDuring, takeBaselineStartingWorker } from "../early-start.ts";
import { orElse, reasonFor } from "../failures.ts";
import { workerAttempt } from "../runs/attempts.ts";
import { type StepResult, settled } from "../settle.ts";
import type { Step } from "../step.ts";
import { attempt, sleep } from "../steps.ts";
import { leaving } from "../work/task-work.ts";
import { WorkHistory } from "../work-history.ts";
import { verifyAndLand } from "./landing.ts";
import { goalOfTask, isWanted, type RunningTask, type Shared, TaskStep } from "./task-step.ts";
import { enterTree, protectFiles } from "./task-tree.ts";

/** Trouble that is one task's alone. Any other would meet every task, so it stops the goal. */
const SETS_ASIDE: Reason["code"][] = ["needs_input", "no_progress", "repeated_blocker", "unverifiable"];

async function perform(step: TaskStep, next: NextStep): StepResult {
  const { task, wholeGoal } = step;
  if (task.protectedBy !== wholeGoal.protection?.baselineFile) await protectFiles(step, step.work.from.tree);
  if (next.kind === "sleep") return sleep(step, next.until);
  if (next.kind === "baseline") return takeBaselineStartingWorker(step);
  if (next.kind === "verify") return verifyAndLand(step);
  const assignment = await task.brief.assignment(step);
  return attempt(step, () => startingEvaluatorDuring(step, () => workerAttempt(step, assignment)));
}

export class TaskLoop {
  /** The reason for the whole goal to stop, if there is one. Never rejects. */
  readonly ended: StepResult;
  /** The goal's revision when its last step began. */
  revision = 0;
  readonly #shared: Shared;
  readonly #id: string;
  readonly #workerIds: string[] = [];
  #step: TaskStep | undefined;
  #isHalted = false;

  constructor(shared: Shared, id: string) {
    this.#shared = shared;
    this.#id = id;
    const { parent } = shared;
    this.ended = this.#run().catch((error: unknown) =>
      parent.signal.aborted ? undefined : reasonFor(parent.ports, error),
    );
  }

  halt(): void {
    this.#isHalted = true;
    this.#step?.abort();
  }

  get #goesOn(): boolean {
    const { parent } = this.#shared;
    return !this.#isHalted && !parent.signal.aborted && isWanted(parent.goal, this.#id);
  }

  async #run(): StepResult {
    const { parent, source } = this.#shared;
    const id = this.#id;
    parent.decide({ type: "taskStarted", id });
    const task: RunningTask = {
      id,
      history: new WorkHistory(`${parent.goal.key}-task-${digest(id)}`, parent.ports),
      brief: await source.brief(parent, parent.goal, id),
      tree: undefined,
      protection: null,
      protectedBy: undefined,
    };
    let reason: Reason | undefined;
    try {
      reason = await this.#take(task, "setUp", enterTree);
      while (!reason && this.#goesOn) reason = await this.#advance(task);
    } finally {
      await this.#leave(task);
    }
    return reason && this.#goesOn ? this.#conclude(task, reason) : undefined;
  }

  async #advance(task: RunningTask): StepResult {
    const { parent, source, hostLimit } = this.#shared;
    const { spec, revision } = parent.goal;
    this.revision = revision;
    task.brief = await source.brief(parent, parent.goal, task.id);
    const goal = goalOfTask(parent.goal, task);
    if (!goal || spec !== parent.goal.spec) return undefined;
    const next = nextStep(goal, Date.now(), hostLimit(goal));
    return next.kind === "stop" ? next.reason : this.#take(task, next.kind, (step) => perform(step, next));
  }

  async #take(task: RunningTask, kind: Step["kind"], action: (step: TaskStep) => StepResult): StepResult {
    const { parent, hostLimit } = this.#shared;
    const goal = goalOfTask(parent.goal, task);
    if (!goal || !this.#goesOn) return undefined;
    const step = new TaskStep(this.#shared, task, goal, kind);
    this.#step = step;
    parent.children.add(step);
    const reason = await settled(step, action(step), hostLimit);
    parent.children.delete(step);
    this.#workerIds.push(...step.runs.flatMap(({ workerId }) => workerId ?? []));
    // With no tree of its own, a task has nowhere to work.
    if (kind === "setUp" && step.signal.aborted) this.#isHalted = true;
    return step.signal.aborted ? undefined : reason;
  }

  /** Only a tree whose task has landed is used again. Any other may hold whatever was tried in it. */
  async #leave({ id, tree, history }: RunningTask): Promise<void> {
    const { parent, freeTrees } = this.#shared;
    // A server that was left running for this task's checks would answer the next one's.
    for (const workerId of this.#workerIds) parent.ports.sweep(workerId);
    const work = taskWork(parent.goal, id);
    if (tree && !work && taskNamed(parent.goal, id)?.state === "complete") return void freeTrees.push(tree);
    const steady = withoutCancelling(parent);
    const goal = this.#step?.goal;
    if (work && goal) {
      await orElse(parent.ports, history.setAsideCheckOutput(steady, goal), undefined);
      parent.record(await leaving(steady, parent.goal, [id, work], Date.now()));
    }
    if (tree) await orElse(parent.ports, tree.remove(), undefined);
    if (work?.verificationPending && goal?.spec.evaluator) history.saveTrace();
  }

  /** Sets the task aside, unless the reason is the whole goal's. */
  #conclude({ id, brief }: RunningTask, reason: Reason): Reason | undefined {
    const { parent, hostLimit } = this.#shared;
    const { goal } = parent;
    const work = taskWork(goal, id);
    if (id === CLOSING || !work) return reason;
    const share = shareUsedUp(reason, work);
    const goalsLimit = share && (requestBarrier(goal, Date.now()) ?? hostLimit(goal));
    if (goalsLimit) return goalsLimit;
    const isOwnCheck = ({ id }: { id: string }): boolean =>
      brief.task.criteria.some((own) => own.id === id) && !goal.spec.criteria.some((goals) => goals.id === id);
    const unmet = work.verdict?.criteria.filter(({ state, pending }) => state !== "met" && !pending) ?? [];
    const isOwnObstacle = reason === work.obstacle?.reason && unmet.length > 0 && unmet.every(isOwnCheck);
    if (!share && !isOwnObstacle && !SETS_ASIDE.includes(reason.code)) return reason;
    parent.decide({ type: "taskSetAside", id, reason: share ?? reason });
    return undefined;
  }
}
