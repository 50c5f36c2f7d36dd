// Where a goal's snapshots are taken and read.
import type { GoalState } from "../../goal/state.ts";
import { type ControllerContext, checkoutOf, workspaceOf } from "../context.ts";
import type { SnapshotOwner, SnapshotPlace } from "../ports/snapshots.ts";

/** Whether the goal works apart from the user's files. A linked worktree that Pi itself runs in is the user's. */
export function hasOwnWorktree({ ports }: Pick<ControllerContext, "ports">, goal: GoalState): boolean {
  return goal.workspace !== null && goal.workspace.path !== ports.cwd;
}

function ownerOf({ ports }: ControllerContext, goal: GoalState): SnapshotOwner {
  return { key: goal.key, folder: ports.history.folderOf(goal) };
}

/** The goal's files. */
export function filesOf(context: ControllerContext, goal: GoalState): SnapshotPlace {
  return {
    ...workspaceOf(context, goal),
    owner: ownerOf(context, goal),
    coversRepository: hasOwnWorktree(context, goal) || goal.spec.backlog !== undefined,
  };
}

/** A task's work tree, whose folder is `cwd`. */
export function taskFilesOf(context: ControllerContext, goal: GoalState, cwd: string): SnapshotPlace {
  return { ...filesOf(context, goal), cwd, coversRepository: true };
}

/** The user's checkout. It shares its trees with the worktree, so they can be read here after that is gone. */
export function homeOf(context: ControllerContext, goal: GoalState): SnapshotPlace {
  return { ...filesOf(context, goal), ...checkoutOf(context) };
}
