import type { Step } from "../step.ts";

const BUSY_MARGIN_MS = 1000;

/** Leaves word of how long the work may go on changing files, for whoever reopens the session after a crash. */
export function markBusy({ goal, goingRuns, ports }: Step): void {
  if (!goal.trees && !goal.protection && !goal.stages) return;
  const isWriting = goal.activity === "verifying" || goingRuns.some((run) => run.currentTool);
  ports.store.markBusyUntil(Date.now() + (isWriting ? BUSY_MARGIN_MS : 0));
}
