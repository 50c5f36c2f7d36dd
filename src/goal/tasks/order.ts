// In which order tasks may be worked.
import type { Reason } from "../../protocol/types.ts";
import { oneLine } from "../../text/strings.ts";
import type { GoalState } from "../state.ts";
import { type TaskRecord, tasksThatAre } from "./queue.ts";

export const MOST_TASKS = 2000;
const NAMES_CHARS = 500;
const QUESTIONS_LISTED = 20;

interface Ordered {
  id: string;
  dependsOn?: string[] | undefined;
}

export const namesOf = (tasks: Ordered[]): string => oneLine(tasks.map(({ id }) => id).join(", "), NAMES_CHARS);

function cycleIn(tasks: Ordered[]): string[] | undefined {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const cleared = new Set<string>();
  const path = new Set<string>();
  const visit = (id: string): string[] | undefined => {
    if (cleared.has(id)) return undefined;
    if (path.has(id)) return [...path, id].slice([...path].indexOf(id));
    path.add(id);
    for (const other of byId.get(id)?.dependsOn ?? []) {
      const cycle = visit(other);
      if (cycle) return cycle;
    }
    path.delete(id);
    cleared.add(id);
    return undefined;
  };
  return tasks.map(({ id }) => id).reduce<string[] | undefined>((cycle, id) => cycle ?? visit(id), undefined);
}

/** Why these tasks cannot be worked in any order, if they cannot. */
export function faultInOrder(tasks: Ordered[]): string | undefined {
  if (tasks.length > MOST_TASKS) return `there are ${tasks.length} tasks, and the limit is ${MOST_TASKS}`;
  const ids = new Set<string>();
  for (const { id } of tasks) {
    if (ids.has(id)) return `the id ${JSON.stringify(id)} is used twice`;
    ids.add(id);
  }
  for (const { id, dependsOn = [] } of tasks) {
    const unknown = dependsOn.find((other) => !ids.has(other));
    if (unknown !== undefined)
      return `task ${id} depends on ${JSON.stringify(oneLine(unknown, 100))}, which no task has as its id`;
  }
  const cycle = cycleIn(tasks);
  return cycle && `these tasks depend on each other in a cycle: ${oneLine(cycle.join(" → "), NAMES_CHARS)}`;
}

/** The tasks that may be worked now: those that have begun, then those whose dependencies have landed. */
export function workableTasks(goal: GoalState): TaskRecord[] {
  const landed = new Set(tasksThatAre(goal, "complete").map(({ id }) => id));
  const ready = tasksThatAre(goal, "pending").filter(({ dependsOn = [] }) => dependsOn.every((id) => landed.has(id)));
  const active = tasksThatAre(goal, "active");
  const firstGroup = Math.min(...[...active, ...ready].map(({ group = Infinity }) => group));
  return [...active, ...ready.filter(({ group }) => group === undefined || group === firstGroup)];
}

/** A task that needs a skipped one can never start, so it is skipped too. */
export function withDependentsSkipped(tasks: TaskRecord[]): TaskRecord[] {
  const skipped = new Set(tasks.filter(({ state }) => state === "skipped").map(({ id }) => id));
  const next = tasks.map((task): TaskRecord => {
    const needed = task.state === "pending" ? task.dependsOn?.find((id) => skipped.has(id)) : undefined;
    if (needed === undefined) return task;
    return {
      ...task,
      state: "skipped",
      reason: { code: "manual", message: `It depends on ${needed}, which was skipped.` },
    };
  });
  return next.some((task, index) => task !== tasks[index]) ? withDependentsSkipped(next) : tasks;
}

/** Why the goal stops once only tasks that were set aside, and those that need them, are left. */
export function questionsReason(goal: GoalState): Reason | undefined {
  const blocked = tasksThatAre(goal, "blocked");
  if (blocked.length === 0) return undefined;
  const waiting = tasksThatAre(goal, "pending");
  const room = Math.floor(4000 / Math.min(blocked.length, QUESTIONS_LISTED));
  const lines = [
    blocked.length === 1 ? "One task was set aside." : `${blocked.length} tasks were set aside.`,
    ...blocked.slice(0, QUESTIONS_LISTED).map(({ id, reason }) => `${id}: ${oneLine(reason?.message ?? "", room)}`),
    ...(waiting.length > 0 ? [`Waiting for that: ${namesOf(waiting)}.`] : []),
    "Resume with a message to try again, or skip.",
  ];
  return { code: "needs_input", message: lines.join("\n") };
}
