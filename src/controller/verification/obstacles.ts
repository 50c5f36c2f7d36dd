// Failures that a model is unlikely to cure. The same one three times in a row stops the goal.
import type { Judgement } from "../../goal/events.ts";
import type { Criterion, Finding } from "../../protocol/types.ts";
import { digest, oneLine } from "../../text/strings.ts";
import { withoutTimings } from "../runs/briefing.ts";

/** The shell's codes for a command that it could not execute, or could not find. */
const COULD_NOT_RUN = [126, 127];

export function setupObstacle(evidence: string, message: string): Judgement["obstacle"] {
  return { key: digest(withoutTimings(evidence)), reason: { code: "setup_error", message } };
}

export function unrunnableCheck(checks: Criterion[], findings: Finding[]): Judgement["obstacle"] {
  const finding = findings.find(({ exitCode }) => COULD_NOT_RUN.includes(exitCode ?? 0));
  const criterion = checks.find(({ id }) => id === finding?.id);
  if (!finding || !criterion) return undefined;
  // A stop's reason is also left in the main agent's transcript.
  const cause = criterion.hidden
    ? "Its finding has the output."
    : `It is ${JSON.stringify(oneLine(criterion.check ?? "", 200))}. ${oneLine(finding.evidence, 500)}`;
  return setupObstacle(
    `${finding.id} ${finding.evidence}`,
    `Check ${finding.id} could not be run, three attempts in a row. ${cause} Install what is missing or correct the check, then resume.`,
  );
}
