import { idleMsOf, requestBarrier } from "../../goal/rules.ts";
import { usageOf } from "../../goal/state.ts";
import type { Step } from "../step.ts";
import { markBusy } from "./busy-mark.ts";

const TICK_MS = 250;

/** While a goal is active: runs the watchdog over every role, and sends goal/progress. Returns its stop. */
export function startTicker(currentStep: () => Step): () => void {
  let lastSent = "";
  const tick = (): void => {
    const step = currentStep();
    const { goal, workers, goingRuns: runs } = step;
    const now = Date.now();
    for (const run of runs) run.checkClock(now);
    const { idleSec } = goal.spec.limits;
    const isSpent = requestBarrier(goal, now) !== undefined;
    for (const [id, { owner, lastActivityAt }] of workers.subagents()) {
      if (owner === "goal" && isSpent) void workers.stopSubagent(id, "stopped");
      const isSilent = now - lastActivityAt >= idleMsOf(goal);
      if (owner === "goal" && isSilent)
        void workers.stopSubagent(id, "stalled", `It gave no output for ${idleSec} seconds.`);
    }
    markBusy(step);

    const run = runs.at(-1);
    const [currentTool, workerId] = [run?.currentTool ?? null, run?.workerId ?? null];
    const running = step.runningCheck ?? runs.findLast((going) => going.running)?.running ?? null;
    const news = JSON.stringify([goal.spent, goal.turns, currentTool, workerId, running]);
    if (news !== lastSent && !step.signal.aborted) {
      step.ledger.announce({
        method: "goal/progress",
        params: { goalId: goal.id, usage: usageOf(goal, now), currentTool, workerId, running },
      });
    }
    lastSent = news;
    timer = setTimeout(tick, TICK_MS);
  };
  let timer = setTimeout(tick, TICK_MS);
  return () => clearTimeout(timer);
}
