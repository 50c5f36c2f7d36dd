// plan → execute → verify → QA

import type { GoalState } from "../../../goal/state.ts";
import { taskNamed } from "../../../goal/tasks/queue.ts";
import { paragraphs, prompt } from "../../../prompts/index.ts";
import { GoalError } from "../../../protocol/errors.ts";
import { truncate } from "../../../text/strings.ts";
import type { ControllerContext } from "../../context.ts";
import { workspaceOf } from "../../context.ts";
import { workerAttempt } from "../../runs/attempts.ts";
import type { Step } from "../../step.ts";
import { repeatableChecks } from "../../verification/checks.ts";
import { evidenceOf } from "../../verification/evidence.ts";
import { judge } from "../../verification/judges.ts";
import { verify } from "../../verification/verify.ts";
import type { StageStrategy, WorkMode } from "../mode.ts";
import { workerStrategy } from "../plain.ts";
import { assertUnclaimed } from "../tasks/claims.ts";
import { team, teamOpening } from "../tasks/team.ts";
import { planning, planOf, rejectingDoubt, tasksOf } from "./plan.ts";

function workFromPlan(step: Step, name: "execute" | "fix"): Promise<void> {
  const plan = planOf(step);
  return workerAttempt(step, plan && prompt(name, { plan }));
}

/** With a team, this follows once its tasks have landed. */
const execution: StageStrategy = {
  attempt: (step) => workFromPlan(step, step.goal.queue ? "fix" : "execute"),
  verify(step) {
    const { goal, ledger } = step;
    const tasks = planOf(step)
      ? tasksOf(ledger, goal).filter(({ id }) => taskNamed(goal, id)?.state !== "skipped")
      : [];
    const criteria = tasks.map(({ id, text }) => ({ id: `task:${id}`, text }));
    return verify(step, { objective: goal.spec.objective, criteria });
  },
};

const review: StageStrategy = {
  attempt: (step) => workFromPlan(step, "fix"),
  async verify(step) {
    const evidence = async (room: number): Promise<string> =>
      paragraphs(
        truncate(planOf(step), Math.floor(room / 2)),
        await evidenceOf(step, { checks: [], tree: undefined }, room / 2),
      );
    const { findings } = await judge(step, { role: "reviewer", task: step.goal.spec, ids: ["review"], evidence });
    return { findings: findings.map(rejectingDoubt) };
  },
};

const qa: StageStrategy = {
  attempt: (step) => workFromPlan(step, "fix"),
  async verify(step) {
    const own = repeatableChecks(step.goal.spec.criteria);
    const project = new Map(
      [...step.ports.projectChecks(step.cwd), ...step.goal.projectChecks].map((found) => [found.id, found]),
    );
    const criteria = own.length > 0 ? own : [...project.values()];
    // With no findings, the stage counts as skipped.
    if (criteria.length === 0) return { findings: [] };
    return verify(step, { objective: step.goal.spec.objective, criteria }, { checksOnly: true });
  },
};

const STRATEGIES: Record<string, StageStrategy> = { plan: planning, execute: execution, verify: review, qa };

function hasExecuted({ stages }: GoalState): boolean {
  return stages?.some(({ id, state }) => id === "execute" && state !== "pending" && state !== "active") ?? false;
}

/** A team makes commits, so it needs git. */
async function validateTeam(context: ControllerContext, goal: GoalState): Promise<void> {
  if (goal.spec.pipeline?.execution !== "team" || hasExecuted(goal)) return;
  const { git, snapshots } = context.ports;
  const place = workspaceOf(context, goal);
  if (!(await git.head(place))?.commit || !(await snapshots.isPossible(place))) {
    throw new GoalError("unavailable", "A team needs a git repository with a commit.");
  }
  await git.assertCanCommit(place);
  await assertUnclaimed(context, goal, goal.queue?.branch);
}

export const pipeline: WorkMode = {
  tasks: team,
  validate: validateTeam,
  open: async (context) => ({
    begin: async (goal) => [
      { type: "pipelineBegan", projectChecks: context.ports.projectChecks(workspaceOf(context, goal).cwd) },
    ],
  }),
  async resume(context, goal) {
    await validateTeam(context, goal);
    // The goal's last commit must go on top of those that a team of format 1 has merged.
    const hasOldCommits = !!goal.beforeQueue?.merged.length && hasExecuted(goal);
    return hasOldCommits ? [...(await teamOpening(context, goal)), { type: "queueDelivered" }] : [];
  },
  strategy: (stageId) => STRATEGIES[stageId ?? ""] ?? workerStrategy,
};
