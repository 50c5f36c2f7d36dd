// A pipeline's team: the plan's tasks go through the scheduler, and their work then into the goal's workspace.
import type { GoalEvent } from "../../../goal/events.ts";
import { TASK_ATTEMPTS } from "../../../goal/spec.ts";
import type { GoalState } from "../../../goal/state.ts";
import { queueOf } from "../../../goal/tasks/queue.ts";
import { fenced, prompt } from "../../../prompts/index.ts";
import { GoalError } from "../../../protocol/errors.ts";
import type { Reason } from "../../../protocol/types.ts";
import type { ControllerContext } from "../../context.ts";
import type { Step } from "../../step.ts";
import { repeatableChecks } from "../../verification/checks.ts";
import { listOf } from "../../verification/signals/signal.ts";
import { isOnBranch, landingBranch } from "../../work/branch.ts";
import { filesOf } from "../../work/places.ts";
import { advanced, changedPaths, userEditEvents, withUserEdits } from "../../work/trees.ts";
import type { TaskSource } from "../mode.ts";
import { planOf, tasksOf } from "../pipeline/plan.ts";
import { recordOf } from "./backlog-list.ts";
import { workOfFormat1Task } from "./format-1.ts";

/** A queue of the plan's tasks at the workspace's HEAD. `tree` is the snapshot that they start from. */
export async function teamOpening(context: ControllerContext, goal: GoalState, tree?: string): Promise<GoalEvent[]> {
  const { git, branches } = context.ports;
  const place = filesOf(context, goal);
  const commit = (await git.head(place))?.commit;
  if (!commit) throw new GoalError("unavailable", "A team needs a git repository with a commit.");
  const tip = { commit, tree: tree ?? (await branches.filesOf(place, commit)) };
  const merged = goal.beforeQueue?.merged ?? [];
  const tasks = tasksOf(context.ledger, goal).map(({ text, ...task }) => ({
    ...recordOf({ ...task, title: text }),
    ...(merged.includes(task.id) && { state: "complete" as const }),
  }));
  const events: GoalEvent[] = [
    { type: "queueOpened", tip, branch: await branches.current(place), file: null },
    { type: "tasksListed", tasks },
  ];
  for (const { id, state } of goal.beforeQueue && tree ? tasks : []) {
    if (state === "pending") events.push(...(await workOfFormat1Task(context, goal, id, tip)));
  }
  return events;
}

/** Usually the branch has brought the files already. Where uncommitted work held it back, they are merged with that. */
async function deliver(step: Step): Promise<Reason | undefined> {
  const { goal, ports } = step;
  const { branch, followed, tip } = queueOf(goal);
  const ask = (message: string): Reason => ({ code: "needs_input", message });
  if (!goal.trees) throw new Error("A team has no snapshots.");
  if (!(await isOnBranch(step, goal)))
    return ask(`The team's work is on ${branch}. Switch ${step.cwd} back to it, then resume.`);

  const place = filesOf(step, goal);
  const edits = await withUserEdits(step, goal, { ...goal.trees, latest: followed.tree });
  const now = edits.trees.latest;
  const { tree, conflicts } = await ports.branches.merge(place, { base: followed.tree, ours: now, theirs: tip.tree });
  if (conflicts.length > 0) {
    const remedy = `Stash or undo them, then resume. The work is on ${landingBranch(goal)}.`;
    return ask(`The team's work conflicts with your edits to ${listOf(conflicts)} in ${step.cwd}. ${remedy}`);
  }
  await ports.snapshots.restore(place, tree, await changedPaths(step, place, now, tree));
  step.decide(...userEditEvents(step, goal, { ...edits, trees: advanced(edits.trees, tree) }), {
    type: "queueDelivered",
  });
  return undefined;
}

export const team: TaskSource = {
  ownFiles: () => [],
  finish: deliver,

  async open(step) {
    const { goal } = step;
    if (!goal.queue) step.decide(...(await teamOpening(step, goal, goal.trees?.latest)));
  },

  async brief(context, goal, id) {
    const { spec, baseline } = goal;
    const title = tasksOf(context.ledger, goal).find((task) => task.id === id)?.text ?? id;
    const objective = `${id}: ${title}`;
    // A check that failed before the work may need the whole plan. One that passed must go on passing.
    const passed = (baseline?.findings ?? []).filter(({ state }) => state === "met").map((finding) => finding.id);
    return {
      title,
      commitTitle: objective,
      task: { objective, criteria: repeatableChecks(spec.criteria).filter((check) => passed.includes(check.id)) },
      usersTask: spec,
      limits: { attempts: Math.min(TASK_ATTEMPTS, spec.limits.attempts ?? Infinity) },
      assignment: async () =>
        prompt("task", { task: fenced("task", objective), plan: planOf({ ledger: context.ledger, goal }) }),
    };
  },
};
