// The goal's own verification, which ends in a commit where the goal has a worktree.
import type { Judgement } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import type { Criterion } from "../../protocol/types.ts";
import { EVIDENCE_CHARS, truncate } from "../../text/strings.ts";
import { StepInterrupted } from "../interruption.ts";
import type { Step } from "../step.ts";
import { commitWork, describeRefusal, type Refusal } from "../work/commit.ts";
import { hasOwnWorktree } from "../work/places.ts";
import { repeatableChecks } from "./checks.ts";
import { setupObstacle } from "./obstacles.ts";
import { verify } from "./verify.ts";

async function commit(step: Step, tree: string): Promise<Judgement> {
  const made = await commitWork(step, step.goal, tree);
  if (!made || !("kind" in made)) {
    if (made) step.decide({ type: "resultCommitted", result: made });
    return { findings: [] };
  }
  return afterRefusal(made);
}

/** What a hook found goes back to a worker. Any other refusal stops the goal. */
export function afterRefusal(made: Refusal): Judgement {
  const message = `${describeRefusal(made)} Fix the cause, then resume.`;
  if (made.kind !== "hook_refused") throw StepInterrupted.stop("setup_error", message);
  const evidence = `A hook refused the commit. Fix what it found, and do not commit yourself.\n${made.output}`;
  return {
    findings: [{ id: "commit", state: "unmet", by: "check", evidence: truncate(evidence, EVIDENCE_CHARS, 0.3) }],
    obstacle: setupObstacle(made.output, `Three attempts in a row ended the same way. ${message}`),
  };
}

/** The project's checks that a pipeline's QA stage ran, unless it has only just done so on these files. */
function checksOfQa({ stages, spec, verdict, projectChecks }: GoalState): Criterion[] {
  const hasRun = spec.pipeline && stages?.some(({ id, state }) => id === "qa" && state === "complete");
  if (!hasRun || verdict?.stage === "qa" || repeatableChecks(spec.criteria).length > 0) return [];
  return projectChecks.filter(({ id }) => !spec.criteria.some((criterion) => criterion.id === id));
}

export function verifyGoal(step: Step): Promise<Judgement> {
  const { goal } = step;
  const { objective, criteria } = goal.spec;
  return verify(
    step,
    { objective, criteria: [...criteria, ...checksOfQa(goal)] },
    { needsClaim: criteria.length === 0, ...(hasOwnWorktree(step, goal) && { commit: (tree) => commit(step, tree) }) },
  );
}
