import { createQueue, type Queue } from "../../../async/queue.ts";
import { fenced, prompt } from "../../../prompts/index.ts";
import { messageOf } from "../../../protocol/errors.ts";
import type { Worktree } from "../../../protocol/types.ts";
import { digest, oneLine } from "../../../text/strings.ts";
import { isExpected } from "../../failures.ts";
import { StepInterrupted } from "../../interruption.ts";
import { workerAttempt } from "../../runs/attempts.ts";
import type { Step } from "../../step.ts";

export interface PlanTask {
  id: string;
  text: string;
  dependsOn?: string[];
}

const MERGE_ROUNDS = 3;

/** Works through `tasks` in parallel, each in a worktree, and merges each into the workspace as it ends. */
export async function teamAttempt(step: Step, tasks: PlanTask[], plan: string): Promise<void> {
  const waiting = new Set(tasks);
  const running = new Set<Promise<void>>();
  const failures: unknown[] = [];
  // Git takes locks on the repository, and a merge must see the one before it.
  const inTurn = createQueue();

  do {
    for (const task of waiting) {
      const { spec, mergedTasks } = step.goal;
      if (failures.length > 0 || running.size >= (spec.pipeline?.maxParallel ?? 1)) break;
      if (!(task.dependsOn ?? []).every((id) => mergedTasks.includes(id))) continue;
      waiting.delete(task);
      const job: Promise<void> = workOn(step, task, plan, inTurn)
        .catch((error: unknown) => void failures.push(error))
        .finally(() => running.delete(job));
      running.add(job);
    }
    if (running.size === 0) break;
    await Promise.race(running);
  } while (running.size > 0 || waiting.size > 0);
  if (failures.length > 0)
    throw failures.find((error) => error instanceof StepInterrupted && error.cause.kind === "stop") ?? failures[0];
}

function taskBranch(goalKey: string, task: PlanTask): string {
  return `goal/${goalKey}-task-${digest(task.id).slice(0, 6)}`;
}

async function workOn(step: Step, task: PlanTask, plan: string, inTurn: Queue): Promise<void> {
  const { git } = step.ports;
  const assignment = prompt("task", { task: fenced("task", `${task.id}: ${task.text}`), plan });
  const branch = taskBranch(step.goal.key, task);
  const { worktree: tree } = await inTurn(() => step.ports.worktrees.open(step, { branch, commit: "HEAD" }));
  const inTree = { cwd: tree.path, signal: step.signal };
  // A merge that a crash or a pause left half done is taken up where it stands.
  let conflicts = await git.conflicts(inTree);
  if (conflicts.length === 0) await workerAttempt(step, assignment, tree.path);
  // A task left unmerged goes to the next attempt, so that the attempt limit bounds this.
  for (let round = 0; round < MERGE_ROUNDS; round++) {
    if (conflicts.length > 0) {
      await workerAttempt(
        step,
        `${assignment}\n\n${prompt("conflict", { files: fenced("files", conflicts.join("\n")) })}`,
        tree.path,
      );
      if ((await git.conflicts(inTree)).length > 0) return;
    }
    conflicts = await inTurn(() => integrate(step, task, tree));
    if (conflicts.length === 0) return;
  }
}

/** Conflicts arise in the task's worktree, so the workspace only ever moves forward. */
async function integrate(step: Step, task: PlanTask, tree: Worktree): Promise<string[]> {
  const { git } = step.ports;
  const inTree = { cwd: tree.path, signal: step.signal };
  try {
    await git.commit(inTree, oneLine(`${task.id}: ${task.text}`, 72));
    const conflicts = await git.merge(inTree, (await git.head(step))?.commit ?? "HEAD");
    if (conflicts.length > 0) return conflicts;
    await git.merge(step, tree.branch);
  } catch (error) {
    if (!isExpected(error)) throw error;
    throw StepInterrupted.stop(
      "worker_error",
      `Task ${task.id} could not be merged from ${tree.path}. ${messageOf(error)} Fix the cause, then resume.`,
    );
  }
  step.record({ type: "taskMerged", id: task.id });
  await step.ports.worktrees.remove(step, tree, { force: true, deleteBranch: true });
  return [];
}
