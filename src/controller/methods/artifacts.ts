import type { ArtifactsResult, GoalParams } from "../../protocol/types.ts";
import { truncate } from "../../text/strings.ts";
import type { Services } from "../context.ts";
import { planText } from "../modes/pipeline/plan.ts";
import { currentGoal } from "./current-goal.ts";

const ARTIFACT_CHARS = 200_000;

export function artifacts(services: Services, { goalId }: GoalParams): ArtifactsResult {
  const { ledger, ports } = services;
  const goal = currentGoal(services, goalId);
  const plan = planText(ledger, goal);
  const found = Object.entries(goal.artifacts).map(([name, file]) => ({
    name,
    path: ports.store.pathOf(file),
    content: truncate(ledger.getBlob(file), ARTIFACT_CHARS, 1),
  }));
  return { artifacts: found, ...(plan && { plan: truncate(plan, ARTIFACT_CHARS) }), seq: ledger.seq };
}
