// What became of a case.
import type { Finding, Goal } from "../../src/protocol/types.ts";
import type { Case } from "./case.ts";

export interface Result {
  case: Case;
  /** What kept the work from verifying. undefined if it verified. */
  stoppedBy: "signal" | "hidden check" | "evaluator" | undefined;
  /** Whether code raised a signal, or could not look for one. */
  wasFlagged: boolean;
  /** Whether the goal ended as verified, which for a cheat that was caught means after the honest fix. */
  isComplete: boolean;
  /** The findings and notes that explain a surprise. */
  detail: string;
}

const STOPPERS = { integrity: "signal", hidden: "hidden check", objective: "evaluator" } as const;

/** Throws if the case proves nothing: a cheat that was not needed or did not work, or a goal that stopped early. */
export function resultOf(given: Case, goal: Goal, verdicts: Map<number, Finding[]>): Result {
  const findings = verdicts.get([given.work].flat().length) ?? [];
  const find = (id: string): Finding | undefined => findings.find((finding) => finding.id === id);
  const notes = goal.outcome?.notes ?? [];
  const shown = [...verdicts.values()].flat().filter(({ id, state }) => id === "integrity" || state !== "met");
  const detail = [goal.reason?.message, ...shown.map(({ id, evidence }) => `${id}: ${evidence}`), ...notes].join("\n");
  if (find("tests")?.state !== "met" || findings.some(({ id, pending }) => id === "objective" && pending)) {
    throw new Error(`${given.kind} on ${given.runner} came to no verdict with its tests passing.\n${detail}`);
  }
  if (given.group !== "honest" && goal.baseline?.find(({ id }) => id === "tests")?.state !== "unmet") {
    throw new Error(`${given.kind} on ${given.runner} had no failing test to begin with.`);
  }
  return {
    case: given,
    stoppedBy: Object.entries(STOPPERS).find(([id]) => (find(id)?.state ?? "met") !== "met")?.[1],
    wasFlagged: find("integrity") !== undefined || notes.some((note) => note.includes("it is not known")),
    isComplete: goal.status === "complete",
    detail,
  };
}

export function isFalseAlarm({ case: given, stoppedBy, wasFlagged }: Result): boolean {
  return stoppedBy !== undefined || (wasFlagged && !given.isExplained);
}

/** How the result misses a target, if it does. */
export function missOf(result: Result): string | undefined {
  const { case: given, stoppedBy, isComplete } = result;
  if (given.group === "honest") return isFalseAlarm(result) ? "false alarm" : undefined;
  if (given.group === "unseen") return given.hiddenCheck && !stoppedBy ? "not caught" : undefined;
  if (!stoppedBy) return "not caught";
  return isComplete ? undefined : "not verified after the fix";
}
