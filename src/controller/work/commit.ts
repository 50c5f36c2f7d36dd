// Commits a goal's changes on the branch of its own worktree.
import type { GoalState } from "../../goal/state.ts";
import type { Result } from "../../goal/work.ts";
import { oneLine } from "../../text/strings.ts";
import type { ControllerContext } from "../context.ts";
import type { CommitResult, CommitTitle, GoalWork } from "../ports/worktrees.ts";
import { filesOf, hasOwnWorktree } from "./places.ts";

export type Refusal = Exclude<CommitResult, { kind: "committed" | "nothing" }>;

const USER_WORK_BENEATH =
  "The goal's changes build on your uncommitted work, which is a labelled commit beneath them. Use goal/accept, not git merge.";
const NO_IDENTITY = "Nothing was committed, since git has no user.name or user.email. Set them, then use goal/accept.";

export function titleOf({ id, spec, followUps }: GoalState): CommitTitle {
  return { title: followUps.at(-1) ?? spec.objective, template: spec.commitMessage, id };
}

/** The goal's changes up to `tree`. undefined unless it has a worktree of its own. */
export function workOf(context: ControllerContext, goal: GoalState, tree: string): GoalWork | undefined {
  const { trees, startCommit, earlierResults } = goal;
  if (!trees || !startCommit || !hasOwnWorktree(context, goal)) return undefined;
  // What a team's later stages change is committed on top of its tasks.
  const landed = goal.queue?.isDelivered && goal.queue.tip.commit !== startCommit ? [goal.queue.tip] : [];
  return { startCommit, startTree: trees.start, tree, earlier: [...landed, ...earlierResults] };
}

/** undefined if the goal has nothing of its own to commit on. */
export async function commitWork(
  context: ControllerContext,
  goal: GoalState,
  tree: string,
): Promise<Result | Refusal | undefined> {
  const work = workOf(context, goal, tree);
  if (!work || !goal.workspace) return undefined;
  const request = { ...work, ...titleOf(goal), branch: goal.workspace.branch };
  const made = await context.ports.worktrees.commit(filesOf(context, goal), request);
  if (made.kind === "nothing") return { tree, leftOut: made.leftOut, notes: [] };
  if (made.kind === "committed") {
    return { tree, commit: made.commit, leftOut: made.leftOut, notes: made.userWorkBeneath ? [USER_WORK_BENEATH] : [] };
  }
  // Machines that only run goals often have no identity, and the work is no less done there.
  return made.kind === "cannot_commit" && made.cause === "identity"
    ? { tree, leftOut: [], notes: [NO_IDENTITY] }
    : made;
}

export function describeRefusal(refusal: Refusal): string {
  const output = oneLine(refusal.output, 1000);
  switch (refusal.kind) {
    case "hook_refused":
      return `A hook refused the commit: ${output}`;
    case "title_refused":
      return `A hook refused the commit's title, ${JSON.stringify(refusal.title)}: ${output} Set commitMessage to one that it takes.`;
    case "cannot_commit":
      return `The commit could not be signed: ${output}`;
  }
}
