import { loadInTurn } from "../../async/lazy.ts";
import { activeStage } from "../../goal/stages.ts";
import type { GoalState } from "../../goal/state.ts";
import type { Mode } from "../../protocol/types.ts";
import type { StageStrategy, WorkMode } from "./mode.ts";
import { solo, worker, workerStrategy } from "./plain.ts";

/** A mode that is added to the schema does not compile until it is here. The larger ones load on first use. */
const MODES: Record<Mode, () => Promise<WorkMode>> = {
  solo: async () => solo,
  worker: async () => worker,
  pipeline: async () => (await loadInTurn(() => import("./pipeline/index.ts"))).pipeline,
  backlog: async () => (await loadInTurn(() => import("./tasks/backlog.ts"))).backlog,
};

export function modeOf({ spec }: Pick<GoalState, "spec">): Promise<WorkMode> {
  return MODES[spec.mode]();
}

export async function strategyFor(goal: GoalState): Promise<StageStrategy> {
  return (await modeOf(goal)).strategy?.(activeStage(goal)?.id) ?? workerStrategy;
}
