// How the queue changes: tasks are listed, start, land, are set aside or skipped.

import type { Reason } from "../../protocol/types.ts";
import type { Landing, QueueEvent } from "../events.ts";
import { NO_STREAKS } from "../progress.ts";
import type { GoalState } from "../state.ts";
import { NO_SIGNALS } from "../work.ts";
import { withDependentsSkipped } from "./order.ts";
import {
  begunTasks,
  CLOSING,
  distinct,
  type Queue,
  queueOf,
  type TaskRecord,
  type TaskWork,
  type Tip,
  taskNamed,
  tasksThatAre,
  taskWork,
  workKey,
} from "./queue.ts";
import { charged, withWork } from "./task-goal.ts";

const NO_USAGE = { tokens: 0, costUsd: 0, turns: 0 };
export const NEW_SHARE = { ...NO_USAGE, attempts: 0 };
const MOST_NAMED = 100;

function withQueue(goal: GoalState, change: Partial<Queue>): GoalState {
  return { ...goal, queue: { ...queueOf(goal), ...change } };
}

/** Gives a task a new state, without what belonged to the last one. */
export function withState(goal: GoalState, id: string, change: Partial<TaskRecord>): GoalState {
  const work = taskWork(goal, id);
  const changed = ({ reason: _, tree: __, ...task }: TaskRecord): TaskRecord => ({
    ...task,
    ...(work && { usage: work.usage }),
    ...change,
  });
  return withQueue(goal, { tasks: queueOf(goal).tasks.map((task) => (task.id === id ? changed(task) : task)) });
}

/** The list in its new order. A task that has begun keeps what the goal knows of it. */
function listed(goal: GoalState, tasks: TaskRecord[], reopened: string[]): GoalState {
  const known = new Map(queueOf(goal).tasks.map((task) => [task.id, task]));
  const merged = tasks.map((task): TaskRecord => {
    const before = known.get(task.id);
    known.delete(task.id);
    if (!before) return task;
    if (before.state === "complete" && reopened.includes(task.id)) return { ...task, attempts: before.attempts };
    const { dependsOn: _, group: __, ...kept } = before;
    const isEndedInFile = task.state !== "pending" && before.state !== "complete";
    return { ...task, ...kept, title: task.title, ...(isEndedInFile && { state: task.state }) };
  });
  const worked = [...known.values()].filter(({ attempts }) => attempts > 0);
  const removed = worked.map(
    (task): TaskRecord => ({ ...task, state: task.state === "complete" ? "complete" : "skipped" }),
  );
  const next = withQueue(goal, { tasks: withDependentsSkipped([...merged, ...removed]) });
  return begunTasks(next).reduce((tidied, [id, work]) => (work.path ? tidied : withoutEndedWork(tidied, id)), next);
}

function withoutEndedWork(goal: GoalState, id: string): GoalState {
  const { state = "skipped" } = taskNamed(goal, id) ?? {};
  const work = taskWork(goal, id);
  if (id === CLOSING || !work || (state !== "skipped" && state !== "complete")) return goal;
  return withWork(withState(goal, id, keptWork(work)), id, undefined);
}

function keptWork({ trees, from }: TaskWork): Partial<TaskRecord> {
  return trees && trees.latest !== from.tree ? { tree: trees.latest } : {};
}

function started(goal: GoalState, id: string): GoalState {
  const isClosing = id === CLOSING;
  const { tip } = queueOf(goal);
  const work: TaskWork = taskWork(goal, id) ?? {
    from: tip,
    path: null,
    attempt: isClosing ? goal.attempts : 0,
    usage: taskNamed(goal, id)?.usage ?? NO_USAGE,
    used: NEW_SHARE,
    activity: isClosing ? "verifying" : "working",
    waitingFor: null,
    verdict: null,
    streaks: NO_STREAKS,
    blocker: null,
    obstacle: null,
    attemptEndedAt: goal.updatedAt,
    verificationPending: isClosing,
    madeProgress: true,
    claimed: isClosing && goal.claimed,
    report: isClosing ? goal.report : "",
    trees: null,
    baseline: isClosing ? goal.baseline : null,
    signals: NO_SIGNALS,
  };
  return { ...withWork(withState(goal, id, { state: "active" }), id, work), verdict: work.verdict };
}

/** The task's files are now `tree`, which builds on `from`. */
function placed(goal: GoalState, id: string, from: Tip, tree: string, path: string | null): GoalState {
  const work = taskWork(goal, id);
  if (!work) return goal;
  // The last verification judges all that the goal did. A task is judged on its own changes.
  const { base, original } = (id === CLOSING && goal.trees) || { base: from.tree, original: from.tree };
  const trees = { start: from.tree, base, original, latest: tree, latestBy: "goal", uncommittedFile: null } as const;
  if (from.tree === work.from.tree) return withWork(goal, id, { ...work, from, trees, path });
  const counts = id === CLOSING ? (goal.baseline?.counts ?? {}) : {};
  const baseline = work.baseline && { ...work.baseline, counts };
  const verificationPending = work.verificationPending || id === CLOSING;
  return withWork(goal, id, { ...work, from, trees, path, baseline, verificationPending });
}

/** The task has left its work tree, whose files were `tree`. */
function left(goal: GoalState, id: string, tree: string | undefined, at: number): GoalState {
  const work = taskWork(goal, id);
  if (!work) return goal;
  const trees = work.trees && { ...work.trees, latest: tree ?? work.trees.latest };
  const idle = { ...work, trees, path: null, attemptEndedAt: work.attemptEndedAt ?? at };
  return withoutEndedWork({ ...withWork(goal, id, idle), report: work.report || goal.report }, id);
}

