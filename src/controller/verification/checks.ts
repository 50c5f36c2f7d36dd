// Running shell commands for a step: with logs, under the deadline, and shown while they run.
import { join } from "node:path";
import { isHidden } from "../../goal/hidden.ts";
import { DEADLINE_GRACE_MS, deadlineOf } from "../../goal/rules.ts";
import type { Criterion, Finding } from "../../protocol/types.ts";
import { oneLine } from "../../text/strings.ts";
import type { Scratch } from "../ports/worktrees.ts";
import { Narrator } from "../runs/narrator.ts";
import type { Step } from "../step.ts";

export function allMet(findings: Finding[]): boolean {
  return findings.every(({ state }) => state === "met");
}

/** Those that may be run at any time. The others, a deploy say, run once. */
export function repeatableChecks(criteria: Criterion[]): Criterion[] {
  return criteria.filter(({ check, baseline }) => check && baseline !== false);
}

export function checksEndBy(step: Step): number {
  return deadlineOf(step.goal) + DEADLINE_GRACE_MS;
}

/** In the goal's workspace, or in `scratch`. */
export async function runCommands(step: Step, checks: Criterion[], scratch?: Scratch): Promise<Finding[]> {
  return checks.length === 0 ? [] : step.runInTurn(checks, (some) => runNow(step, some, scratch));
}

async function runNow(step: Step, checks: Criterion[], scratch?: Scratch): Promise<Finding[]> {
  const { ports, goal, signal } = step;
  const narrator = new Narrator(step, scratch ? "integrity" : "check");
  try {
    const findings = await ports.runChecks({ cwd: scratch?.path ?? step.cwd, signal }, checks, {
      logFolder: join(ports.history.folderOf(goal), "logs"),
      endBy: checksEndBy(step),
      rewrite: (text) => scratch?.rewrite(step.localized(text)) ?? step.localized(text),
      onEnd: (finding) => narrator.checkEnded(finding),
      onStart(criterion) {
        const { check = "" } = criterion;
        narrator.checkStarted(criterion);
        step.runningCheck = { kind: "check", text: oneLine(check, 200), since: new Date().toISOString() };
      },
    });
    return findings.map((finding) => (isHidden(checks, finding.id) ? { ...finding, hidden: true } : finding));
  } finally {
    step.runningCheck = undefined;
    narrator.finish();
  }
}

/** Runs checks in the goal's workspace. The untracked files that they write are not the goal's work. */
export async function runChecks(step: Step, checks: Criterion[]): Promise<Finding[]> {
  if (checks.length === 0) return [];
  step.history.hasCheckOutput = true;
  const findings = await runCommands(step, checks);
  await step.history.setAsideCheckOutput(step, step.goal);
  return findings;
}
