// plan → execute → verify → QA

import type { GoalState } from "../../../goal/state.ts";
import { paragraphs, prompt } from "../../../prompts/index.ts";
import { GoalError } from "../../../protocol/errors.ts";
import type { Finding } from "../../../protocol/types.ts";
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
import { assertNothingUncommitted } from "../tasks/clean-tree.ts";
import { type PlanTask, teamAttempt } from "../tasks/team.ts";
import { planning, planOf, rejectingDoubt, tasksOf } from "./plan.ts";

const isTeam = ({ spec }: GoalState): boolean => spec.pipeline?.execution === "team";
const plannedTasks = (step: Step): PlanTask[] => (planOf(step) ? tasksOf(step.ledger, step.goal) : []);

function unmergedTasks(step: Step): PlanTask[] {
  return isTeam(step.goal) ? plannedTasks(step).filter(({ id }) => !step.goal.mergedTasks.includes(id)) : [];
}

function workFromPlan(step: Step, name: "execute" | "fix"): Promise<void> {
  const plan = planOf(step);
  return workerAttempt(step, plan && prompt(name, { plan }));
}

const execution: StageStrategy = {
  attempt(step) {
    const tasks = unmergedTasks(step);
    return tasks.length > 0
      ? teamAttempt(step, tasks, planOf(step))
      : workFromPlan(step, step.goal.mergedTasks.length > 0 ? "fix" : "execute");
  },
  async verify(step) {
    const findings = unmergedTasks(step).map(
      ({ id }): Finding => ({ id: `task:${id}`, state: "unmet", by: "check", evidence: "It is not merged yet." }),
    );
    if (findings.length > 0) return { findings };
    const criteria = plannedTasks(step).map(({ id, text }) => ({ id: `task:${id}`, text }));
    return verify(step, { objective: step.goal.spec.objective, criteria });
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

/** A team commits and merges, so it needs git and a workspace with none of the user's work lying in it. */
async function validateTeam(context: ControllerContext, goal: GoalState): Promise<void> {
  const executed = goal.stages?.some(({ id, state }) => id === "execute" && state !== "pending" && state !== "active");
  if (!isTeam(goal) || executed) return;
  const place = workspaceOf(context, goal);
  if (!(await context.ports.git.head(place))?.commit) {
    throw new GoalError("unavailable", "A team needs a git repository with a commit.");
  }
  await context.ports.git.assertCanCommit(place);
  const getsWorktree = goal.spec.worktree && !goal.workspace && !(await context.ports.worktrees.enclosing(place));
  if (!getsWorktree && goal.mergedTasks.length === 0)
    assertNothingUncommitted(await context.ports.git.uncommitted(place), place.cwd);
}

export const pipeline: WorkMode = {
  validate: (context, goal) => validateTeam(context, goal).then(() => undefined),
  startsFromCommit: isTeam,
  async begin(context, goal) {
    return [{ type: "pipelineBegan", projectChecks: context.ports.projectChecks(workspaceOf(context, goal).cwd) }];
  },
  resume: (context, goal) => validateTeam(context, goal).then(() => []),
  strategy: (stageId) => STRATEGIES[stageId ?? ""] ?? workerStrategy,
};
