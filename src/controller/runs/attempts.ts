// The two ways of making an attempt: this session's agent, or a worker.
import type { Spec } from "../../goal/spec.ts";
import { fenced, fill, paragraphs, prompt } from "../../prompts/index.ts";
import { OUTPUT_CHARS, truncate } from "../../text/strings.ts";
import { StepInterrupted } from "../interruption.ts";
import type { Step } from "../step.ts";
import { Briefing, briefOf, taskOf } from "./briefing.ts";
import { cutOffNote } from "./cut-off-note.ts";
import { runJob } from "./jobs.ts";
import { Run } from "./run.ts";

export interface StatusReport {
  status: "complete" | "blocked" | "waiting";
  note?: string;
  seconds?: number;
}

const DEFAULT_WAIT_SEC = 1800;
const LONGEST_WAIT_SEC = 7 * 24 * 3600;
const REPLY_CHARS = 100_000;

/** With `takeOver`, the run that is going becomes the attempt, before this returns its promise. */
export async function mainAttempt(step: Step, takeOver: boolean): Promise<void> {
  const { briefing } = step.history;
  const run = new Run(step, { role: "main", reportTool: "update_goal", briefing });
  const opening = takeOver ? null : run.opening(briefing.opening(step.goal));
  const end = await run.watch((signal) => step.ports.main.run(opening, run, signal));
  noteReply(step, run);
  run.assertUnhindered(end);
  if (end.kind === "crashed") throw StepInterrupted.stop("worker_error", `${end.error} Restart Pi, then resume.`);
  if (run.cutOff) {
    briefing.note(cutOffNote(step.goal, run.cutOff));
    throw new StepInterrupted({ kind: "stalled" });
  }
  if (run.gate.lastReplyWasCut) briefing.note({ text: prompt("cut-reply"), summary: "the reply was cut" });
  followReport(step, run, briefing);
}

/** `assignment` narrows the goal to this worker's part of it. */
export async function workerAttempt(step: Step, assignment = "", cwd?: string): Promise<void> {
  const { ports, goal } = step;
  const template = ports.workerTemplate();
  const briefing = new Briefing((spec) => paragraphs(workerBrief(spec, template), assignment));
  const lastReport = goal.report && prompt("last-report", { report: fenced("report", goal.report) });
  const opening = paragraphs(briefing.opening(goal).text, lastReport);
  const run = await runJob(step, { role: "worker", prompt: opening, reportTool: "update_goal", briefing, cwd });
  noteReply(step, run);
  followReport(step, run, briefing);
}

/** A user's template that leaves out the objective or the criteria gets them at its end. */
export function workerBrief(spec: Spec, template: string | undefined): string {
  const task = taskOf(spec);
  if (template === undefined) return paragraphs(briefOf(spec), prompt("worker"));
  const missing = Object.entries(task).filter(([key]) => !template.includes(`{{${key}}}`));
  return paragraphs(fill(template, task), ...missing.map(([, text]) => text));
}

function noteReply(step: Step, run: Run): void {
  const reply = paragraphs(run.reply, (run.report as StatusReport | undefined)?.note);
  step.history.trace.reply = truncate(reply, REPLY_CHARS);
  step.record({ type: "reported", text: reply });
}

function followReport(step: Step, run: Run, briefing: Briefing): void {
  const report = run.report as StatusReport | undefined;
  const note = report?.note?.trim() ? truncate(report.note, OUTPUT_CHARS) : null;
  if (report?.status === "blocked") {
    throw StepInterrupted.stop(
      "needs_input",
      note ?? (truncate(run.reply, OUTPUT_CHARS) || "The model needs you. Send it a message."),
    );
  }
  if (report?.status === "waiting") {
    const seconds = Math.min(Math.max(report.seconds ?? DEFAULT_WAIT_SEC, 0), LONGEST_WAIT_SEC);
    throw new StepInterrupted({ kind: "waiting", seconds, note });
  }
  // A claim about an older revision says nothing about this one.
  if (report?.status === "complete" && briefing.knows(step.goal.spec)) step.record({ type: "claimedComplete" });
}
