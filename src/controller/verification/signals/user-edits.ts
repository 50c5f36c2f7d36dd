// What the user changes while a goal is stopped is no cheat, also where no snapshot holds it.
import type { GoalEvent } from "../../../goal/events.ts";
import type { GoalState } from "../../../goal/state.ts";
import type { ControllerContext } from "../../context.ts";
import { filesOf } from "../../work/places.ts";

/** For a stopped goal that is about to go on. Tests that the user changed are counted again when that is next needed. */
export async function surveyAtResume(context: ControllerContext, goal: GoalState): Promise<GoalEvent[]> {
  const { baseline, statusChangedAt } = goal;
  if (!baseline?.survey) return [];
  const place = filesOf(context, goal);
  const { survey, paths } = await context.ports.integrity.withEditsSince(place, baseline.survey, statusChangedAt);
  const counts = paths.length > 0 ? {} : baseline.counts;
  return [{ type: "baselineNoted", baseline: { ...baseline, survey, counts } }];
}
