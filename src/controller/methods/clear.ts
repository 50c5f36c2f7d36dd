import { usesSessionAgent } from "../../goal/modes.ts";
import { type GoalState, isComplete } from "../../goal/state.ts";
import { prompt } from "../../prompts/index.ts";
import type { ClearResult, GoalParams } from "../../protocol/types.ts";
import type { Services } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import { assertCurrent } from "./current-goal.ts";
import { tidyUp } from "./preparation.ts";

/** The main agent would otherwise go on with a goal that it was told of. */
export function tellCleared({ ports }: Services, goal: GoalState): void {
  if (usesSessionAgent(goal.spec) && goal.attempts > 0 && !isComplete(goal)) {
    ports.main.post({ text: prompt("cleared"), summary: "cleared" });
  }
}

export async function clear(context: RequestContext, { goalId }: GoalParams): Promise<ClearResult> {
  const { engine, ledger, ports } = context;
  const { goal } = ledger;
  assertCurrent(context, goalId);
  if (!goal && !ports.store.isDamaged) return { cleared: false, seq: ledger.seq };
  await engine.halt();
  if (ports.store.isDamaged) ledger.startAfresh();
  else ledger.replace(null);
  if (goal) tellCleared(context, goal);
  await tidyUp(context, goal);
  return { cleared: true, seq: ledger.seq };
}
