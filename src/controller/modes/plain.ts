// The two modes without stages.
import type { Judgement } from "../../goal/events.ts";
import { mainAttempt, workerAttempt } from "../runs/attempts.ts";
import type { Step } from "../step.ts";
import { verify } from "../verification/verify.ts";
import type { StageStrategy, WorkMode } from "./mode.ts";

const verifyGoal = (step: Step): Promise<Judgement> => verify(step, step.goal.spec);

export const workerStrategy: StageStrategy = { attempt: (step) => workerAttempt(step), verify: verifyGoal };

export const solo: WorkMode = { strategy: () => ({ attempt: (step) => mainAttempt(step, false), verify: verifyGoal }) };
export const worker: WorkMode = { strategy: () => workerStrategy };
