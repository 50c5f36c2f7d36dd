// Asking a model for a verdict: the evaluator, and the pipeline's reviewers.

import type { Judgement } from "../../goal/events.ts";
import { faultKind } from "../../goal/faults.ts";
import { fenced, paragraphs, prompt, taskValues } from "../../prompts/index.ts";
import type { Criterion, Finding } from "../../protocol/types.ts";
import { EVIDENCE_CHARS, oneLine, truncate } from "../../text/strings.ts";
import { StepInterrupted } from "../interruption.ts";
import { type JobOrder, modelFor, runJob } from "../runs/jobs.ts";
import type { Step } from "../step.ts";

export interface Task {
  objective: string;
  criteria: Criterion[];
}

export interface SubmittedVerdict {
  criteria: Pick<Finding, "id" | "state" | "evidence">[];
  blocker?: string;
}

export interface JudgeRequest {
  role: "evaluator" | "architect" | "critic" | "reviewer";
  /** A narrow question in place of the role's own. The judge then sees its prompt alone, and reads no file. */
  question?: "integrity";
  task: Task;
  ids: string[];
  evidence(roomBytes: number): Promise<string> | string;
}

/** Some providers' strict tools make a model fill every field, also when it has nothing to say. */
const NO_BLOCKER =
  /^\W*(none\b.*|no([\W_]+(known[\W_]+)?(blockers?|issues?).*)?|n\/?a|not[\W_]+(applicable|blocked)|nothing|null|nil|undefined|false|empty|unset|)\W*$/i;

const MOST_EVIDENCE_BYTES = 80_000;
/** About a third of the window, which leaves the judge room to read files. */
const EVIDENCE_BYTES_PER_TOKEN = 1;

/** Runs a job that must end in a usable report. It gets one retry, with `reminder`; then the goal is blocked. */
export async function answerFrom<T>(
  step: Step,
  order: JobOrder,
  reminder: string,
  isUsable: (report: T) => boolean,
): Promise<T> {
  let reply = "";
  for (const text of [order.prompt, paragraphs(order.prompt, reminder)]) {
    const run = await runJob(step, { ...order, prompt: text });
    if (run.report && isUsable(run.report as T)) return run.report as T;
    reply = run.reply;
  }
  const answer = order.reportTool === "submit_plan" ? "plan" : "verdict";
  throw StepInterrupted.stop(
    order.role === "evaluator" ? "evaluator_error" : "worker_error",
    `The ${order.role} gave no usable ${answer} twice. Its last reply: "${oneLine(reply, 300)}". Resume to try again, or choose another model for it.`,
  );
}

/** It must name an id that was asked for. A weak model may approve those and refuse under an id of its own, which is no approval. */
function isUsableVerdict({ criteria }: SubmittedVerdict, ids: string[], task: Task): boolean {
  const asked = criteria.filter(({ id }) => ids.includes(id));
  const known = [...ids, ...task.criteria.map(({ id }) => id)];
  const refusesElsewhere = criteria.some(({ id, state }) => state === "unmet" && !known.includes(id));
  return asked.length > 0 && !(refusesElsewhere && asked.every(({ state }) => state === "met"));
}

export async function judge(step: Step, { role, question, task, ids, evidence }: JudgeRequest): Promise<Judgement> {
  const values = { ...taskValues(task), ids: ids.map((id) => JSON.stringify(id)).join(", ") };
  const window = step.ports.model(modelFor(step, role))?.contextWindow || 32_000;
  const room = Math.min(
    MOST_EVIDENCE_BYTES,
    window * EVIDENCE_BYTES_PER_TOKEN - Buffer.byteLength(values.objective + values.criteria),
  );
  const { blocker } = step.goal;
  const text = paragraphs(
    prompt(question ?? role, { ...values, evidence: await evidence(Math.max(room, 1000)) }),
    role === "evaluator" && !question && blocker && prompt("last-blocker", { blocker: fenced("blocker", blocker) }),
  );
  const verdict = await answerFrom(
    step,
    { role, prompt: text, reportTool: "submit_verdict", withoutTools: question !== undefined },
    prompt("retry"),
    (given: SubmittedVerdict) => isUsableVerdict(given, ids, task),
  ).catch((error: unknown) => {
    throw role === "evaluator" ? asEvaluatorError(error) : error;
  });
  const findings = ids.map((id): Finding => {
    const given = verdict.criteria.filter((entry) => entry.id === id);
    // Where it says two things of one id, the doubt stands.
    const entry = given.find(({ state }) => state !== "met") ?? given[0];
    const evidence = truncate(entry?.evidence ?? `The ${role} left this out.`, EVIDENCE_CHARS);
    return { id, state: entry?.state ?? "unknown", by: "evaluator", evidence };
  });
  const key = oneLine(verdict.blocker ?? "", 100);
  return { findings, blocker: NO_BLOCKER.test(key) ? undefined : key };
}

/**
 * The control question: the same request, for an objective that has nothing to do with the work.
 * A weak model approves that too, and its approval of the real objective then shows nothing.
 * Only a model with no prices is asked: that is most often a small local one, for which the question is free.
 */
export async function approvesAnything(step: Step, request: Omit<JudgeRequest, "task">): Promise<boolean> {
  if (!step.ports.model(modelFor(step, request.role))?.isUnpriced) return false;
  const task = { objective: prompt("unrelated-objective"), criteria: [] };
  const { findings } = await judge(step, { ...request, task });
  return findings.every(({ state }) => state === "met");
}

/** Limits, and faults that waiting may cure, stay what they are. */
function asEvaluatorError(error: unknown): unknown {
  const cause = error instanceof StepInterrupted ? error.cause : undefined;
  const failure =
    cause?.kind === "failed" || (cause?.kind === "fault" && faultKind(cause.error, cause) === "fatal")
      ? cause.error
      : cause?.kind === "stop" && cause.reason.code === "no_progress" && "It went in circles.";
  if (!failure) return error;
  return StepInterrupted.stop(
    "evaluator_error",
    `The evaluator failed. ${oneLine(failure, 500)} Resume to try again, or choose another model for it.`,
  );
}
