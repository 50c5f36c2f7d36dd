// What a backlog or a team knows of its tasks, and of the line of commits that they land on.
import type { LeftOut, Stage, TaskStage, WorkerUsage } from "../../protocol/types.ts";
import type { Progress } from "../progress.ts";
import type { Spec } from "../spec.ts";
import type { Result } from "../work.ts";

/** Stands for a backlog's last verification and its fixes, which are worked as one more task. */
export const CLOSING = "";

/** A commit, and the snapshot of its files. */
export interface Tip {
  commit: string;
  tree: string;
}

export interface TaskRecord extends TaskStage {
  /** In a checklist, the tasks of a lower group come first. */
  group?: number;
}

/** A task that has begun, and has not landed. */
export interface TaskWork extends Progress {
  /** What its work builds on. */
  from: Tip;
  /** Its work tree, while it has one. */
  path: string | null;
  /** The number, among all the goal's attempts, of its last one. */
  attempt: number;
  usage: WorkerUsage;
  /** What it has used of its share. A resume grants a new one. */
  used: WorkerUsage & { attempts: number };
}

/** How a backlog's file and its notes stand to git. */
export interface FileFacts {
  /** The file held uncommitted work of the user's, or is ignored, so it is marked on disk and in no commit. */
  isDraft: boolean;
  notes: "committed" | "draft" | "none";
  /** An earlier run's files, which the next commit takes along. */
  archive: string[];
}

/** The journal decides what has landed. Branches only follow it. */
export interface Queue {
  tasks: TaskRecord[];
  /** By `workKey`. */
  work: Record<string, TaskWork>;
  tip: Tip;
  /** The branch that follows the tip by fast-forward, or HEAD if that is detached. */
  branch: string;
  /** How far it has followed. */
  followed: Tip;
  /** During a rollback, the tip with the user's edits that it overwrites. Rolling back to this undoes it. */
  withEdits?: string | undefined;
  file: FileFacts | null;
  leftOut: LeftOut[];
  /** In words, the integrity signals that landed tasks were allowed. */
  allowed: string[];
  /** A team's work has reached the goal's workspace, where the later stages go on. */
  isDelivered: boolean;
}

/** The parts of a goal that its queue is read with. */
interface Queued {
  spec: Spec;
  queue: Queue | null;
  stages: Stage[] | null;
  planQuestion: string | null;
  result: Result | null;
  startCommit: string | null;
}

/** The prefix keeps an id such as `__proto__` an ordinary key. */
export const workKey = (id: string): string => `#${id}`;

export function queueOf({ queue }: Queued): Queue {
  if (!queue) throw new Error("The goal has no queue of tasks.");
  return queue;
}

export function taskWork({ queue }: Queued, id: string): TaskWork | undefined {
  return queue?.work[workKey(id)];
}

export function begunTasks({ queue }: Queued): [id: string, work: TaskWork][] {
  return Object.entries(queue?.work ?? {}).map(([key, work]) => [key.slice(1), work]);
}

export function taskNamed({ queue }: Queued, id: string): TaskRecord | undefined {
  return queue?.tasks.find((task) => task.id === id);
}

export function tasksThatAre({ queue }: Queued, ...states: Stage["state"][]): TaskRecord[] {
  return queue?.tasks.filter(({ state }) => states.includes(state)) ?? [];
}

/** Whether the goal's work is in its tasks' trees and on its line of commits, and not in its workspace. */
export function worksInTasks({ spec, queue }: Queued): boolean {
  return spec.backlog !== undefined || queue?.isDelivered === false;
}

/** Whether the scheduler takes the next step. A team has no queue until then. */
export function hasTasksDue(goal: Queued): boolean {
  const [plan, execute] = goal.stages ?? [];
  const isTeamDue =
    goal.spec.pipeline?.execution === "team" && plan?.state === "complete" && execute?.state === "active";
  return worksInTasks(goal) || (isTeamDue && !goal.queue);
}

export function isBehind({ tip, followed }: Queue): boolean {
  return tip.commit !== followed.commit;
}

/** The work with which the goal completes. */
export function resultOf({ result, queue, startCommit }: Queued): Result | null {
  if (!queue) return result;
  const { tip, leftOut } = queue;
  if (result) return { ...result, leftOut: distinct([...leftOut, ...result.leftOut]) };
  return { tree: tip.tree, ...(tip.commit !== startCommit && { commit: tip.commit }), leftOut, notes: [] };
}

export function distinct(leftOut: LeftOut[]): LeftOut[] {
  return [...new Map(leftOut.map((entry) => [entry.path, entry])).values()];
}

/** The goal's stages as hosts see them. */
export function stagesView(goal: Queued): Stage[] | null {
  const { queue, stages, planQuestion } = goal;
  const tasks = queue?.tasks.map(({ group: _, ...task }): TaskStage => {
    const work = taskWork(goal, task.id);
    return work ? { ...task, usage: work.usage } : task;
  });
  if (tasks && goal.spec.backlog) return tasks;
  if (!stages || (!tasks && !planQuestion)) return stages;
  return stages.map((stage): Stage => {
    if (stage.id === "execute" && tasks) return { ...stage, tasks };
    const reason = { code: "needs_input", message: "The plan waits for your approval." } as const;
    return stage.id === "plan" && planQuestion ? { ...stage, state: "blocked", reason } : stage;
  });
}
