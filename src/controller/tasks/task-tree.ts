// Gives a task a work tree, and puts its work on top of what has landed.
import type { Judgement } from "../../goal/events.ts";
import { worktreeOptions } from "../../goal/spec.ts";
import { queueOf, type Tip } from "../../goal/tasks/queue.ts";
import { prompt } from "../../prompts/index.ts";
import type { Reason } from "../../protocol/types.ts";
import { checkoutOf } from "../context.ts";
import { setupCommands, setupFailure } from "../verification/baseline.ts";
import { runCommands } from "../verification/checks.ts";
import { protectionInTask } from "../verification/protection.ts";
import { listOf } from "../verification/signals/signal.ts";
import { filesOf } from "../work/places.ts";
import { changedPaths } from "../work/trees.ts";
import type { TaskStep } from "./task-step.ts";

/** Gives the task's tree the files of a snapshot, or only `paths` of it. What no snapshot holds stays. */
export async function lay(step: TaskStep, tree: string, paths?: string[]): Promise<void> {
  const { snapshots } = step.ports;
  const place = filesOf(step, step.goal);
  const now = (await snapshots.take(place)).tree;
  const changed = (await changedPaths(step, place, now, tree)).filter((path) => paths?.includes(path) ?? true);
  if (changed.length === 0) return;
  await snapshots.restore(place, tree, changed);
  // Otherwise a new file would be taken for the output of the next check.
  await step.history.takeSnapshot(step, step.goal, { start: tree });
}

export async function protectFiles(step: TaskStep, tree: string): Promise<void> {
  const { task, wholeGoal, shared } = step;
  task.protectedBy = wholeGoal.protection?.baselineFile;
  task.protection = await protectionInTask(step, wholeGoal, tree, shared.source.ownFiles(step, wholeGoal));
}

export function conflictIn(paths: string[], tree: string, ownTree?: string): Judgement {
  const evidence = [
    prompt("conflict", { files: listOf(paths) }),
    ownTree && prompt("conflict-unmarked", { tree: ownTree }),
  ];
  return {
    findings: [{ id: "merge", state: "unmet", by: "check", evidence: evidence.filter(Boolean).join("\n") }],
    tree,
  };
}

/** The task's work, which is the snapshot `tree`, merged with `tip`. The controller's own files are the tip's. */
export async function mergedWith(
  step: TaskStep,
  tip: Tip,
  tree: string,
): Promise<{ tree: string; conflict?: Judgement }> {
  const { from } = step.work;
  if (from.tree === tip.tree) return { tree };
  if (tree === from.tree) return { tree: tip.tree };
  const place = filesOf(step, step.goal);
  const ownFiles = step.shared.source.ownFiles(step, step.wholeGoal);
  const theirs = await step.ports.snapshots.overlay(place, tree, from.tree, ownFiles);
  const merged = await step.ports.branches.merge(place, { base: from.tree, ours: tip.tree, theirs });
  const conflict = merged.conflicts.length > 0 && conflictIn(merged.conflicts, merged.tree, tree);
  return { tree: merged.tree, ...(conflict && { conflict }) };
}

/** What a task made and no commit took, such as a .env, is still there for later ones. The user's own copy wins. */
async function restoreSecrets(step: TaskStep, tree: string): Promise<void> {
  const { snapshots } = step.ports;
  const place = filesOf(step, step.goal);
  const present = (await snapshots.take(place)).leftOut.map(({ path }) => path);
  await snapshots.restoreSecrets(place, tree, present);
}

/** A tree with the tip's files. One that another task has used keeps what was installed in it. */
async function openTree(step: TaskStep, tip: Tip): Promise<Reason | undefined> {
  const { ports, task, shared, goal } = step;
  const used = shared.freeTrees.pop();
  const { copy } = worktreeOptions(goal.spec);
  const goalFolder = ports.history.folderOf(step.wholeGoal);
  // The tree outlives this step, so it takes the scheduler's signal.
  task.tree = used ?? (await ports.worktrees.scratch(checkoutOf(shared.parent), tip.tree, copy, goalFolder));
  await ports.branches.standAt(step, tip.commit);
  if (!used) {
    await restoreSecrets(step, tip.tree);
    const findings = await runCommands(step, setupCommands(goal.spec));
    const failure = setupFailure(step, findings);
    if (failure) return failure;
    if (findings.length > 0) await ports.snapshots.setAsideCheckOutput(filesOf(step, step.goal));
  }
  await lay(step, tip.tree);
  return undefined;
}

/** A task's first step, also after a stop: it gets a tree, with its work so far on top of the tip. */
export async function enterTree(step: TaskStep): Promise<Reason | undefined> {
  const { tip } = queueOf(step.wholeGoal);
  const { from, trees } = step.work;
  const failure = await openTree(step, tip);
  if (failure) return failure;
  await protectFiles(step, tip.tree);

  const { tree, conflict } = await mergedWith(step, tip, trees?.latest ?? from.tree);
  if (tree !== tip.tree) await lay(step, tree);
  if (trees) await restoreSecrets(step, trees.latest);
  step.decideForGoal([{ type: "taskPlaced", id: step.task.id, from: tip, tree, path: step.cwd }]);
  if (conflict) step.decide({ type: "judged", judgement: conflict });
  const { baseline } = step.goal;
  if (!baseline) return undefined;
  // The record of the dependencies was of another tree.
  const survey = await step.ports.integrity.survey(filesOf(step, step.goal));
  step.decide({ type: "baselineNoted", baseline: { ...baseline, survey } });
  return undefined;
}
