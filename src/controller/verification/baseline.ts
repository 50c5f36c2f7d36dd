// The two steps before any work: a worktree's set-up, and the first run of the checks.
import type { GoalEvent } from "../../goal/events.ts";
import { requestBarrier } from "../../goal/rules.ts";
import { type Spec, setupOf } from "../../goal/spec.ts";
import type { Baseline } from "../../goal/work.ts";
import type { Criterion, Finding, Reason } from "../../protocol/types.ts";
import { digest } from "../../text/strings.ts";
import type { Step } from "../step.ts";
import { filesOf } from "../work/places.ts";
import { advanced, treesNoted } from "../work/trees.ts";
import { repeatableChecks, runChecks, runCommands } from "./checks.ts";
import { FileWatch } from "./file-watch.ts";
import { protect } from "./protection.ts";

const SETUP_TIMEOUT_SEC = 3600;

/** The worktree's `setup`, as a list of commands to run. */
export function setupCommands(spec: Spec): Criterion[] {
  const check = setupOf(spec);
  return check ? [{ id: "setup", text: "The set-up succeeds", check, timeoutSec: SETUP_TIMEOUT_SEC }] : [];
}

export async function setUp(step: Step): Promise<Reason | undefined> {
  const failure = setupFailure(step, await runCommands(step, setupCommands(step.goal.spec)));
  if (!failure) step.decide({ type: "setUpDone" }, ...(await startingAfterSetUp(step)));
  return failure;
}

export function setupFailure({ goal }: Step, [finding]: Finding[]): Reason | undefined {
  if (!finding || finding.state === "met") return undefined;
  const log = finding.log ? `\nIts whole output is in ${finding.log}` : "";
  const message = `The worktree's setup failed. Fix the cause, then resume.\n${finding.evidence}${log}`;
  return requestBarrier(goal, Date.now()) ?? { code: "setup_error", message };
}

/** What the set-up wrote before the first attempt, a lock file say, is where the goal starts and not its work. */
async function startingAfterSetUp(step: Step): Promise<GoalEvent[]> {
  const { goal } = step;
  if (!goal.trees || goal.attempts > 0) return [];
  const { tree } = await step.history.takeSnapshot(step, goal, goal.trees);
  const trees = { ...goal.trees, start: tree, base: tree, original: tree, latest: tree };
  return [treesNoted(trees), ...(await protect(step, { ...goal, trees, protection: null }))];
}

/** A check's counts hold for as long as its command stays the same. */
export const countsKey = ({ check = "" }: Criterion): string => digest(check);

export function countsOf(checks: Criterion[], findings: Finding[]): Baseline["counts"] {
  return Object.fromEntries(
    checks.map((check) => [countsKey(check), findings.find(({ id }) => id === check.id)?.tests ?? null]),
  );
}

/** Once work has begun, the files are no longer the original ones. The counts are then taken in a copy, when needed. */
export async function takeBaseline(step: Step): Promise<undefined> {
  const { goal, ports } = step;
  const checks = goal.attempts === 0 ? repeatableChecks(goal.spec.criteria) : [];
  const watch = await FileWatch.begin(step);
  const findings = await runChecks(step, checks);
  if (checks.length > 0) await watch.learnWhatChecksWrite();
  const survey = await ports.integrity.survey(filesOf(step, goal));
  step.decide(
    { type: "baselineNoted", baseline: { findings, counts: countsOf(checks, findings), survey } },
    treesNoted(goal.trees && advanced(goal.trees, watch.tree ?? goal.trees.latest)),
  );
}
