import { idleMsOf, requestBarrier, toolMsOf } from "../../goal/rules.ts";
import { usageOf } from "../../goal/state.ts";
import type { Step } from "../step.ts";
import { AwakeClock, TICK_MS } from "./awake-clock.ts";
import { markBusy } from "./busy-mark.ts";
import { toolTimeNote } from "./cut-off-note.ts";

/** So that a host which attaches during a long command learns of it. */
const REPEAT_MS = 3000;

/** While a goal is active: runs the watchdog over every role, and sends goal/progress. Returns its stop. */
export function startTicker(currentStep: () => Step): () => void {
  const clock = new AwakeClock();
  let lastSent = "";
  const tick = (): void => {
    const step = currentStep();
    const { goal, goingRuns: runs } = step;
    const now = Date.now();
    const { asleepMs } = clock.read(now);
    if (asleepMs > 0) {
      step.workers.excuseSleep(asleepMs);
      // Timers may have stood still, and a wait until a set time would end late.
      step.ledger.changes.notify();
    }
    for (const run of runs) run.checkClock(now);
    checkSubagents(step, now);
    markBusy(step);

    const run = runs.at(-1);
    const [currentTool, workerId] = [run?.currentTool ?? null, run?.workerId ?? null];
    const running = step.runningCheck ?? runs.findLast((going) => going.running)?.running ?? null;
    const repeats = running && Math.floor((now - Date.parse(running.since)) / REPEAT_MS);
    const news = JSON.stringify([goal.spent, goal.turns, currentTool, workerId, running, repeats]);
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

/** Holds the runs that the model started with pi-subagents to the goal's limits. */
function checkSubagents({ goal, workers, history }: Step, now: number): void {
  const { idleSec, toolSec } = goal.spec.limits;
  for (const [id, { owner, lastActivityAt, currentTool, toolSince = now }] of workers.subagents()) {
    if (owner !== "goal") continue;
    if (requestBarrier(goal, now)) {
      void workers.stopSubagent(id, "stopped");
    }
    if (now - lastActivityAt >= idleMsOf(goal)) {
      void workers.stopSubagent(id, "stalled", `It gave no output for ${idleSec} seconds.`);
    } else if (currentTool && now - toolSince >= toolMsOf(goal)) {
      history.briefing.note(toolTimeNote(goal, `${currentTool}, in the subagent ${id}`));
      void workers.stopSubagent(id, "stalled", `A tool call ran for ${toolSec} seconds, which is the limit.`);
    }
  }
}
