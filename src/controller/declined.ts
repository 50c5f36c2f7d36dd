import { statusOf } from "../goal/reasons.ts";
import type { GoalState } from "../goal/state.ts";
import type { Reason } from "../protocol/types.ts";
import type { ActivityLog } from "./runs/activity-log.ts";

const MOST_NAMED = 3;

/** `reason`, with the dialogs that were declined since the goal last began to work. They may be why it stops short. */
export function withDeclined(reason: Reason, goal: GoalState, log: ActivityLog): Reason {
  if (statusOf(reason) === "complete" || statusOf(reason) === "paused") return reason;
  const declined = log
    .read(goal, { limit: Infinity })
    .items.filter(({ kind, at }) => kind === "declined" && Date.parse(at) >= goal.statusChangedAt);
  const questions = [...new Set(declined.map(({ text }) => `"${text}"`))];
  if (questions.length === 0) return reason;
  const more = questions.length > MOST_NAMED ? ` and ${questions.length - MOST_NAMED} more` : "";
  const named = `${questions.slice(-MOST_NAMED).join(", ")}${more}`;
  const advice = "If nobody was there to answer, resume where somebody can, or allow it in the extension that asks.";
  return { ...reason, message: `${reason.message} Declined while it ran: ${named}. ${advice}` };
}
