// How goalctl and Pi's headless modes say how a goal ended.
import type { Goal } from "./types.ts";

export const EXIT = { complete: 0, failed: 1, usage: 2, stoppedShort: 4 };

export function exitCodeOf(goal: Goal | null): number {
  return goal?.status === "complete" ? EXIT.complete : EXIT.stoppedShort;
}
