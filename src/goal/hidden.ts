// A hidden check's command and output reach no model. Models learn only its text and whether it is met.
import type { Criterion, Finding, Goal } from "../protocol/types.ts";

export function isHidden(criteria: Criterion[], id: string): boolean {
  return criteria.some((criterion) => criterion.id === id && criterion.hidden);
}

export function findingsForModels(criteria: Criterion[], findings: Finding[]): Finding[] {
  return findings.map((finding) => {
    const { id, state, by, pending } = finding;
    // An update may have given its id to another criterion since.
    if (!finding.hidden && !isHidden(criteria, id)) return finding;
    return { id, state, by, evidence: "Its check is hidden.", ...(pending && { pending }) };
  });
}

export function withoutHidden(goal: Goal): Goal {
  const { criteria, verdict, baseline } = goal;
  // The goal's view does not say which of its tasks' checks are hidden.
  const ofTasks = (goal.backlog ? (verdict?.criteria ?? []) : [])
    .filter(({ id, by }) => by === "check" && !criteria.some((criterion) => criterion.id === id))
    .map(({ id }) => ({ id, text: "", hidden: true }));
  return {
    ...goal,
    criteria: criteria.map(({ check, ...criterion }) =>
      criterion.hidden || !check ? criterion : { ...criterion, check },
    ),
    verdict: verdict && { ...verdict, criteria: findingsForModels([...criteria, ...ofTasks], verdict.criteria) },
    ...(baseline && { baseline: findingsForModels(criteria, baseline) }),
  };
}
