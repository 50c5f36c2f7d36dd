// What a report says of a goal, whatever its format. The text here is not escaped yet.

import type { Attempt, ChangedFile, Finding, Goal, LeftOut, ReasonCode, Stage, Status } from "../../protocol/types.ts";
import { compact, dollars, duration, number, plural, testCounts } from "../../text/figures.ts";
import { plain } from "./words.ts";

export type Tone = "good" | "bad" | "warn" | "quiet";

/** A state, told by a sign and a word as well as by a colour. */
export interface Mark {
  tone: Tone;
  sign: string;
  label: string;
}

const COMPLETIONS: Partial<Record<ReasonCode, Mark>> = {
  verified: { tone: "good", sign: "✓", label: "Verified" },
  claimed: { tone: "warn", sign: "!", label: "Claimed, not verified" },
  manual: { tone: "warn", sign: "!", label: "Marked complete, not verified" },
};

const STATUSES: Record<Status, Mark> = {
  active: { tone: "quiet", sign: "…", label: "In progress" },
  paused: { tone: "quiet", sign: "‖", label: "Paused" },
  blocked: { tone: "bad", sign: "✗", label: "Stopped: blocked" },
  budget_limited: { tone: "bad", sign: "✗", label: "Stopped: out of budget" },
  usage_limited: { tone: "bad", sign: "✗", label: "Stopped: the provider's limit" },
  expired: { tone: "bad", sign: "✗", label: "Stopped: out of time" },
  complete: { tone: "warn", sign: "!", label: "Complete" },
};

const FINDINGS: Record<Finding["state"] | "claimed" | "none", Mark> = {
  met: { tone: "good", sign: "✓", label: "Met" },
  claimed: { tone: "warn", sign: "!", label: "Claimed" },
  unmet: { tone: "bad", sign: "✗", label: "Not met" },
  unknown: { tone: "warn", sign: "?", label: "Undecided" },
  none: { tone: "quiet", sign: "–", label: "Not checked" },
};

export const STAGES: Record<Stage["state"], Mark> = {
  blocked: { tone: "bad", sign: "✗", label: "Set aside" },
  complete: { tone: "good", sign: "✓", label: "Complete" },
  active: { tone: "warn", sign: "…", label: "Unfinished" },
  pending: { tone: "quiet", sign: "–", label: "Not begun" },
  skipped: { tone: "quiet", sign: "»", label: "Skipped" },
};

/** A pipeline's stage is `blocked` only while its plan waits. */
export function markOfStage({ state }: Stage): Mark {
  return state === "blocked" ? { tone: "warn", sign: "?", label: "Waits for approval" } : STAGES[state];
}

/** A backlog's stages are its tasks, which have a section of their own. */
export function pipelineStagesOf({ mode, stages = [] }: Goal): Stage[] {
  return mode === "backlog" ? [] : stages;
}

const DECIDERS: Record<Finding["by"], string> = {
  check: "by a check",
  evaluator: "by the evaluator",
  model: "on the model's word",
  protect: "by comparing files",
  integrity: "by the integrity rules",
};

const BUILT_IN_CRITERIA = new Map([
  ["objective", "The objective is achieved"],
  ["protect", "Protected files are unchanged"],
  ["integrity", "The work did not bend the checks"],
]);

export const LEFT_OUT: Record<LeftOut["why"], string> = {
  secret: "looks like a secret",
  huge: "too large",
  repository: "a nested repository",
  dependencies: "installed dependencies",
};

const MAX_ATTEMPT_FILES = 200;

export const NO_GIT = "No changes are on record: the goal did not run in a git repository, or its snapshots are gone.";

export function headlineOf({ status, reason, waitingFor }: Goal): Mark & { message: string } {
  const mark = (status === "complete" && reason && COMPLETIONS[reason.code]) || STATUSES[status];
  return { ...mark, message: plain(reason?.message ?? waitingFor?.note ?? "The goal has not stopped yet.") };
}

export interface Figure {
  label: string;
  value: string;
  note: string;
}

export function figuresOf(goal: Goal): Figure[] {
  const { usage, limits } = goal;
  const rows = criterionRows(goal);
  const met = rows.filter(({ isMet }) => isMet).length;
  const claimed = rows.filter(({ mark }) => mark === FINDINGS.claimed).length;
  const basis = claimed > 0 ? `${claimed} on the model's word` : `after attempt ${number(goal.verdict?.attempt ?? 0)}`;
  const costLimit = limits.costUsd === null ? "no limit" : `limit ${dollars(limits.costUsd)}`;
  const tasks = goal.mode === "backlog" ? (goal.stages ?? []) : [];
  const count = (state: Stage["state"]): string => number(tasks.filter((task) => task.state === state).length);
  const ofTasks = {
    label: "Tasks done",
    value: `${count("complete")} of ${number(tasks.length)}`,
    note: `${count("blocked")} set aside, ${count("skipped")} skipped`,
  };
  return [
    tasks.length > 0
      ? ofTasks
      : {
          label: "Criteria met",
          value: goal.verdict ? `${met} of ${rows.length}` : "–",
          note: goal.verdict ? basis : "no verdict",
        },
    { label: "Attempts", value: number(usage.attempts), note: plural(usage.turns, "model request") },
    { label: "Cost", value: dollars(usage.costUsd, usage.estimated), note: costLimit },
    { label: "Active time", value: duration(usage.activeSec), note: `${compact(usage.tokens)} tokens` },
  ];
}

