import { loadInTurn } from "../../async/lazy.ts";
import { mainAttempt, workerAttempt } from "../runs/attempts.ts";
import type { StageStrategy, WorkMode } from "./mode.ts";

/** Loaded after the first attempt, so that neither opening a session nor that attempt waits for it. */
const verifyGoal: StageStrategy["verify"] = async (step) =>
  (await loadInTurn(() => import("../verification/verify-goal.ts"))).verifyGoal(step);

export const workerStrategy: StageStrategy = { attempt: (step) => workerAttempt(step), verify: verifyGoal };

export const solo: WorkMode = { strategy: () => ({ attempt: (step) => mainAttempt(step, false), verify: verifyGoal }) };
export const worker: WorkMode = { strategy: () => workerStrategy };
