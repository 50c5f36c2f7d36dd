import { activeStage } from "../../goal/stages.ts";
import type { GoalState } from "../../goal/state.ts";
import { mainAttempt, workerAttempt } from "../attempts.ts";
import type { Step } from "../step.ts";
import { verify } from "../verification.ts";
import type { Course, StagedMode } from "./mode.ts";

const verifyGoal = (step: Step): ReturnType<Course["verify"]> => verify(step, step.goal.spec);
const SOLO: Course = { attempt: (step) => mainAttempt(step, false), verify: verifyGoal };
const WORKER: Course = { attempt: (step) => workerAttempt(step), verify: verifyGoal };

export async function stagedMode({ spec }: GoalState): Promise<StagedMode | undefined> {
  if (spec.mode === "pipeline") return (await import("./pipeline.ts")).pipeline;
  if (spec.mode === "backlog") return (await import("./backlog.ts")).backlog;
  return undefined;
}

/** After its last stage, a staged goal is a worker goal: its own verification comes last. */
export function courseOf(goal: GoalState, staged: StagedMode | undefined): Course {
  return staged?.course(activeStage(goal)?.id) ?? (goal.spec.mode === "solo" ? SOLO : WORKER);
}
