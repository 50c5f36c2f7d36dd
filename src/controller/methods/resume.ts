import type { GoalEvent } from "../../goal/events.ts";
import { reduceAll } from "../../goal/reducer.ts";
import { hasUnreadSteer, spentBudget } from "../../goal/rules.ts";
import { type GoalState, isActive } from "../../goal/state.ts";
import { prompt } from "../../prompts/index.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { GoalResult, ResumeParams } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { assertAvailable, sessionModel } from "./availability.ts";
import { goalResult, unfinishedGoal } from "./current-goal.ts";
import { allOrNothing, prepareToResume } from "./preparation.ts";
import { steering } from "./steer.ts";
import { commitRevision, revision } from "./update.ts";

const APPROVAL = /^\s*(y|yes|ok|okay|approved?|go|go ahead|lgtm)[.!]*\s*$/i;

/** Makes a stopped goal active again, with `changes`. */
export async function reactivate(context: RequestContext, goal: GoalState, changes: GoalEvent[]): Promise<void> {
  const changed = reduceAll(goal, changes);
  const spent = spentBudget(changed, Date.now());
  if (spent) throw new GoalError("limit_reached", spent.message);
  const model = sessionModel(context);
  await assertAvailable(context, { ...changed, sessionModel: model });
  await allOrNothing(async (onFailure) => {
    const prepared = await prepareToResume(context, changed, onFailure);
    const resumed: GoalEvent = { type: "resumed", sessionModel: model, at: Date.now() };
    context.ledger.commit([...changes, ...prepared, resumed], { durable: true });
  });
  if (goal.attempts > 0) context.engine.historyOf(goal).briefing.note({ text: prompt("resumed"), summary: "resumed" });
}

function allowing(goal: GoalState): GoalEvent[] {
  const keys = goal.signals.open;
  if (keys.length === 0) throw new GoalError("invalid_state", "The last verdict has no integrity signal to allow.");
  if (isActive(goal))
    throw new GoalError("invalid_state", "The goal is still working on it. Pause it, then allow the signal.");
  return [{ type: "signalsAllowed", keys, by: "user" }];
}

/** A plain resume approves a plan that waits, and so does a bare yes. Any other message goes back to the planner. */
function answeringPlan(goal: GoalState, message: string | undefined): GoalEvent[] {
  const isPlain = message === undefined || APPROVAL.test(message);
  if (!isPlain || hasUnreadSteer(goal))
    return [...steering(goal, message), { type: "planAnswered", isApproved: false }];
  // After a pause the question is asked again, since it may never have been seen.
  return goal.reason?.code === "needs_input" ? [{ type: "planAnswered", isApproved: true }] : [];
}

export async function resume(context: RequestContext, params: ResumeParams): Promise<GoalResult> {
  const { goalId, limits, message, allowSignal } = params;
  const goal = unfinishedGoal(context, goalId);
  const answer = goal.planQuestion && !isActive(goal) ? answeringPlan(goal, message) : steering(goal, message);
  const changes = [...(await revision(context, goal, limits ? { limits } : {})), ...answer];
  if (allowSignal) changes.push(...allowing(goal));
  if (isActive(goal)) commitRevision(context, changes);
  else await reactivate(context, goal, changes);
  return goalResult(context);
}
