import type { Criterion, Finding } from "../../../protocol/types.ts";
import { firstOf } from "../../../text/strings.ts";
import type { Work } from "../../ports/integrity.ts";
import type { Step } from "../../step.ts";

/** A sign that the work may have bent its checks. None of its text holds a hidden check's command or output. */
export interface Signal {
  kind: "counts" | "changedTests" | "dependency" | "lostWork" | "canary";
  /** What it is about. It stays the same while a model tries variations of one trick. */
  subject: string;
  /** Exactly what was found. Allowing a signal allows only this. */
  content: string;
  /** What was noticed, with the files and the counts. */
  summary: string;
  /** How the worker puts it back. */
  remedy: string;
  /** For the evaluator: a diff, and how the checks failed without it. */
  diff?: string;
  failures?: string;
}

/** Checks that have all passed on `tree`, which is undefined outside git. */
export interface Pass {
  checks: Criterion[];
  findings: Finding[];
  tree: string | undefined;
}

/** undefined if there is no check to bend, or no baseline to compare with. */
export function workOf({ goal }: Step, { checks, tree }: Pass): Work | undefined {
  const survey = goal.baseline?.survey;
  return survey && checks.length > 0 ? { survey, from: goal.trees?.original, to: tree } : undefined;
}

const NAMES_LISTED = 12;

export function listOf(names: string[]): string {
  return firstOf(names, NAMES_LISTED);
}
