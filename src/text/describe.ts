// Goals in words, for people. Everything returned is safe to print.

import type { Finding, Goal, LeftOut, NumberedEvent, Outcome, Running, Worker } from "../protocol/types.ts";
import { createTaskLog, tallyOf, taskLines, tasksOf } from "./describe-tasks.ts";
import { clockTime, compact, duration, testCounts } from "./figures.ts";
import { oneLine, stripControls } from "./strings.ts";

export const MARKS = { met: "✓", unmet: "✗", unknown: "?", none: "·" };

const MOST_TASKS = 30;

const LEFT_OUT_AS: Record<LeftOut["why"], string> = {
  secret: "a secret",
  huge: "too large",
  repository: "a nested repository",
  dependencies: "dependencies",
};

function timeLeft(until: string, now: number): string {
  const seconds = Math.max(0, Math.round((Date.parse(until) - now) / 1000));
  const minutes = Math.round(seconds / 60);
  return seconds < 90 ? `${seconds}s` : minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** The activity, or the status with its reason's code. */
export function stateOf({ status, reason, activity, waitingFor }: Goal, now = Date.now()): string {
  if (reason) return `${status.replace("_", " ")} (${reason.code})`;
  if (!waitingFor) return activity;
  const what = waitingFor.kind === "model" ? "waiting" : `waiting for the ${waitingFor.kind}`;
  const { kind, until } = waitingFor;
  if (!until) return what;
  if (kind === "provider") return `${what} until ${clockTime(until, now)} (${timeLeft(until, now)})`;
  return `${what}, at most ${timeLeft(until, now)}`;
}

/** The command or check that runs now, and for how long: `check: npm test (1m 5s)`. */
export function describeRunningWork({ kind, text, since }: Running, now = Date.now(), maxChars = 60): string {
  const seconds = Math.floor((now - Date.parse(since)) / 1000);
  return `${kind === "check" ? "check: " : ""}${oneLine(text, maxChars)} (${duration(seconds)})`;
}

export function budgetOf(
  { usage, limits, status }: Pick<Goal, "usage" | "limits" | "status">,
  now = Date.now(),
): string {
  return [
    `attempt ${usage.attempts}`,
    `${compact(usage.tokens)}${limits.tokens ? `/${compact(limits.tokens)}` : ""} tokens`,
    `${usage.estimated ? "~" : ""}$${usage.costUsd.toFixed(2)}${limits.costUsd ? `/$${limits.costUsd}` : ""}`,
    ...(limits.deadline && status !== "complete" ? [`${timeLeft(limits.deadline, now)} left`] : []),
  ].join(" · ");
}

export interface CriterionLine {
  state: Finding["state"] | "none";
  text: string;
  evidence: string;
  /** The file with the whole output of a check that did not pass. */
  log: string | undefined;
}

/** Each criterion with its latest state, then the verdict's other findings. */
export function criterionLines({ criteria, verdict }: Goal): CriterionLine[] {
  const findings = new Map(verdict?.criteria.map((finding) => [finding.id, finding]));
  const texts = new Map(criteria.map(({ id, text }) => [id, text]));
  return [...new Set([...texts.keys(), ...findings.keys()])].map((id) => {
    const { state = "none", evidence = "", tests, log } = findings.get(id) ?? {};
    return {
      state,
      text: oneLine(`${MARKS[state]} ${id} ${texts.get(id) ?? ""}`, 300) + (tests ? ` (${testCounts(tests)})` : ""),
      evidence: stripControls(evidence),
      log: log && state !== "met" ? stripControls(log) : undefined,
    };
  });
}

export function stagesOf(goal: Goal): string | undefined {
  const { stages, mode } = goal;
  if (!stages) return undefined;
  if (mode === "backlog") return tallyOf(stages);
  const now = stages.find(({ state }) => state === "active" || state === "blocked");
  const done = stages.filter(({ state }) => state === "complete" || state === "skipped").length;
  const tasks = tasksOf(goal);
  const team = tasks.length > 0 ? ` · ${tallyOf(tasks)}` : "";
  return `${done}/${stages.length} stages${now ? oneLine(`, now ${now.id}: ${now.title}`, 120) : " done"}${team}`;
}

export function describeWorker({ id, role, state, currentTool, usage, error }: Worker): string {
  const details = [state, currentTool, `${compact(usage.tokens)} tokens`, error].filter(Boolean).join(" · ");
  return oneLine(`${role} ${id.slice(0, 8)} ${details}`, 300);
}

export function describeLeftOut(leftOut: LeftOut[]): string {
  return oneLine(leftOut.map(({ path, why }) => `${path} (${LEFT_OUT_AS[why]})`).join(", "), 500);
}

/** What a stopped goal's user should know besides the verdict and the changed files. */
export function outcomeLines({ commit, accepted, bestAttempt, leftOut, allowedSignals, notes }: Outcome): string[] {
  return [
    commit && `Commit: ${commit.slice(0, 12)}`,
    accepted && "Accepted into the checkout.",
    bestAttempt !== undefined && `Attempt ${bestAttempt} met more criteria than the last one.`,
    leftOut?.length && `Left out: ${describeLeftOut(leftOut)}`,
    ...(allowedSignals ?? []).map((signal) => `Allowed: ${signal}`),
    ...(notes ?? []).map((note) => `Note: ${note}`),
  ].flatMap((line) => (line ? [stripControls(line)] : []));
}

/** All of a goal, with the verdict's evidence. */
export function describeGoal(goal: Goal | null, mostTasks = MOST_TASKS): string {
  if (!goal) return "No goal.";
  const indent = (text = ""): string[] => (text ? text.split("\n").map((line) => `    ${line}`) : []);
  const changed = goal.outcome?.changedFiles;
  return [
    `Goal: ${oneLine(goal.objective, 500)}`,
    `${stateOf(goal)} · ${budgetOf(goal)}`,
    stripControls(goal.reason?.message ?? goal.waitingFor?.note ?? ""),
    stagesOf(goal),
    ...taskLines(goal, mostTasks),
    ...criterionLines(goal).flatMap(({ text, evidence, log }) => [
      `  ${text}`,
      ...indent(evidence),
      ...indent(log && `Log: ${log}`),
    ]),
    changed?.length ? `Changed: ${oneLine(changed.join(", "), 500)}` : "",
    goal.workspace && stripControls(`Worktree: ${goal.workspace.path} (${goal.workspace.branch})`),
    ...(goal.outcome ? outcomeLines(goal.outcome) : []),
  ]
    .filter(Boolean)
    .join("\n");
}

/** Turns events, in order, into the lines of a log. It says only what each one changed. */
export function createLog(): (event: NumberedEvent) => string[] {
  let last: Record<string, string | undefined> = {};
  let lastAttempt = Infinity;
  const taskNews = createTaskLog();
  return ({ method, params }) => {
    if (method !== "goal/updated") return [describeWorker(params.worker)];
    const { goal } = params;
    if (goal?.createdAt !== last.createdAt) last = {};
    if (!goal) return ["goal cleared"];
    const { verdict, usage, reason } = goal;
    const hasBegun = usage.attempts > lastAttempt;
    lastAttempt = usage.attempts;
    const findings = verdict?.criteria.map(({ id, state }) => `${MARKS[state]} ${id}`).join(", ");
    const lines = {
      goal: `goal${goal.revision > 1 ? `, revision ${goal.revision}` : ""}: ${goal.objective.slice(0, 1000)}`,
      verdict: verdict
        ? `attempt ${verdict.attempt} ${verdict.stage ? `(${verdict.stage}) ` : ""}${verdict.met ? "met" : "unmet"}: ${findings}`
        : undefined,
      stages: stagesOf(goal),
      // A task's own line counts its attempts.
      attempt: goal.mode !== "backlog" && hasBegun ? `attempt ${usage.attempts} began` : undefined,
      state: reason
        ? `${stateOf(goal)}: ${reason.message}`
        : goal.activity === "working"
          ? last.isStopped && "resumed"
          : stateOf(goal, Date.parse(goal.updatedAt)),
    };
    const changed = Object.entries(lines).flatMap(([key, line]) => [
      ...(key === "stages" ? taskNews(goal) : []),
      ...(line && line !== last[key] ? [oneLine(line, 200)] : []),
    ]);
    last = { ...lines, createdAt: goal.createdAt, isStopped: reason?.code };
    return changed;
  };
}