export interface CriterionRow {
  text: string;
  /** Set where the text only says that this command passes, as `--check` words it. */
  command: string | undefined;
  mark: Mark;
  isMet: boolean;
  isHidden: boolean;
  check: string | undefined;
  /** Who decided, and how the check ended. */
  source: string;
  /** The state before the work and after it, where there is a baseline. */
  change: { before: string; after: string } | undefined;
  tests: string;
  evidence: string;
}

export function markOf(finding: Finding | undefined): Mark {
  if (!finding || finding.pending) return FINDINGS.none;
  return FINDINGS[finding.state === "met" && finding.by === "model" ? "claimed" : finding.state];
}

/** Gives the wording of a finding by its id. */
export function criterionTexts({ criteria }: Goal): (id: string) => string {
  const texts = new Map([...BUILT_IN_CRITERIA, ...criteria.map(({ id, text }) => [id, text] as const)]);
  return (id) => texts.get(id) ?? id;
}

function sourceOf({ by, pending, exitCode, durationMs }: Finding): string {
  if (pending) return "";
  const exit = exitCode === null ? "ended early" : exitCode !== undefined && `exit ${exitCode}`;
  return [DECIDERS[by], exit, durationMs !== undefined && duration(durationMs / 1000)].filter(Boolean).join(" · ");
}

function changeOf(before: Finding, after: Finding | undefined): CriterionRow["change"] {
  const brief = (finding: Finding | undefined): string =>
    before.tests && finding?.tests ? `${number(finding.tests.failed)} failed` : markOf(finding).label.toLowerCase();
  return { before: brief(before), after: brief(after) };
}

/** Each criterion with its latest finding, then the verdict's other findings. */
export function criterionRows(goal: Goal): CriterionRow[] {
  const byId = <T extends { id: string }>(items: T[] = []): Map<string, T> =>
    new Map(items.map((item) => [item.id, item]));
  const criteria = byId(goal.criteria);
  const findings = byId(goal.verdict?.criteria);
  const baseline = byId(goal.baseline);
  const textOf = criterionTexts(goal);
  return [...new Set([...criteria.keys(), ...findings.keys()])].map((id) => {
    const finding = findings.get(id);
    const before = baseline.get(id);
    return {
      text: textOf(id),
      command: /^`([^`]{1,200})` passes$/.exec(textOf(id))?.[1],
      mark: markOf(finding),
      isMet: finding?.state === "met",
      isHidden: criteria.get(id)?.hidden === true,
      check: criteria.get(id)?.check,
      source: finding ? sourceOf(finding) : "",
      change: before && changeOf(before, finding),
      tests: finding?.tests ? testCounts(finding.tests) : "",
      evidence: plain(finding?.evidence ?? ""),
    };
  });
}

/** What a reader must know so as not to take the findings for more than they are. */
export function caveatOf({ verdict, outcome, status, mode }: Goal): string | undefined {
  if (!verdict) return "Nothing has been verified.";
  if (verdict.stage && mode === "backlog") return `These findings are about the task ${verdict.stage} alone.`;
  if (verdict.stage) return `These findings are about the stage ${verdict.stage}, not the whole goal.`;
  const hasMoved = status !== "complete" && verdict.tree && outcome?.tree && verdict.tree !== outcome.tree;
  return hasMoved ? `The files have changed since these findings, of attempt ${verdict.attempt}.` : undefined;
}

/** The model's last report. Where it made none, the outcome only repeats the reason. */
export function summaryOf({ outcome, reason }: Goal): string {
  return outcome && outcome.summary !== reason?.message ? plain(outcome.summary) : "";
}

export function scoreOf({ verdict }: Attempt): { met: number; total: number } | undefined {
  if (!verdict) return undefined;
  return { met: verdict.criteria.filter(({ state }) => state === "met").length, total: verdict.criteria.length };
}

export function resultOf(attempt: Attempt): string {
  const score = scoreOf(attempt);
  if (score) return `${score.met} of ${score.total} met`;
  return attempt.endedAt ? "not verified" : "unfinished";
}

/** An attempt's record lists only its first files, so a full list may not be all. */
export function fileCountOf({ changedFiles }: Attempt): string {
  if (!changedFiles) return "–";
  return `${changedFiles.length}${changedFiles.length >= MAX_ATTEMPT_FILES ? "+" : ""}`;
}

export function timeOf({ startedAt, endedAt }: Attempt): string {
  return endedAt ? duration((Date.parse(endedAt) - Date.parse(startedAt)) / 1000) : "–";
}

/** The number of the attempt that the outcome names as best, or else of the one that was verified. */
export function bestAttemptOf({ outcome, reason, verdict, usage }: Goal): number | undefined {
  return outcome?.bestAttempt ?? (reason?.code === "verified" && usage.attempts > 1 ? verdict?.attempt : undefined);
}

export function totalsOf(files: ChangedFile[]): { added: number; removed: number } {
  return {
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}
