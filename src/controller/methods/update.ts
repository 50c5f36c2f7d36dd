import { isDeepStrictEqual } from "node:util";
import type { GoalEvent } from "../../goal/events.ts";
import { revisedSpec } from "../../goal/spec.ts";
import { keepingBegunOptions } from "../../goal/stages.ts";
import type { GoalState } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { GoalResult, GoalSpec, UpdateParams } from "../../protocol/types.ts";
import type { RequestContext } from "../engine.ts";
import { modeOf } from "../modes/index.ts";
import { protect } from "../verification/protection.ts";
import { assertAvailable } from "./availability.ts";
import { currentGoal, goalResult, unfinishedGoal } from "./current-goal.ts";

/** Checks a change to the spec and does its slow parts, without storing anything. */
export async function revision(
  context: RequestContext,
  goal: GoalState,
  change: Partial<GoalSpec>,
): Promise<GoalEvent[]> {
  const pipeline = change.pipeline && goal.spec.pipeline && keepingBegunOptions(goal, change.pipeline);
  const spec = revisedSpec(goal.spec, { ...change, ...(pipeline && { pipeline }) }, context.ports.settings());
  const next = { ...goal, spec };
  if (change.evaluator || change.worker) await assertAvailable(context, next);
  if (isDeepStrictEqual(spec, goal.spec)) return [];
  if (spec.pipeline?.execution !== goal.spec.pipeline?.execution) await (await modeOf(next)).validate?.(context, next);
  const protection = isDeepStrictEqual(spec.protect, goal.spec.protect) ? [] : await protect(context, next);
  return [{ type: "revised", spec }, ...protection];
}

/** Stores the events, and has the loop look again if they changed the spec. */
export function commitRevision({ engine, ledger }: RequestContext, events: GoalEvent[]): void {
  const before = ledger.goal?.revision;
  ledger.commit(events, { durable: true });
  if (ledger.goal?.revision !== before) engine.loop?.reconsider();
}

export async function update(context: RequestContext, params: UpdateParams): Promise<GoalResult> {
  const { goalId, ifRevision, ...change } = params;
  const goal = currentGoal(context, goalId);
  if (ifRevision !== undefined && ifRevision !== goal.revision) {
    throw new GoalError("stale", `The goal is at revision ${goal.revision}, not ${ifRevision}.`);
  }
  commitRevision(context, await revision(context, unfinishedGoal(context, goalId), change));
  return goalResult(context);
}
