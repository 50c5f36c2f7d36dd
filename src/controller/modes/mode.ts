import type { GoalState } from "../../goal/state.ts";
import type { Judgement } from "../../goal/transitions.ts";
import type { ControllerContext, Step } from "../step.ts";

/** Who works next, with what prompt, against which criteria. Both throw a setback if they cannot finish. */
export interface StageStrategy {
  attempt(step: Step): Promise<void>;
  verify(step: Step): Promise<Judgement>;
}

/** A way of working in stages. The loop, its limits and its storage are the same for all. */
export interface StagedMode {
  /** Throws if the goal cannot begin, and changes nothing. Returns the branch that it must work on, if any. */
  validate(context: ControllerContext, goal: GoalState): Promise<string | undefined>;
  /** The goal with its stages. Its workspace is ready. */
  begin(context: ControllerContext, goal: GoalState): Promise<GoalState>;
  /** Throws if what happened while the goal was stopped keeps it from going on. */
  resume(context: ControllerContext, goal: GoalState): Promise<GoalState>;
  /** Without a stage, it is asked about the goal's own verification. undefined leaves that as in worker mode. */
  course(stageId: string | undefined): StageStrategy | undefined;
}
