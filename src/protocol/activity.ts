import type { Activity } from "./types.ts";

/** The item that tells a slow reader of the `count` items that it missed, which end with `last`. */
export function lossUpTo({ index, at, goalId, attempt }: Activity, count: number): Activity {
  return { index, at, goalId, attempt, role: "controller", workerId: null, kind: "lost", id: `lost-${index}`, count };
}
