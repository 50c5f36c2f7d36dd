// One goal as a workflow. It runs in Temporal's sandbox, and must replay the histories of earlier releases.
import {
  ActivityCancellationType,
  condition,
  continueAsNew,
  defineSignal,
  proxyActivities,
  proxyLocalActivities,
  type SignalDefinition,
  setHandler,
  upsertMemo,
  uuid4,
  workflowInfo,
} from "@temporalio/workflow";
import {
  COMMAND_SIGNAL,
  type GoalActivities,
  type GoalCommand,
  type GoalOrder,
  type GoalSummary,
  HEARTBEAT_SEC,
  type Notice,
} from "./contract.ts";

export { type GoalCommand, type GoalOrder, type GoalSummary, TASK_QUEUE } from "./contract.ts";

/** Pauses, resumes or steers the goal. */
export const commandSignal: SignalDefinition<[GoalCommand]> = defineSignal(COMMAND_SIGNAL);

const OBJECTIVE_CHARS = 200;

/** What a run hands to the next when its history has grown long. */
interface Earlier {
  notice: Notice;
  shifts: number;
}

async function firstNotice({ id = uuid4(), remote, spec }: GoalOrder): Promise<Notice> {
  // A workflow's own random numbers are no secret.
  const key = await proxyLocalActivities<GoalActivities>({ startToCloseTimeout: "1 minute" }).newGoalKey();
  return { id, remote, key, objective: spec.objective.slice(0, OBJECTIVE_CHARS), inbox: [] };
}

/** Resolves once the goal is complete. While it is stopped, or waits for long, it holds no worker's slot. */
export async function goalWorkflow(order: GoalOrder, earlier?: Earlier): Promise<GoalSummary> {
  const { workOnGoal } = proxyActivities<GoalActivities>({
    startToCloseTimeout: "365 days",
    heartbeatTimeout: (order.heartbeatSec ?? HEARTBEAT_SEC) * 1000,
    retry: { initialInterval: "1 second", maximumInterval: "10 seconds" },
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
  let notice = earlier?.notice ?? (await firstNotice(order));
  const publish = (change: Partial<Notice>): void => {
    notice = { ...notice, ...change };
    upsertMemo({ goal: notice });
  };
  const hasCommands = (): boolean => notice.inbox.length > 0;
  publish({});
  setHandler(commandSignal, (command) => publish({ inbox: [...notice.inbox, command] }));

  for (let number = (earlier?.shifts ?? 0) + 1; ; number++) {
    const { id, remote, key } = notice;
    const { summary, saved, answered, wakeAt } = await workOnGoal({ id, remote, key, order, number });
    publish({ summary, saved, inbox: notice.inbox.filter((command) => !answered.includes(command.id)) });
    if (summary.status === "complete" || (order.endWhenStopped && summary.reason)) return summary;
    if (wakeAt === undefined) await condition(hasCommands);
    else await condition(hasCommands, Math.max(1, wakeAt - Date.now()));
    if (workflowInfo().continueAsNewSuggested)
      await continueAsNew<typeof goalWorkflow>(order, { notice, shifts: number });
  }
}
