// A child Pi takes half a second of a core to start, so one that is sure to be needed starts while the goal waits.

import { modelFor } from "./runs/jobs.ts";
import type { Step } from "./step.ts";
import { takeBaseline } from "./verification/baseline.ts";

function startEarly(step: Step, role: "worker" | "evaluator"): void {
  if (step.goal.spec.worker.runner !== "pi" || step.signal.aborted) return;
  const readOnly = role === "evaluator";
  const reportTool = readOnly ? "submit_verdict" : "update_goal";
  void step.ports.runners.pi.prepare?.({ model: modelFor(step, role), cwd: step.cwd, readOnly, reportTool });
}

/** The first worker's Pi starts while the checks run. */
export function takeBaselineStartingWorker(step: Step): Promise<undefined> {
  if (step.goal.attempts === 0 && !step.goal.verificationPending) startEarly(step, "worker");
  return takeBaseline(step);
}

/** Runs `work`, and starts the evaluator once a worker waits for a reply. */
export async function startingEvaluatorDuring(step: Step, work: () => Promise<void>): Promise<void> {
  const { turns, spec } = step.goal;
  const ended = new AbortController();
  void step.ledger.changes
    .until(() => step.goal.turns > turns, Infinity, ended.signal)
    .then((hasAsked) => hasAsked && spec.evaluator && startEarly(step, "evaluator"));
  try {
    await work();
  } finally {
    ended.abort();
  }
}