function landed(goal: GoalState, id: string, { tip, leftOut, counts, original }: Landing): GoalState {
  const queue = queueOf(goal);
  const work = taskWork(goal, id);
  if (!work || !goal.trees) return goal;
  const next = {
    ...withQueue(goal, {
      tip,
      withEdits: undefined,
      leftOut: leftOut.length > 0 ? distinct([...queue.leftOut, ...leftOut]).slice(0, MOST_NAMED) : queue.leftOut,
      allowed: [...new Set([...queue.allowed, ...work.signals.passed])].slice(0, MOST_NAMED),
      file: queue.file && { ...queue.file, archive: [] },
    }),
    trees: { ...goal.trees, latest: tip.tree, latestBy: "goal", original: original ?? goal.trees.original } as const,
    // After a signal was allowed, the earlier counts no longer say what to expect.
    baseline: goal.baseline && { ...goal.baseline, counts: { ...(!original && goal.baseline.counts), ...counts } },
    claimed: goal.claimed || work.claimed,
    report: work.report || goal.report,
  };
  if (id === CLOSING) return placed(next, id, tip, tip.tree, work.path);
  const commit = tip.commit !== queue.tip.commit && { commit: tip.commit };
  return withWork(withState(next, id, { state: "complete", ...commit }), id, undefined);
}

function setAside(goal: GoalState, id: string, reason: Reason): GoalState {
  const work = taskWork(goal, id);
  return withState(goal, id, { state: "blocked", reason, ...(work && keptWork(work)) });
}

export function skipped(goal: GoalState, id: string): GoalState {
  const next = withState(goal, id, { state: "skipped" });
  const withDependents = withQueue(next, { tasks: withDependentsSkipped(queueOf(next).tasks) });
  // One that runs keeps its work until it has left its tree.
  return taskWork(goal, id)?.path ? withDependents : withoutEndedWork(withDependents, id);
}

/** The queue as it stood in `past`. What was spent stays spent, and tasks that were added since stay. */
function rewound(goal: GoalState, past: GoalState): GoalState {
  const { tip, leftOut, allowed } = queueOf(past);
  const then = new Map(queueOf(past).tasks.map((task) => [task.id, task]));
  const tasks = queueOf(goal).tasks.map(({ commit: _, reason, tree: __, ...task }): TaskRecord => {
    const { state, commit } = then.get(task.id) ?? {};
    if (task.state === "skipped") return { ...task, ...(reason && { reason }) };
    return state === "complete" ? { ...task, state, ...(commit && { commit }) } : { ...task, state: "pending" };
  });
  const isOpen = (id: string): boolean =>
    id === CLOSING || tasks.some((task) => task.id === id && task.state === "pending");
  const work = begunTasks(past)
    .filter(([id]) => isOpen(id))
    .map(([id, one]) => {
      const usage = taskWork(goal, id)?.usage ?? taskNamed(goal, id)?.usage ?? one.usage;
      const attemptEndedAt = one.attemptEndedAt ?? past.updatedAt;
      return [workKey(id), { ...one, path: null, usage, used: NEW_SHARE, attemptEndedAt }];
    });
  const queue = { tip, followed: tip, withEdits: undefined, leftOut, allowed, tasks, work: Object.fromEntries(work) };
  return { ...withQueue(goal, queue), trees: past.trees, baseline: past.baseline };
}

export function reduceQueue(goal: GoalState, event: QueueEvent): GoalState {
  switch (event.type) {
    case "queueOpened": {
      const { tip, branch, file } = event;
      const queue = {
        tasks: [],
        work: {},
        tip,
        followed: tip,
        branch,
        file,
        leftOut: [],
        allowed: [],
        isDelivered: false,
      };
      return { ...goal, queue, beforeQueue: null, stages: goal.spec.backlog ? null : goal.stages };
    }
    case "tasksListed":
      return listed(goal, event.tasks, event.reopened ?? []);
    case "taskStarted":
      return started(goal, event.id);
    case "taskPlaced":
      return placed(goal, event.id, event.from, event.tree, event.path);
    case "taskCharged":
      return charged(goal, event.id, { ...event.usage, turns: 0 });
    case "taskLeft":
      return left(goal, event.id, event.tree, event.at);
    case "taskLanded":
      return landed(goal, event.id, event.landing);
    case "taskSetAside":
      return setAside(goal, event.id, event.reason);
    case "taskSkipped":
      return skipped(goal, event.id);
    case "questionsAsked": {
      const works = tasksThatAre(goal, "blocked").flatMap(({ id }) => taskWork(goal, id) ?? []);
      const signals = { ...NO_SIGNALS, open: works.flatMap((work) => work.signals.open) };
      return { ...goal, verdict: works[0]?.verdict ?? null, signals, report: works[0]?.report ?? goal.report };
    }
    case "branchFollowed":
      return withQueue(goal, { followed: event.tip });
    case "branchMoved": {
      const baseline = goal.baseline && { ...goal.baseline, counts: {} };
      return { ...withQueue(goal, { tip: event.tip, followed: event.tip }), baseline };
    }
    case "editsKept":
      return withQueue(goal, { withEdits: event.tree });
    case "queueRewound":
      return rewound(goal, event.past);
    case "queueDelivered": {
      const allowanceFrom = { ...goal.allowanceFrom, attempts: goal.attempts };
      return {
        ...withQueue(goal, { isDelivered: true }),
        verificationPending: true,
        madeProgress: true,
        allowanceFrom,
      };
    }
  }
}
