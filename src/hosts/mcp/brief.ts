// Results cut down for a parent agent, who pays for each byte. They keep the protocol's names and shapes.
import { GoalError } from "../../protocol/errors.ts";
import type {
  Activity,
  ArtifactsResult,
  Attempt,
  AttemptsResult,
  DiffResult,
  Finding,
  Goal,
  LogResult,
  Verdict,
} from "../../protocol/types.ts";
import { isAwaitingApproval, tallyOf, tasksOf, tasksWorthShowing, whyOf } from "../../text/describe-tasks.ts";
import { truncate } from "../../text/strings.ts";

const EVIDENCE_CHARS = 400;
const LEAST_EVIDENCE_CHARS = 120;
const TEXT_CHARS = 200;
const REASON_CHARS = 300;
const QUESTION_CHARS = 2000;
const MOST_FILES = 10;
const MOST_TASKS = 10;
const MOST_DIFF_FILES = 200;
const PATCH_CHARS = 12_000;
const DOCUMENT_CHARS = 20_000;

/** The findings that are not met share the room for evidence. */
function briefVerdict({ attempt, met, stage, criteria }: Verdict): object {
  const needsEvidence = ({ state, pending }: Finding): boolean => state !== "met" && !pending;
  const room = Math.max(LEAST_EVIDENCE_CHARS, Math.floor(EVIDENCE_CHARS / criteria.filter(needsEvidence).length));
  const findings = criteria.map((finding) => {
    const { id, state, tests, evidence } = finding;
    return { id, state, tests, ...(needsEvidence(finding) && { evidence: truncate(evidence, room, 0.2) }) };
  });
  return { attempt, met, stage, criteria: findings };
}

function briefFiles(files: string[] | null): object {
  const more = (files?.length ?? 0) - MOST_FILES;
  return { changedFiles: files?.slice(0, MOST_FILES), ...(more > 0 && { moreChangedFiles: more }) };
}

function briefOutcome({ outcome, reason }: Goal): object | null {
  if (!outcome) return null;
  const { summary, changedFiles, commit, bestAttempt, accepted, notes, allowedSignals, leftOut } = outcome;
  // That reason quotes the model's last reply already.
  const isNews = summary !== reason?.message && reason?.code !== "no_progress";
  return {
    ...(isNews && { summary: truncate(summary, TEXT_CHARS) }),
    ...briefFiles(changedFiles),
    ...{ commit, bestAttempt, accepted, notes, allowedSignals },
    leftOut: leftOut?.slice(0, MOST_FILES),
  };
}

function briefStages(goal: Goal): object {
  const tasks = tasksOf(goal);
  const shown = tasksWorthShowing(tasks, MOST_TASKS).map((task) => {
    const { id, state, attempts, usage, commit, reason } = task;
    const why = reason && { code: reason.code, message: whyOf(task, TEXT_CHARS) };
    return {
      id,
      state,
      attempts,
      usage: usage && { costUsd: usage.costUsd },
      commit: commit?.slice(0, 12),
      reason: why,
    };
  });
  const pipeline = goal.stages?.map(({ id, state, tasks }) => ({ id, state, ...(tasks && { tasks: shown }) }));
  return { stages: goal.mode === "backlog" ? shown : pipeline, ...(tasks.length > 0 && { tally: tallyOf(tasks) }) };
}

/** What a list says of a goal. */
export function goalInList({ id, objective, status, reason, usage }: Goal): object {
  const { attempts, costUsd, estimated } = usage;
  return {
    id,
    objective: truncate(objective, 100, 1),
    status,
    reason: reason && { code: reason.code },
    usage: { attempts, costUsd, ...(estimated && { estimated }) },
  };
}

export function briefGoal(goal: Goal): object {
  const { revision, reason, activity, waitingFor, limits, workspace, verdict } = goal;
  // A question must come whole, so that the parent can answer it.
  const reasonChars = reason?.code === "needs_input" ? QUESTION_CHARS : REASON_CHARS;
  return {
    ...goalInList(goal),
    revision,
    reason: reason && { ...reason, message: truncate(reason.message, reasonChars) },
    ...(!reason && { activity, waitingFor }),
    limits: { costUsd: limits.costUsd },
    workspace,
    ...briefStages(goal),
    verdict: verdict && briefVerdict(verdict),
    outcome: briefOutcome(goal),
  };
}

/** The calls that a parent is most likely to want now. */
export function nextCalls(goal: Goal): string {
  const { status, reason, workspace, outcome, waitingFor } = goal;
  if (isAwaitingApproval(goal))
    return "goal_artifacts has the plan; goal_resume carries it out, or with a message has it changed";
  if (waitingFor?.kind === "dialog") return "goal_wait; the user is being asked, and only they can answer";
  if (status === "active") return "goal_wait; goal_log shows the work";
  if (status === "complete") return `goal_diff, ${workspace && !outcome?.accepted ? "goal_accept, " : ""}goal_reopen`;
  const isSpent = status === "budget_limited" || status === "expired";
  const how = isSpent ? " with higher limits" : reason?.code === "needs_input" ? " with a message" : "";
  return `goal_resume${how}; goal_get with full for all evidence`;
}

export function briefLog({ items, more }: LogResult): object {
  const cut = (text: string | undefined): string | undefined => text && truncate(text, EVIDENCE_CHARS);
  const brief = ({ index, attempt, role, workerId, kind, text, command, result, ok }: Activity): object => ({
    ...{ index, attempt, role, kind, ok },
    ...(workerId && { workerId }),
    ...{ text: cut(text), command: cut(command), result: cut(result) },
  });
  return { items: items.map(brief), more };
}

/** The documents' names, and the content of the one that is asked for. */
export function briefArtifacts({ artifacts }: ArtifactsResult, name: string | undefined): object {
  if (name === undefined)
    return { artifacts: artifacts.map(({ name, path, content }) => ({ name, path, chars: content.length })) };
  const found = artifacts.find((artifact) => artifact.name === name);
  if (!found) throw new GoalError("not_found", `The goal has no document ${name}. Leave out name to list them.`);
  return { artifacts: [{ ...found, content: truncate(found.content, DOCUMENT_CHARS) }] };
}

export function briefAttempts({ attempts, more }: AttemptsResult): object {
  const brief = ({ attempt, stage, usage, report, verdict, changedFiles }: Attempt): object => ({
    attempt,
    ...(stage && { stage }),
    usage: { costUsd: usage.costUsd },
    report: truncate(report, TEXT_CHARS),
    verdict: verdict && { met: verdict.met, criteria: verdict.criteria.map(({ id, state }) => ({ id, state })) },
    ...briefFiles(changedFiles),
  });
  return { attempts: attempts.map(brief), more };
}

export function briefDiff({ files, patch, truncated }: DiffResult, maxChars = PATCH_CHARS): object {
  return {
    files: files.slice(0, MOST_DIFF_FILES),
    patch: patch.length > maxChars ? patch.slice(0, patch.lastIndexOf("\n", maxChars - 1) + 1) : patch,
    truncated: truncated || patch.length > maxChars || files.length > MOST_DIFF_FILES,
  };
}
