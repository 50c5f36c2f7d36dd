// The pipeline's plan: how it is written, reviewed and kept.
import type { GoalState } from "../../../goal/state.ts";
import { faultInOrder } from "../../../goal/tasks/order.ts";
import { fenced, paragraphs, prompt } from "../../../prompts/index.ts";
import type { Finding } from "../../../protocol/types.ts";
import { truncate } from "../../../text/strings.ts";
import type { Ledger } from "../../ledger.ts";
import { Briefing, taskOf } from "../../runs/briefing.ts";
import type { Step } from "../../step.ts";
import { allMet } from "../../verification/checks.ts";
import { answerFrom, judge } from "../../verification/judges.ts";
import type { StageStrategy } from "../mode.ts";

export interface PlanTask {
  id: string;
  text: string;
  dependsOn?: string[];
}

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
const QUESTION_CHARS = 20_000;

export function tasksOf(ledger: Ledger, goal: GoalState): PlanTask[] {
  const file = goal.artifacts[TASKS];
  return file ? JSON.parse(ledger.getBlob(file)) : [];
}

/** "" if planning was left out or skipped. */
export function planOf({ ledger, goal }: Pick<Step, "ledger" | "goal">): string {
  if (goal.stages?.[0]?.state === "skipped") return "";
  const documents = Object.entries(goal.artifacts).map(([name, file]) =>
    fenced(name.replace(/\..*/, ""), ledger.getBlob(file)),
  );
  return paragraphs(...documents);
}

/** The plan for people, as Markdown. undefined if there is none. */
export function planText(ledger: Ledger, goal: GoalState): string | undefined {
  if (!goal.artifacts[TASKS]) return undefined;
  const section = (heading: string, name: string): string =>
    goal.artifacts[name] ? `## ${heading}\n\n${ledger.getBlob(goal.artifacts[name]).trim()}` : "";
  const tasks = tasksOf(ledger, goal).map(
    ({ id, text, dependsOn = [] }) =>
      `- ${id}: ${text}${dependsOn.length > 0 ? ` (after ${dependsOn.join(", ")})` : ""}`,
  );
  return paragraphs(
    section("Spec", DOCUMENTS.spec),
    section("Plan", DOCUMENTS.plan),
    section("Tests", DOCUMENTS.testSpec),
    section("Pre-mortem", DOCUMENTS.preMortem),
    `## Tasks\n\n${tasks.join("\n")}`,
  );
}

function isSchedulable(tasks: PlanTask[]): boolean {
  return tasks.length > 0 && tasks.length <= MOST_TASKS && tasks.every(({ id }) => id) && !faultInOrder(tasks);
}

export const planning: StageStrategy = {
  question({ goal, ledger }) {
    if (!goal.spec.pipeline?.approvePlan) return undefined;
    const ask = "The plan is ready. Resume to carry it out, or resume with a message to send it back to the planner.";
    return paragraphs(ask, truncate(planText(ledger, goal) ?? "", QUESTION_CHARS));
  },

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
