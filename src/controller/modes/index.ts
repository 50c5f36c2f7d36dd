import { activeStage } from "../../goal/stages.ts";
import type { GoalState } from "../../goal/state.ts";
import { mainAttempt, workerAttempt } from "../runs/attempts.ts";
import type { Step } from "../step.ts";
import { verify } from "../verification/verify.ts";
import type { StagedMode, StageStrategy } from "./mode.ts";

const verifyGoal = (step: Step): ReturnType<StageStrategy["verify"]> => verify(step, step.goal.spec);
const SOLO: StageStrategy = { attempt: (step) => mainAttempt(step, false), verify: verifyGoal };
const WORKER: StageStrategy = { attempt: (step) => workerAttempt(step), verify: verifyGoal };

export async function stagedMode({ spec }: GoalState): Promise<StagedMode | undefined> {
  if (spec.mode === "pipeline") return (await import("./pipeline/index.ts")).pipeline;
  if (spec.mode === "backlog") return (await import("./tasks/backlog.ts")).backlog;
  return undefined;
}

/** After its last stage, a staged goal is a worker goal: its own verification comes last. */
export function courseOf(goal: GoalState, staged: StagedMode | undefined): StageStrategy {
  return staged?.course(activeStage(goal)?.id) ?? (goal.spec.mode === "solo" ? SOLO : WORKER);
}
