// Checks with `baseline: false`, such as a deploy. One that has passed never runs again on the same files.
import type { Criterion, Finding } from "../../protocol/types.ts";
import { digest } from "../../text/strings.ts";
import type { Step } from "../step.ts";
import { runChecks } from "./checks.ts";

/** `tree` is the snapshot of the files. Outside git, the attempt's number stands for them. */
export async function runOnce(step: Step, checks: Criterion[], tree: string | undefined): Promise<Finding[]> {
  const keyOf = ({ id, check }: Criterion): string => digest(`${tree ?? step.goal.attempts} ${id} ${check}`);
  const findings: Finding[] = [];
  const passedOnce: Record<string, Finding> = {};
  for (const check of checks) {
    const known = step.goal.baseline?.passedOnce?.[keyOf(check)];
    const [finding] = known ? [known] : await runChecks(step, [check]);
    if (finding) findings.push(finding);
    if (finding?.state === "met") passedOnce[keyOf(check)] = finding;
    const { baseline } = step.goal;
    // Stored at once: a pause or a fault may come before the verdict.
    if (baseline && !known)
      step.record({ type: "baselineNoted", baseline: { ...baseline, passedOnce: { ...passedOnce } } });
  }
  return findings;
}
