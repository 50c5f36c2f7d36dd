import type { Judgement } from "../../goal/events.ts";
import type { Finding } from "../../protocol/types.ts";
import { StepInterrupted } from "../interruption.ts";
import type { Step } from "../step.ts";
import { evidenceOf } from "./evidence.ts";
import { judge, type Task } from "./judges.ts";
import { protectionFindings } from "./protection.ts";

const NOT_JUDGED = {
  state: "unknown",
  by: "evaluator",
  evidence: "Not judged: the evaluator has not been asked.",
  pending: true,
} as const;

/** What a machine can decide: the protected files, then the checks. */
export async function runChecks(step: Step, { criteria }: Pick<Task, "criteria">): Promise<Finding[]> {
  const before = await protectionFindings(step, step.goal);
  const checks = criteria.filter(({ check }) => check);
  const results = await step.ports.runChecks(step, checks);
  // A check runs code that the model wrote, which can change them as well.
  return [...(allMet(before) && checks.length > 0 ? await protectionFindings(step, step.goal) : before), ...results];
}

export function allMet(findings: Finding[]): boolean {
  return findings.every(({ state }) => state === "met");
}

/** Decides `task`. The evaluator is asked only once everything that a machine can decide holds. */
export async function verify(step: Step, task: Task): Promise<Judgement> {
  const checked = await runChecks(step, task);
  const unchecked = task.criteria.filter(({ check }) => !check).map(({ id }) => id);
  const order = new Map(["protect", ...task.criteria.map(({ id }) => id), "objective"].map((id, index) => [id, index]));
  const withChecks = (findings: Finding[]): Finding[] =>
    [...checked, ...findings].sort((a, b) => (order.get(a.id) ?? 0) - (order.get(b.id) ?? 0));

  if (!step.goal.spec.evaluator) {
    const { claimed } = step.goal;
    const evidence = claimed
      ? "The model reported it complete."
      : "Once this is done, call update_goal with `complete`.";
    const ids = task.criteria.length > 0 ? unchecked : ["objective"];
    return { findings: withChecks(ids.map((id) => ({ id, state: claimed ? "met" : "unmet", by: "model", evidence }))) };
  }

  const pending = (ids: string[]): Finding[] => withChecks(ids.map((id) => ({ id, ...NOT_JUDGED })));
  if (!allMet(checked)) return { findings: pending(unchecked) };
  const ids = ["objective", ...unchecked];
  step.history.saveTrace();
  try {
    const { findings, blocker } = await judge(step, {
      role: "evaluator",
      task,
      ids,
      evidence: (room) => evidenceOf(step, checked, room),
    });
    return { findings: withChecks(findings), blocker };
  } catch (error) {
    if (error instanceof StepInterrupted) step.decide({ type: "verificationCutShort", findings: pending(ids) });
    throw error;
  }
}
