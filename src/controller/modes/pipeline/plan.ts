// The pipeline's plan: how it is written, reviewed and kept.
import type { GoalState } from "../../../goal/state.ts";
import { fenced, paragraphs, prompt } from "../../../prompts/index.ts";
import type { Finding } from "../../../protocol/types.ts";
import { truncate } from "../../../text/strings.ts";
import type { Ledger } from "../../ledger.ts";
import { Briefing, taskOf } from "../../runs/briefing.ts";
import type { Step } from "../../step.ts";
import { allMet } from "../../verification/checks.ts";
import { answerFrom, judge } from "../../verification/judges.ts";
import type { StageStrategy } from "../mode.ts";
import type { PlanTask } from "../tasks/team.ts";

interface SubmittedPlan {
  spec: string;
  plan: string;
  testSpec: string;
  preMortem?: string;
  tasks: PlanTask[];
}

const DOCUMENTS = { spec: "spec.md", plan: "plan.md", testSpec: "test-spec.md", preMortem: "pre-mortem.md" } as const;
const TASKS = "tasks.json";
const MOST_TASKS = 200;

export function tasksOf(ledger: Ledger, goal: GoalState): PlanTask[] {
  const file = goal.artifacts[TASKS];
  return file ? JSON.parse(ledger.getBlob(file)) : [];
}

/** "" if planning was left out or skipped. */
export function planOf({ ledger, goal }: Step): string {
  if (goal.stages?.[0]?.state === "skipped") return "";
  const documents = Object.entries(goal.artifacts).map(([name, file]) =>
    fenced(name.replace(/\..*/, ""), ledger.getBlob(file)),
  );
  return paragraphs(...documents);
}

/** Whether every task has an id of its own, and can be reached in some order. */
function isSchedulable(tasks: PlanTask[]): boolean {
  const done = new Set<string>();
  for (let size = -1; size < done.size; ) {
    size = done.size;
    for (const { id, dependsOn = [] } of tasks) if (dependsOn.every((other) => done.has(other))) done.add(id);
  }
  return tasks.length > 0 && tasks.length <= MOST_TASKS && done.size === tasks.length;
}

export const planning: StageStrategy = {
  async attempt(step) {
    const { goal, ledger } = step;
    const deliberate = goal.spec.pipeline?.deliberate;
    const last = planOf(step);
    const briefing = new Briefing((spec) =>
      paragraphs(
        prompt("planner", taskOf(spec)),
        deliberate && prompt("deliberate"),
        last && prompt("last-plan", { plan: last }),
      ),
    );
    const submitted = await answerFrom<SubmittedPlan>(
      step,
      { role: "planner", prompt: briefing.opening(goal).text, reportTool: "submit_plan", briefing },
      prompt("no-plan"),
      ({ spec, plan, testSpec, preMortem, tasks }) =>
        [spec, plan, testSpec, deliberate ? preMortem : "none"].every((text) => text?.trim()) && isSchedulable(tasks),
    );
    const documents = Object.entries(DOCUMENTS).map(
      ([key, name]) => [name, submitted[key as keyof typeof DOCUMENTS]] as const,
    );
    const artifacts = [...documents, [TASKS, JSON.stringify(submitted.tasks, null, 2)]].flatMap(([name, text]) =>
      text?.trim() ? [[name, ledger.putBlob(name, text)]] : [],
    );
    step.decide({ type: "planSubmitted", artifacts: Object.fromEntries(artifacts) });
  },

  async verify(step) {
    const { spec, artifacts } = step.goal;
    const hasPlan = TASKS in artifacts;
    const findings: Finding[] = [
      {
        id: "plan",
        state: hasPlan ? "met" : "unmet",
        by: "check",
        evidence: hasPlan ? "A whole plan was submitted." : "There is no plan yet.",
      },
    ];
    for (const role of spec.pipeline?.planning === "ralplan" ? (["architect", "critic"] as const) : []) {
      if (!allMet(findings)) break;
      const review = await judge(step, {
        role,
        task: spec,
        ids: ["plan"],
        evidence: (room) => truncate(planOf(step), room),
      });
      findings.push(...review.findings.map((finding) => rejectingDoubt({ ...finding, id: role })));
    }
    return { findings };
  },
};

/** A reviewer that does not approve has rejected. */
export function rejectingDoubt(finding: Finding): Finding {
  return finding.state === "unknown" ? { ...finding, state: "unmet" } : finding;
}
