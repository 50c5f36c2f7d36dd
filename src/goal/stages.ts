import { GoalError } from "../protocol/errors.ts";
import type { PipelineSpec, Stage } from "../protocol/types.ts";
import type { GoalState } from "./state.ts";
import { tasksThatAre } from "./tasks/queue.ts";
import { skipped } from "./tasks/transitions.ts";

const PLAN_ROUNDS = 5;

/** `options[0]` is the option whose `false` leaves the stage out. */
const PIPELINE = [
  { id: "plan", title: "Plan", options: ["planning", "deliberate"] },
  { id: "execute", title: "Execute", options: ["execution", "maxParallel"] },
  { id: "verify", title: "Verify", options: ["verification"] },
  { id: "qa", title: "QA", options: ["qa"] },
] as const;

/** undefined once the stages are over and the goal's own verification is left, and in modes without stages. */
export function activeStage({ stages }: GoalState): Stage | undefined {
  return stages?.find(({ state }) => state === "active");
}

function pipelineStageId(goal: GoalState): string | undefined {
  return goal.spec.mode === "pipeline" ? activeStage(goal)?.id : undefined;
}

export function stageAttemptCap(goal: GoalState): number | null {
  const id = pipelineStageId(goal);
  const review = goal.spec.pipeline?.verification;
  return id === "plan" ? PLAN_ROUNDS : id === "verify" && review ? review.maxIterations : null;
}

/** Gives the goal these stages, and begins the first pending one unless one is active. */
function withStages(goal: GoalState, stages: Stage[]): GoalState {
  if (stages.some(({ state }) => state === "active")) return { ...goal, stages };
  const first = stages.find(({ state }) => state === "pending");
  const next = {
    ...goal,
    stages: stages.map((stage): Stage => (stage === first ? { ...stage, state: "active" } : stage)),
  };
  const id = pipelineStageId(next);
  // These judge work that is already there, so they begin with a verification.
  const verificationPending = !first || id === "verify" || id === "qa";
  return {
    ...next,
    verificationPending,
    // Reaching a new stage is progress, whatever the last attempt did.
    madeProgress: true,
    allowanceFrom: { ...goal.allowanceFrom, attempts: goal.attempts },
    streaks: { ...goal.streaks, noProgress: 0, sameBlocker: 0, onlyUnknown: 0 },
    ...(!goal.reason && { activity: verificationPending ? "verifying" : "working", waitingFor: null }),
  };
}

/** A team's open tasks end with its stage. */
export function stageEnded(goal: GoalState, state: "complete" | "skipped"): GoalState {
  const open = tasksThatAre(goal, "pending", "active", "blocked").map(({ id }) => id);
  return withStages(
    { ...open.reduce(skipped, goal), planQuestion: null },
    (goal.stages ?? []).map((stage) => (stage.state === "active" ? { ...stage, state } : stage)),
  );
}

/** A plan that is sent back gets as many rounds again. */
export function planAnswered(goal: GoalState, isApproved: boolean): GoalState {
  if (isApproved) return stageEnded(goal, "complete");
  return { ...goal, planQuestion: null, allowanceFrom: { ...goal.allowanceFrom, attempts: goal.attempts } };
}

function stagesBegun(goal: GoalState): number {
  if (!goal.stages) return 0;
  const index = goal.stages.findIndex(({ state }) => state === "active");
  if (index < 0) return goal.stages.length;
  const neverStarted = goal.attempts === 0 && goal.reason !== null;
  return neverStarted ? index : index + 1;
}

/** The goal with the stages that its pipeline options call for. Stages that have begun stay as they are. */
export function withPipelineStages(goal: GoalState): GoalState {
  const { pipeline } = goal.spec;
  if (!pipeline) return goal;
  const begun = goal.stages?.slice(0, stagesBegun(goal)) ?? [];
  const rest = PIPELINE.slice(begun.length).map(
    ({ id, title, options }): Stage => ({
      id,
      title,
      state: pipeline[options[0]] === false ? "skipped" : "pending",
      attempts: 0,
    }),
  );
  return rest.length > 0 ? withStages(goal, [...begun, ...rest]) : goal;
}

/** `change` with the options of stages that have begun held at their values. Asking for others is refused. */
export function keepingBegunOptions(goal: GoalState, change: PipelineSpec): PipelineSpec {
  const held = PIPELINE.slice(0, stagesBegun(goal)).flatMap(({ id, options }) =>
    options.map((option) => {
      const [current, asked] = [goal.spec.pipeline?.[option], change[option]];
      const merged = typeof asked === "object" && typeof current === "object" ? { ...current, ...asked } : asked;
      if (merged !== undefined && JSON.stringify(merged) !== JSON.stringify(current)) {
        throw new GoalError("invalid_state", `The ${id} stage has begun, so pipeline.${option} can no longer change.`);
      }
      return [option, current];
    }),
  );
  return { ...change, ...Object.fromEntries(held) };
}
