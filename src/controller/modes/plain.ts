import { mainAttempt, workerAttempt } from "../runs/attempts.ts";
import { verifyGoal } from "../verification/verify-goal.ts";
import type { StageStrategy, WorkMode } from "./mode.ts";

export const workerStrategy: StageStrategy = { attempt: (step) => workerAttempt(step), verify: verifyGoal };

export const solo: WorkMode = { strategy: () => ({ attempt: (step) => mainAttempt(step, false), verify: verifyGoal }) };
export const worker: WorkMode = { strategy: () => workerStrategy };
