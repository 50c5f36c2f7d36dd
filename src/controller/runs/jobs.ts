// Runs in a fresh context: workers, and those who only read and answer.
import { randomUUID } from "node:crypto";
import { requestBarrier } from "../../goal/rules.ts";
import { prompt } from "../../prompts/index.ts";
import { StepInterrupted } from "../interruption.ts";
import type { Ending, Job, ReportTool, RunEnd } from "../ports/agents.ts";
import type { Step } from "../step.ts";
import type { Briefing } from "./briefing.ts";
import { Run } from "./run.ts";

export interface JobOrder {
  /** `evaluator`, or the role of a worker. */
  role: string;
  prompt: string;
  reportTool: ReportTool;
  briefing?: Briefing;
  cwd?: string | undefined;
  /** The job gets only its report tool, so it sees nothing but its prompt. */
  withoutTools?: boolean;
}

export function modelFor({ goal }: Step, role: string): string {
  const { evaluator, worker } = goal.spec;
  return (role === "evaluator" && evaluator ? evaluator : worker).model ?? goal.sessionModel;
}

/** Runs one job to its end. Throws a setback unless the model stopped by itself. */
export async function runJob(step: Step, order: JobOrder): Promise<Run> {
  const { role, reportTool, briefing, cwd, withoutTools } = order;
  const { spec } = step.goal;
  const barrier = requestBarrier(step.goal, Date.now());
  if (barrier) throw new StepInterrupted({ kind: "limit", reason: barrier });
  const id = randomUUID();
  const model = modelFor(step, role);
  const isWorker = role !== "evaluator";
  let isEnlisted = false;
  const enlist = (process: { pid: number | null; sessionFile: string | null }): void => {
    if (!isWorker || isEnlisted) return;
    isEnlisted = true;
    const { pid, sessionFile } = process;
    // Only a child Pi has a process of its own. The pi-subagents runner hands some jobs to one.
    const runner = pid === null ? spec.worker.runner : "pi";
    step.workers.started({ id, role, runner, model, pid, sessionFile }, { owner: "worker" });
  };
  const run = new Run(step, {
    role: isWorker ? "worker" : "evaluator",
    title: role,
    reportTool,
    briefing,
    workerId: isWorker ? id : undefined,
    timeoutSec: !isWorker && spec.evaluator ? spec.evaluator.timeoutSec : undefined,
    onLaunch: enlist,
  });
  const { text, images } = run.opening({ text: order.prompt, summary: "" });
  const job: Job = {
    id,
    prompt: text,
    images,
    model,
    cwd: cwd ?? step.cwd,
    readOnly: reportTool !== "update_goal",
    withoutTools,
    reportTool,
  };
  const end = await run.watch((signal) => step.ports.runners[spec.worker.runner].run(job, run, signal));
  const ending = endingOf(step, run, end);
  enlist({ pid: null, sessionFile: null });
  step.workers.ended(id, ending);
  step.ports.reportSpend(role, model, run.meter.total);
  if (ending.state === "stopped") step.ports.sweep(id);
  if (reportTool === "update_goal" && ending.state === "failed") passOnOverflow(run, end);
  run.assertUnhindered(end);
  if (ending.error) throw new StepInterrupted({ kind: "failed", error: ending.error });
  if (isWorker) step.decide({ type: "workerSucceeded" });
  return run;
}

/** A worker that filled its context fails alone, since the next starts empty. With no call made, the prompt is too long. */
function passOnOverflow(run: Run, end: RunEnd): void {
  if (end.kind !== "fault" || end.piVerdict !== "overflow" || run.effort === "none") return;
  run.warnNextWorker(prompt("worker-overflowed"));
  throw new StepInterrupted({ kind: "failed", error: end.error });
}

function endingOf(step: Step, run: Run, end: RunEnd): Ending {
  const note = (run.report as { note?: string } | undefined)?.note;
  const output = [run.reply, note].filter(Boolean).join("\n\n");
  if (run.cutOff && run.cutOff.by !== "limit") {
    return { state: run.cutOff.by === "timeout" ? "failed" : "stalled", output, error: run.cutOff.message };
  }
  if (step.signal.aborted || run.gate.hasRefused || end.kind === "aborted")
    return { state: "stopped", output, error: null };
  return "error" in end ? { state: "failed", output, error: end.error } : { state: "completed", output, error: null };
}
