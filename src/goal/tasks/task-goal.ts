// A task is worked as a small goal of its own, so that the loop's rules are written once.
import type { Criterion, LimitsSpec, Reason, WorkerUsage } from "../../protocol/types.ts";
import type { GoalEvent } from "../events.ts";
import { progressOf } from "../progress.ts";
import type { Spec } from "../spec.ts";
import { addUsage, type GoalState, totalSpent } from "../state.ts";
import { begunTasks, CLOSING, queueOf, type TaskWork, taskWork, workKey } from "./queue.ts";

/** These change the goal itself, whichever task they come from. */
const SHARED_EVENTS: GoalEvent["type"][] = [
  "turnsBegan",
  "spent",
  "spendEstimated",
  "steersDelivered",
  "signalsAllowed",
];

/** The goal as one of its tasks sees it. */
export function taskGoal(goal: GoalState, id: string, work: TaskWork, spec = goal.spec): GoalState {
  const isClosing = id === CLOSING;
  return {
    ...goal,
    ...progressOf(work),
    spec,
    attempts: work.attempt,
    allowanceFrom: { ...goal.allowanceFrom, attempts: work.attempt - work.used.attempts },
    stages: isClosing ? null : [{ id, title: id, state: "active", attempts: work.used.attempts }],
    followUps: isClosing ? goal.followUps : [],
    startCommit: work.from.commit,
    isSetUp: true,
    queue: null,
    best: null,
    projectChecks: [],
  };
}

const lower = (one: number | null, other: number | null): number | null =>
  one === null || other === null ? (one ?? other) : Math.min(one, other);

/** A task's spec. Its budget is what is left of its own share, and never more than what is left of the goal's. */
export function taskSpec(goal: GoalState, { used }: TaskWork, criteria: Criterion[], own: LimitsSpec = {}): Spec {
  const { backlog: _, pipeline: __, ...spec } = goal.spec;
  const spent = { ...totalSpent(goal), turns: goal.turns - goal.allowanceFrom.turns };
  const budget = (key: keyof WorkerUsage): number | null =>
    lower(spec.limits[key], own[key] ? spent[key] + (own[key] - used[key]) : null);
  const deadlines = [spec.limits.deadline, own.deadline ?? null].filter((time) => time !== null);
  const deadline = deadlines.sort((one, other) => Date.parse(one) - Date.parse(other))[0] ?? null;
  const shares = { tokens: budget("tokens"), costUsd: budget("costUsd"), turns: budget("turns"), deadline };
  return { ...spec, mode: "worker", criteria, limits: { ...spec.limits, ...own, ...shares } };
}

/** `reason`, in the task's own figures, if it is a limit of the task's that was reached. */
export function shareUsedUp({ code }: Reason, { used }: TaskWork): Reason | undefined {
  const what: Partial<Record<Reason["code"], string>> = {
    attempt_limit: `It is still unmet after ${used.attempts} ${used.attempts === 1 ? "attempt" : "attempts"}.`,
    tokens: `It used its share of tokens: ${used.tokens}.`,
    cost: `It spent its share: $${Number(used.costUsd.toFixed(4))}.`,
    turn_limit: `It used its share of turns: ${used.turns}.`,
    deadline: "Its own deadline has passed.",
  };
  const message = what[code];
  return message ? { code, message } : undefined;
}

/** A goal works if any of its tasks does. A dialog shows at once, and another wait only if all of them wait. */
function withActivity(goal: GoalState): GoalState {
  const going = begunTasks(goal).flatMap(([, work]) => (work.path ? work : []));
  const shown =
    going.find(({ waitingFor }) => waitingFor?.kind === "dialog") ??
    going.find(({ activity }) => activity === "working") ??
    going.find(({ activity }) => activity === "verifying") ??
    going[0];
  return goal.reason
    ? goal
    : { ...goal, activity: shown?.activity ?? "working", waitingFor: shown?.waitingFor ?? null };
}

/** undefined forgets the task's work. */
export function withWork(goal: GoalState, id: string, changed: TaskWork | undefined): GoalState {
  const queue = queueOf(goal);
  const { [workKey(id)]: _, ...others } = queue.work;
  const work = changed ? { ...queue.work, [workKey(id)]: changed } : others;
  return withActivity({ ...goal, queue: { ...queue, work } });
}

export function charged(goal: GoalState, id: string, more: WorkerUsage): GoalState {
  const work = taskWork(goal, id);
  if (!work) return goal;
  const plus = (usage: WorkerUsage): WorkerUsage => ({ ...addUsage(usage, more), turns: usage.turns + more.turns });
  return withWork(goal, id, { ...work, usage: plus(work.usage), used: { ...work.used, ...plus(work.used) } });
}

function withAttemptCounted(goal: GoalState, id: string, work: TaskWork): GoalState {
  const queue = queueOf(goal);
  const counted = <S extends { attempts: number }>(stage: S): S => ({ ...stage, attempts: stage.attempts + 1 });
  const attempts = goal.attempts + 1;
  const stages = goal.stages?.map((stage) => (stage.state === "active" ? counted(stage) : stage)) ?? null;
  const tasks = queue.tasks.map((task) => (task.id === id ? counted(task) : task));
  const next = { ...goal, attempts, stages, queue: { ...queue, tasks } };
  return withWork(next, id, { ...work, attempt: attempts, used: counted(work.used) });
}

/** Applies one of the loop's events to a task. `reduce` is the goal's own reducer. */
export function inTask(
  goal: GoalState,
  id: string,
  event: GoalEvent,
  reduce: (goal: GoalState, event: GoalEvent) => GoalState,
): GoalState {
  if (event.type === "spent") return charged(reduce(goal, event), id, { ...event.usage, turns: 0 });
  if (event.type === "turnsBegan")
    return charged(reduce(goal, event), id, { tokens: 0, costUsd: 0, turns: event.count });
  if (SHARED_EVENTS.includes(event.type)) return reduce(goal, event);
  const before = taskWork(goal, id);
  if (!before) return goal;

  const work = { ...before, ...progressOf(reduce(taskGoal(goal, id, before), event)) };
  if (event.type === "attemptBegan") return withAttemptCounted(goal, id, work);
  const next = withWork(goal, id, work);
  if (work.verdict !== before.verdict) return { ...next, verdict: work.verdict, signals: work.signals };
  if (event.type !== "baselineNoted" || goal.baseline) return next;
  // A backlog's checks never run in its workspace, so its first task's baseline is its own.
  const findings = event.baseline.findings.filter((finding) => goal.spec.criteria.some(({ id }) => id === finding.id));
  return { ...next, baseline: { ...event.baseline, findings } };
}
