// What each kind of step does.
import type { GoalEvent, Judgement } from "../goal/events.ts";
import { completion } from "../goal/reasons.ts";
import { needsAttemptForSteer, requestBarrier } from "../goal/rules.ts";
import { activeStage } from "../goal/stages.ts";
import { isAsleep } from "../goal/state.ts";
import type { Reason } from "../protocol/types.ts";
import { strategyFor } from "./modes/index.ts";
import type { Step } from "./step.ts";
import { waitForSubagents } from "./verification/subagent-wait.ts";
import { advanced, treesNoted } from "./work/trees.ts";

async function workAsTheModeSays(step: Step): Promise<void> {
  await (await strategyFor(step.goal)).attempt(step);
}

/** `work` starts before this returns its promise. */
export async function attempt(step: Step, work = workAsTheModeSays): Promise<undefined> {
  step.decide({ type: "attemptBegan" });
  step.history.hasCheckOutput = false;
  try {
    await work(step);
  } finally {
    // After a pause, the stop takes this snapshot.
    if (!step.signal.aborted) await closeAttempt(step);
  }
  await endAttempt(step);
}

function filesNoted({ goal }: Step, tree: string | undefined): GoalEvent[] {
  return goal.trees && tree ? [treesNoted(advanced(goal.trees, tree))] : [];
}

async function closeAttempt(step: Step): Promise<void> {
  const { goal, history } = step;
  const snapshot = goal.trees && (await history.takeSnapshot(step, goal, goal.trees));
  step.decide(...filesNoted(step, snapshot?.tree), { type: "attemptClosed", at: Date.now() });
}

export async function endAttempt(step: Step): Promise<void> {
  const madeProgress = await hasMadeProgress(step);
  step.decide({ type: "attemptEnded", madeProgress, isHeld: step.workers.subagents().length > 0 });
}

export async function hasMadeProgress(step: Step): Promise<boolean> {
  const { goal, initial, runs, history, startedAt } = step;
  // A new plan counts too. The limit on rounds ends one that goes nowhere.
  const hasNewDocuments = goal.artifacts !== initial.artifacts;
  if (hasNewDocuments || goal.spec.limits.noProgress === null || runs.some(({ effort }) => effort === "new"))
    return true;
  return runs.some(({ effort }) => effort === "repeated") && history.changedAFile(step, startedAt, goal.trees?.latest);
}

export async function sleep(step: Step, until: number): Promise<undefined> {
  // Subagents and chat can spend the budget meanwhile.
  const isOver = (): boolean => !isAsleep(step.goal) || requestBarrier(step.goal, Date.now()) !== undefined;
  await step.ledger.changes.until(isOver, until - Date.now(), step.signal);
  step.history.noteQuiet(step.startedAt, Date.now());
  step.decide({ type: "woken" });
}

export function noteJudgement(step: Step, judgement: Judgement): void {
  step.decide(...filesNoted(step, judgement.tree), { type: "judged", judgement });
}

/** Resolves with the reason to complete, if the goal's own verification finds everything met. */
export async function verifyAndDecide(step: Step): Promise<Reason | undefined> {
  await waitForSubagents(step);
  if (step.goal.activity !== "verifying") step.decide({ type: "waitEnded" });
  const beganAt = Date.now();
  const strategy = await strategyFor(step.goal);
  const judgement = await strategy.verify(step);
  const { findings } = judgement;
  step.history.noteQuiet(beganAt, Date.now());
  noteJudgement(step, judgement);
  if (!step.goal.verdict?.met) return undefined;

  const question = strategy.question?.(step);
  if (question) step.decide({ type: "planOffered", question });
  else if (activeStage(step.goal))
    step.decide({ type: "stageEnded", state: findings.length > 0 ? "complete" : "skipped" });
  else if (needsAttemptForSteer(step.goal, Date.now())) step.decide({ type: "completionPutOff" });
  else return completion(findings);
  return undefined;
}
