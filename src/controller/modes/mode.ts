import type { GoalEvent, Judgement } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import type { ControllerContext } from "../context.ts";
import type { Step } from "../step.ts";

/** Who works next, with what prompt, against which criteria. Both throw StepInterrupted if they cannot finish. */
export interface StageStrategy {
  attempt(step: Step): Promise<void>;
  verify(step: Step): Promise<Judgement>;
}

/** Registers how to take back something that a request did, should the request fail later. */
export type OnFailure = (undo: () => Promise<void>) => void;

/** A way of working. The loop, its limits and its storage are the same for all. */
export interface WorkMode {
  /** Throws if the goal cannot begin, and changes nothing. Returns the branch that it must work on, if any. */
  validate?(context: ControllerContext, goal: GoalState): Promise<string | undefined>;
  /** Whether its worktree leaves out the user's uncommitted work. */
  startsFromCommit?(goal: GoalState): boolean;
  /** Called once the workspace is ready. Returns the events that give the goal its stages. */
  begin?(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]>;
  /** Throws if what happened while the goal was stopped keeps it from going on. */
  resume?(context: ControllerContext, goal: GoalState, onFailure: OnFailure): Promise<GoalEvent[]>;
  /** Without a stage, it is asked about the goal's own verification. */
  strategy(stageId: string | undefined): StageStrategy;
}
