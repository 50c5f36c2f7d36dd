// What is stored and said when a goal stops.
import type { GoalEvent } from "../goal/events.ts";
import { usesSessionAgent } from "../goal/modes.ts";
import { statusOf } from "../goal/reasons.ts";
import { type GoalState, isActive } from "../goal/state.ts";
import { fenced, type Message, prompt } from "../prompts/index.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Reason } from "../protocol/types.ts";
import { truncate } from "../text/strings.ts";
import { type Services, withoutCancelling } from "./context.ts";
import { orElse } from "./failures.ts";
import { outcomeOf } from "./verification/changes.ts";
import { protectionAtStop } from "./verification/protection.ts";
import type { WorkHistory } from "./work-history.ts";

type Stopped = Extract<GoalEvent, { type: "stopped" }>;

/** Without `at`, the goal stops once its outcome is known. */
export async function stopEvent(services: Services, goal: GoalState, reason: Reason, at?: number): Promise<Stopped> {
  const outcome = await outcomeOf(withoutCancelling(services), goal, reason);
  return { type: "stopped", reason, outcome, at: at ?? Date.now() + 1 };
}

/** Stores the stop of a goal whose work has ended. `endedAt` is when it did, if that was earlier. */
export async function storeStop(
  services: Services,
  reason: Reason,
  { endedAt, history }: { endedAt?: number; history?: WorkHistory },
): Promise<void> {
  const { ledger, ports } = services;
  const { goal } = ledger;
  if (!goal) return;
  const mayResume = isActive(goal) && statusOf(reason) !== "complete";
  // Without this note, resuming goes by the times at which files changed.
  const noted = mayResume
    ? await orElse(ports, protectionAtStop(withoutCancelling(services), goal, endedAt ?? Infinity), [])
    : [];
  const stopped = await stopEvent(services, goal, reason, endedAt);
  try {
    if (mayResume && goal.spec.evaluator) history?.saveTrace();
    ledger.commit([...noted, stopped], { durable: true });
  } catch (error) {
    const message = `${messageOf(error)} Fix the cause, then resume.`;
    if (isActive(goal)) ledger.record([...noted, { ...stopped, reason: { code: "storage_error", message } }]);
    throw error;
  }
  if (reason.code !== "interrupted" && (isActive(goal) || goal.attempts > 0))
    ports.main.post(stopMessage(goal, reason));
}

function stopMessage({ spec, report }: GoalState, reason: Reason): Message {
  const values = { status: statusOf(reason).replace("_", " "), message: reason.message };
  const text = usesSessionAgent(spec)
    ? prompt("stopped", values)
    : prompt("outcome", {
        ...values,
        objective: fenced("objective", truncate(spec.objective, 1000, 1)),
        report: report && fenced("report", report),
      });
  return { text, summary: `${values.status}: ${reason.message}` };
}
