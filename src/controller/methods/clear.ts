import { usesSessionAgent } from "../../goal/modes.ts";
import { type GoalState, isComplete } from "../../goal/state.ts";
import { prompt } from "../../prompts/index.ts";
import type { ClearResult, GoalParams } from "../../protocol/types.ts";
import type { Services } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import { lastLook } from "../stopping.ts";
import { tidyUp } from "../work/worktree.ts";
import { assertCurrent } from "./current-goal.ts";

/** Ends the work of a goal that is about to be dropped, and notes the files that it leaves. */
export async function endWork(context: RequestContext): Promise<void> {
  const { engine, ledger, ports } = context;
  await engine.halt();
  const { goal } = ledger;
  if (!goal || ports.store.isDamaged) return;
  ledger.record((await lastLook(context, goal, engine.historyOf(goal))).events);
}

/** The main agent would otherwise go on with a goal that it was told of. */
export function tellCleared({ ports }: Services, goal: GoalState): void {
  if (usesSessionAgent(goal.spec) && goal.attempts > 0 && !isComplete(goal)) {
    ports.main.post({ text: prompt("cleared"), summary: "cleared" });
  }
}

export async function clear(context: RequestContext, { goalId }: GoalParams): Promise<ClearResult> {
  const { ledger, ports } = context;
  const { goal } = ledger;
  assertCurrent(context, goalId);
  if (!goal && !ports.store.isDamaged) return { cleared: false, seq: ledger.seq };
  await endWork(context);
  if (ports.store.isDamaged) ledger.startAfresh();
  else ledger.replace(null);
  if (goal) tellCleared(context, goal);
  await tidyUp(context, goal);
  return { cleared: true, seq: ledger.seq };
}
