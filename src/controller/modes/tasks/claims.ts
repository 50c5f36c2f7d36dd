// Two goals must not work one task file, or land on one branch, at the same time.
import { resolve } from "node:path";
import type { GoalState } from "../../../goal/state.ts";
import { queueOf } from "../../../goal/tasks/queue.ts";
import { GoalError } from "../../../protocol/errors.ts";
import { type ControllerContext, checkoutOf } from "../../context.ts";
import { StepInterrupted } from "../../interruption.ts";
import type { Claimant } from "../../ports/branches.ts";

function namesOf({ ports }: ControllerContext, { spec }: GoalState, branch: string | undefined): string[] {
  const file = spec.backlog?.file;
  const ofBranch = branch === "HEAD" ? `HEAD of ${ports.cwd}` : `branch ${branch}`;
  return [...(file ? [`file ${resolve(ports.cwd, file)}`] : []), ...(branch ? [ofBranch] : [])];
}

const takenBy = ({ id }: Claimant): string =>
  `Goal ${id}, in another Pi, is working this backlog or landing on its branch. Wait for it to end, or stop it.`;

/** This session's own goal does not count, since a new one replaces it. */
export async function assertUnclaimed(
  context: ControllerContext,
  goal: GoalState,
  branch: string | undefined,
): Promise<void> {
  const other = await context.ports.branches.claimant(checkoutOf(context), namesOf(context, goal, branch));
  if (other && other.key !== context.ledger.goal?.key) throw new GoalError("invalid_state", takenBy(other));
}

/** Returns the way to give the claim up. */
export async function claimQueue(context: ControllerContext, goal: GoalState): Promise<() => void> {
  const names = namesOf(context, goal, queueOf(goal).branch);
  const claimed = await context.ports.branches.claim(checkoutOf(context), names, { key: goal.key, id: goal.id });
  if (typeof claimed === "function") return claimed;
  throw StepInterrupted.stop("setup_error", `${takenBy(claimed)} Then resume.`);
}
