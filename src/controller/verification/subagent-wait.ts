import { usesSessionAgent } from "../../goal/modes.ts";
import { deadlineOf, idleMsOf, requestBarrier } from "../../goal/rules.ts";
import { StepInterrupted } from "../interruption.ts";
import type { Step } from "../step.ts";
import type { Tracked } from "../worker-registry.ts";

/** Holds a verification while runs that the model or the user started may still change the workspace. */
export async function waitForSubagents(step: Step): Promise<void> {
  const { workers, ledger, signal } = step;
  const silentAt = ({ lastActivityAt }: Tracked): number => lastActivityAt + idleMsOf(step.goal);
  // The watchdog ends a silent run of the goal's. One of the user's is left alone, and holds nothing.
  const holding = (): Tracked[] =>
    workers
      .subagents()
      .map(([, run]) => run)
      .filter((run) => run.owner === "goal" || Date.now() < silentAt(run));
  while (holding().length > 0) {
    const reason = requestBarrier(step.goal, Date.now());
    if (reason) throw new StepInterrupted({ kind: "limit", reason });
    if (step.goal.waitingFor?.kind !== "subagent")
      step.decide({ type: "waitBegan", kind: "subagent", until: null, note: null });
    const { state } = ledger;
    const lookAgainAt = Math.min(deadlineOf(step.goal), ...holding().map(silentAt));
    await ledger.changes.until(() => ledger.state !== state, Math.max(lookAgainAt - Date.now(), 250), signal);
    signal.throwIfAborted();
  }
  // A subagent's end starts a run of the main agent, which takes the loop over and so aborts this step.
  if (step.goal.waitingFor && usesSessionAgent(step.goal.spec)) await step.mainAgentIdle();
}
