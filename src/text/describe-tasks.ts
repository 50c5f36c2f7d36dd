// The tasks of a backlog or a team, in words. Everything returned is safe to print.

import type { Goal, TaskStage } from "../protocol/types.ts";
import { dollars, number, plural } from "./figures.ts";
import { oneLine } from "./strings.ts";

type State = TaskStage["state"];

/** In the order in which a reader wants them, when not all fit. */
const STATES: Record<State, [sign: string, word: string]> = {
  active: ["▸", "under way"],
  blocked: ["✗", "set aside"],
  pending: ["·", "to do"],
  complete: ["✓", "done"],
  skipped: ["»", "skipped"],
};
const BY_INTEREST = Object.keys(STATES) as State[];

export function tasksOf({ mode, stages }: Pick<Goal, "mode" | "stages">): TaskStage[] {
  return (mode === "backlog" ? stages : stages?.find(({ tasks }) => tasks)?.tasks) ?? [];
}

export function isAwaitingApproval({ mode, stages, reason }: Goal): boolean {
  return mode === "pipeline" && reason?.code === "needs_input" && stages?.[0]?.state === "blocked";
}

/** `2/9 tasks done, 3 under way, 1 set aside`. */
export function tallyOf(tasks: TaskStage[]): string {
  const count = (state: State): number => tasks.filter((task) => task.state === state).length;
  const others = (["active", "blocked", "skipped"] as const)
    .filter((state) => count(state) > 0)
    .map((state) => `${number(count(state))} ${STATES[state][1]}`);
  return [`${number(count("complete"))}/${number(tasks.length)} tasks done`, ...others].join(", ");
}

/** At most `most` tasks, in their own order. Those that run or were set aside are the last to be left out. */
export function tasksWorthShowing(tasks: TaskStage[], most: number): TaskStage[] {
  const ranked = BY_INTEREST.flatMap((state) => tasks.filter((task) => task.state === state));
  const kept = new Set(ranked.slice(0, most));
  return tasks.filter((task) => kept.has(task));
}

/** The attempts, cost and commit that a task has, or else what it waits for. */
export function factsOfTask(task: TaskStage, isEstimated = false): string[] {
  const { state, attempts, usage, commit, dependsOn } = task;
  return [
    attempts > 0 && plural(attempts, "attempt"),
    usage && dollars(usage.costUsd, isEstimated),
    commit?.slice(0, 7),
    state === "pending" && dependsOn?.length && oneLine(`after ${dependsOn.join(", ")}`, 60),
  ].flatMap((fact) => (fact ? [fact] : []));
}

/** The title comes last, since a narrow terminal cuts the end. */
export function describeTask(task: TaskStage, isEstimated = false): string {
  const [sign, word] = STATES[task.state];
  const facts = [word, ...factsOfTask(task, isEstimated)].join(" · ");
  return `${sign} ${oneLine(task.id, 100)} (${facts}) ${oneLine(task.title, 100)}`;
}

/** Why the task was set aside or skipped. "" if it was not. */
export function whyOf({ reason }: TaskStage, maxChars = 500): string {
  return oneLine(reason?.message ?? "", maxChars);
}

export function taskLines(goal: Goal, most: number): string[] {
  const tasks = tasksOf(goal);
  const shown = tasksWorthShowing(tasks, most);
  return [
    ...shown.flatMap((task) => [
      `  ${describeTask(task, goal.usage.estimated)}`,
      ...(task.reason ? [`    ${whyOf(task)}`] : []),
      ...(task.tree ? [`    Its work is kept in the tree ${task.tree.slice(0, 12)}.`] : []),
    ]),
    ...(tasks.length > most ? [`  and ${number(tasks.length - most)} more: goalctl show lists them all`] : []),
  ];
}

const MOST_NEWS = 20;

/** Turns each state of a goal into a line for each task that is new or has moved on since the last. */
export function createTaskLog(): (goal: Goal) => string[] {
  let last = new Map<string, string>();
  const standing = ({ state, attempts }: TaskStage): string => `${state} ${attempts}`;
  return (goal) => {
    const tasks = tasksOf(goal);
    const changed = tasks.filter((task) => last.get(task.id) !== standing(task));
    last = new Map(tasks.map((task) => [task.id, standing(task)]));
    const lines = tasksWorthShowing(changed, MOST_NEWS).map((task) =>
      [describeTask(task, goal.usage.estimated), whyOf(task)].filter(Boolean).join(": "),
    );
    return changed.length > MOST_NEWS ? [...lines, `and ${plural(changed.length - MOST_NEWS, "more task")}`] : lines;
  };
}
