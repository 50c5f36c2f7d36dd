import type { GoalEvent, Judgement } from "../../goal/events.ts";
import type { GoalState } from "../../goal/state.ts";
import type { LimitsSpec, Reason } from "../../protocol/types.ts";
import type { ControllerContext } from "../context.ts";
import type { Step } from "../step.ts";
import type { Task } from "../verification/judges.ts";

/** Who works next, with what prompt, against which criteria. Both throw StepInterrupted if they cannot finish. */
export interface StageStrategy {
  attempt(step: Step): Promise<void>;
  verify(step: Step): Promise<Judgement>;
  /** What the user must approve before a stage that is met may end. */
  question?(step: Step): string | undefined;
}

/** Registers how to take back something that a request did, should the request fail later. */
export type OnFailure = (undo: () => Promise<void>) => void;

/** How a mode wants its goal to begin. */
export interface Opening {
  /** The branch to check out. */
  branch?: string | undefined;
  /** Whether a worktree leaves out the user's uncommitted work. */
  isFromBranchAlone?: boolean;
  /** Called once the workspace is ready. Returns the events that give the goal its stages or its tasks. */
  begin(goal: GoalState): Promise<GoalEvent[]>;
}

/** What the scheduler must know to work one task. */
export interface TaskBrief {
  title: string;
  /** The title with the task's id, where people know it by that. */
  commitTitle: string;
  /** What it is judged on. */
  task: Task;
  /** What the user asked for, if a model wrote the task. */
  usersTask?: Task;
  limits: LimitsSpec;
  /** What its worker is told beside the goal. `step` is the task's. */
  assignment(step: Step): Promise<string>;
}

/** Where the scheduler's tasks come from, and what is written down as they land. `goal` is always the whole goal. */
export interface TaskSource {
  /** Gives the goal its queue, if it has none yet. */
  open?(step: Step): Promise<void>;
  brief(context: ControllerContext, goal: GoalState, id: string): Promise<TaskBrief>;
  /** The files that the controller writes, and tasks do not. */
  ownFiles(context: ControllerContext, goal: GoalState): string[];
  /** Writes those files in the tree of a task that is about to be committed. `step` is the task's. */
  record?(step: Step, goal: GoalState, id: string): Promise<void>;
  /** Writes down, outside the commits, that a task has landed. */
  landed?(context: ControllerContext, goal: GoalState, id: string): Promise<void>;
  /** The events for what the user has changed in the list. Called before a task starts, and before one lands. */
  edits?(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]>;
  /** The same while no task runs. It also makes up for anything that `landed` could not write. */
  refresh?(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]>;
  /**
   * Called once every task has landed or is skipped. Returns the reason to stop, or undefined to go on with the loop.
   * After "verify", the last verification runs, and this is called again with its reason as `verified`.
   */
  finish(
    step: Step,
    state: { verified: Reason | undefined; whyBehind: string | undefined },
  ): Promise<Reason | "verify" | undefined>;
}

/** A way of working. The loop, its limits and its storage are the same for all. */
export interface WorkMode {
  /** Throws if the goal cannot begin, and changes nothing. */
  validate?(context: ControllerContext, goal: GoalState): Promise<void>;
  /** Whether the goal gets a worktree even if it asks for none. */
  needsWorktree?(context: ControllerContext, goal: Pick<GoalState, "spec">): Promise<boolean>;
  /** Called before the workspace is made. */
  open?(context: ControllerContext, goal: GoalState, onFailure: OnFailure): Promise<Opening>;
  /** Throws if what happened while the goal was stopped keeps it from going on. */
  resume?(context: ControllerContext, goal: GoalState, onFailure: OnFailure): Promise<GoalEvent[]>;
  /** Without a stage, it is asked about the goal's own verification. A backlog has none: the scheduler does it all. */
  strategy?(stageId: string | undefined): StageStrategy;
  tasks?: TaskSource;
}
