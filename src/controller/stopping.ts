// What is stored and said when a goal stops.
import type { GoalEvent } from "../goal/events.ts";
import { usesSessionAgent } from "../goal/modes.ts";
import { statusOf } from "../goal/reasons.ts";
import { reduceAll } from "../goal/reducer.ts";
import { type GoalState, isActive } from "../goal/state.ts";
import { worksInTasks } from "../goal/tasks/queue.ts";
import { fenced, type Message, prompt } from "../prompts/index.ts";
import { messageOf } from "../protocol/errors.ts";
import type { LeftOut, Reason } from "../protocol/types.ts";
import { truncate } from "../text/strings.ts";
import { type ControllerContext, type Services, withoutCancelling } from "./context.ts";
import { orElse } from "./failures.ts";
import { protectionAtStop } from "./verification/protection.ts";
import { outcomeOf, withBestAttempt } from "./work/outcome.ts";
import { leavingAll } from "./work/task-work.ts";
import { advanced, asOf, treesNoted, treesOf } from "./work/trees.ts";
import type { WorkHistory } from "./work-history.ts";

type Stopped = Extract<GoalEvent, { type: "stopped" }>;

interface LastLook {
  events: GoalEvent[];
  leftOut: LeftOut[];
}

const NOTHING_SEEN: LastLook = { events: [], leftOut: [] };

/** Without `at`, the goal stops once its outcome is known. */
export async function stopEvent(
  services: Services,
  goal: GoalState,
  reason: Reason,
  { at, leftOut }: { at?: number | undefined; leftOut?: LeftOut[] } = {},
): Promise<Stopped> {
  const outcome = await outcomeOf(withoutCancelling(services), goal, reason, leftOut);
  return { type: "stopped", reason: withBestAttempt(goal, reason), outcome, at: at ?? Date.now() + 1 };
}

async function lastSnapshot(
  context: ControllerContext,
  goal: GoalState,
  history: WorkHistory,
  endedAt?: number,
): Promise<LastLook> {
  if (worksInTasks(goal)) return { events: await leavingAll(context, goal, endedAt ?? Date.now()), leftOut: [] };
  const trees = await treesOf(context, goal);
  if (!trees) return NOTHING_SEEN;
  // The work ended earlier, with its snapshot taken. Whatever has changed since is the user's.
  if (endedAt !== undefined && goal.trees && goal.attemptEndedAt !== null) return NOTHING_SEEN;
  const { tree, leftOut } = await history.takeSnapshot(context, goal, trees);
  const latest =
    endedAt === undefined ? tree : await asOf(context, goal, { latest: trees.latest, tree, time: endedAt });
  return { events: [treesNoted(advanced(trees, latest))], leftOut };
}

/** Notes how the work that has just ended left the files. A goal must be able to stop without that. */
export async function lastLook(
  services: Services,
  goal: GoalState,
  history: WorkHistory,
  endedAt?: number,
): Promise<LastLook> {
  if (!isActive(goal)) return NOTHING_SEEN;
  const [{ ports }, context] = [services, withoutCancelling(services)];
  const { events, leftOut } = await orElse(ports, lastSnapshot(context, goal, history, endedAt), NOTHING_SEEN);
  // Without this note, resuming goes by the times at which files changed.
  const protection = await orElse(ports, protectionAtStop(context, goal, endedAt ?? Infinity), []);
  return { events: [...events, ...protection, { type: "attemptClosed", at: endedAt ?? Date.now() }], leftOut };
}

/** Stores the stop of a goal whose work has ended. `endedAt` is when it did, if that was earlier. */
export async function storeStop(
  services: Services,
  reason: Reason,
  history: WorkHistory,
  endedAt?: number,
): Promise<void> {
  const { ledger, ports } = services;
  const { goal } = ledger;
  if (!goal) return;
  // A verified goal's files are those of its verdict, whatever has been written since.
  const isVerified = reason.code === "verified" || reason.code === "claimed";
  const { events, leftOut } = isVerified
    ? { events: [], leftOut: history.leftOut }
    : await lastLook(services, goal, history, endedAt);
  const stopped = await stopEvent(services, reduceAll(goal, events), reason, { at: endedAt, leftOut });
  try {
    if (isActive(goal) && goal.spec.evaluator) history.saveTrace();
    ledger.commit([...events, stopped], { durable: true });
  } catch (error) {
    const message = `${messageOf(error)} Fix the cause, then resume.`;
    if (isActive(goal)) ledger.record([...events, { ...stopped, reason: { code: "storage_error", message } }]);
    throw error;
  }
  if (reason.code !== "interrupted" && (isActive(goal) || goal.attempts > 0))
    ports.main.post(stopMessage(goal, reason));
}

/** Runs the goal's `onStop` command. A pause is the user's own doing, so they need not be told of it. */
export function tellOfStop({ ports, ledger }: Services): void {
  const goal = ledger.view();
  if (!goal?.onStop || goal.status === "active" || goal.status === "paused") return;
  ports.tellOfStop(goal.onStop, ports.cwd, `${JSON.stringify({ goal })}\n`);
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
