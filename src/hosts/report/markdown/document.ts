// The report for a pull request or a CI summary on GitHub.

import { withoutHidden } from "../../../goal/hidden.ts";
import type { Attempt, Goal } from "../../../protocol/types.ts";
import { tallyOf, tasksOf } from "../../../text/describe-tasks.ts";
import { dollars, number, plural } from "../../../text/figures.ts";
import { truncate } from "../../../text/strings.ts";
import { visible } from "../../../text/visible.ts";
import type { ReportData } from "../data.ts";
import {
  bestAttemptOf,
  type CriterionRow,
  caveatOf,
  criterionRows,
  figuresOf,
  fileCountOf,
  headlineOf,
  LEFT_OUT,
  markOfStage,
  NO_GIT,
  pipelineStagesOf,
  resultOf,
  STAGES,
  summaryOf,
  type Tone,
  timeOf,
  totalsOf,
} from "../facts.ts";
import { code, fenced, prose } from "./escape.ts";

/** GitHub allows a pull request's body 65,536 characters. The rest is for a few words of the author's own. */
const MAX_CHARS = 64_000;
/** Enough for a section's heading, its fold and its note of what was cut. */
const FRAME_CHARS = 600;
const UNFOLDED_ROWS = 12;
const EMOJI: Record<Tone, string> = { good: "✅", bad: "❌", warn: "⚠️", quiet: "⚪" };

/** Writes a section in at most `room` characters. */
type Section = (room: number) => string;

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function folded(title: string, body: string): string {
  return paragraphs(`<details><summary>${title}</summary>`, body, "</details>");
}

function row(...cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

function clipped(text: string, max: number): string {
  return prose(truncate(visible(text), max, 1));
}

function cutNote(count: number, what: string): string | false {
  return count > 0 && `_Cut to fit: ${number(count)} ${what}. The .html and .json reports hold more._`;
}

/** The first items that fit, each with a line break or two after it. */
function fitting(items: string[], room: number): string[] {
  let left = room - FRAME_CHARS;
  const end = items.findIndex((item) => {
    left -= item.length + 2;
    return left < 0;
  });
  return end < 0 ? items : items.slice(0, end);
}

function table(headings: string[], rows: string[]): string {
  return [row(...headings), row(...headings.map(() => "---")), ...rows].join("\n");
}

function tableSection(title: string, headings: string[], rows: string[], room: number): string {
  if (rows.length === 0) return "";
  const shown = fitting(rows, room);
  const body = shown.length > 0 && table(headings, shown);
  return paragraphs(
    `### ${title}`,
    body && shown.length > UNFOLDED_ROWS ? folded(plural(shown.length, "row"), body) : body,
    cutNote(rows.length - shown.length, `of ${plural(rows.length, "row")}`),
  );
}

function verdict(goal: Goal): string {
  const { tone, label, message } = headlineOf(goal);
  const figures = figuresOf(goal);
  const caveat = caveatOf(goal);
  return paragraphs(
    `## ${EMOJI[tone]} ${label}`,
    `**Goal:** ${clipped(goal.objective, 1000)}`,
    clipped(message, 1000),
    table(
      figures.map(({ label }) => label),
      [row(...figures.map(({ value }) => value.replace("~", "\\~")))],
    ),
    caveat && clipped(caveat, 300),
  );
}

function nameOf({ text, command }: Pick<CriterionRow, "text" | "command">): string {
  return command ? `${code(command)} passes` : clipped(text, 300);
}

function criteria(rows: CriterionRow[], room: number): string {
  const hasBaseline = rows.some(({ change }) => change);
  const lines = rows.map(({ mark, isHidden, change, tests, source, ...name }) =>
    row(
      `${EMOJI[mark.tone]}&nbsp;${mark.label}`,
      `${nameOf(name)}${isHidden ? " <kbd>hidden</kbd>" : ""}`,
      ...(hasBaseline ? [change ? `${change.before} → ${change.after}` : ""] : []),
      [tests, source].filter(Boolean).join("<br>"),
    ),
  );
  const headings = ["Result", "Criterion", ...(hasBaseline ? ["Before → after"] : []), "Evidence"];
  if (lines.length === 0) return "";
  const shown = fitting(lines, room);
  return paragraphs("### Criteria", table(headings, shown), cutNote(lines.length - shown.length, "more criteria"));
}

function evidence(rows: CriterionRow[], room: number): string {
  const blocks = rows
    .filter(({ evidence, check }) => evidence || check)
    .map(({ mark, check, evidence, ...name }) => {
      const output = [check && `$ ${truncate(check, 500)}`, truncate(evidence, 2000)].filter(Boolean).join("\n");
      return paragraphs(`**${mark.label}:** ${nameOf(name)}`, fenced(output));
    });
  const shown = fitting(blocks, room);
  return paragraphs(
    shown.length > 0 && folded("Evidence", paragraphs(...shown)),
    cutNote(blocks.length - shown.length, "more pieces of evidence"),
  );
}

function summary(goal: Goal, room: number): string {
  const text = summaryOf(goal);
  // Escaping makes a character six at most.
  return text && paragraphs("### The model's summary", `> ${clipped(text, Math.floor((room - FRAME_CHARS) / 6))}`);
}

function attemptTable(goal: Goal, attempts: Attempt[], room: number): string {
  const best = bestAttemptOf(goal);
  const rows = attempts.map((attempt) =>
    row(
      `${attempt.attempt}${attempt.attempt === best ? " ★ best" : ""}`,
      ...(goal.stages ? [clipped(attempt.stage ?? "", 100)] : []),
      resultOf(attempt),
      dollars(attempt.usage.costUsd, goal.usage.estimated).replace("~", "\\~"),
      timeOf(attempt),
      fileCountOf(attempt),
    ),
  );
  const headings = ["Attempt", ...(goal.stages ? ["Stage"] : []), "Criteria", "Cost", "Time", "Files changed"];
  if (fitting(rows, room).length === rows.length) return tableSection("Attempts", headings, rows, room);
  return tableSection("Attempts, newest first", headings, rows.reverse(), room);
}

/** Those that were set aside come first, so that they are the last to be cut. */
function taskTable(goal: Goal, room: number): string {
  const tasks = tasksOf(goal);
  const rows = tasks
    .toSorted((a, b) => Number(b.state === "blocked") - Number(a.state === "blocked"))
    .map(({ id, title, state, attempts, usage, commit, reason }) =>
      row(
        `${EMOJI[STAGES[state].tone]}&nbsp;${STAGES[state].label}`,
        `${code(id.slice(0, 100))} ${clipped(title, 200)}${reason ? `<br>${clipped(reason.message, 500)}` : ""}`,
        number(attempts),
        usage ? dollars(usage.costUsd, goal.usage.estimated).replace("~", "\\~") : "",
        commit ? code(commit.slice(0, 7)) : "",
      ),
    );
  return tableSection(tallyOf(tasks), ["State", "Task", "Attempts", "Cost", "Commit"], rows, room);
}

function changedFiles(diff: ReportData["diff"], room: number): string {
  if (!diff?.files.length) return paragraphs("### Changes", diff ? "No file changed." : NO_GIT);
  const { added, removed } = totalsOf(diff.files);
  const title = `Changes: ${plural(diff.files.length, "file")}, +${number(added)} −${number(removed)}`;
  const rows = diff.files.map((file) =>
    row(code(truncate(file.path, 300)), file.status, `+${number(file.added)} −${number(file.removed)}`),
  );
  return tableSection(title, ["File", "Change", "Lines"], rows, room);
}

function patch(diff: ReportData["diff"], room: number): string {
  if (!diff) return "";
  const lines = diff.patch ? diff.patch.replace(/\n$/, "").split("\n") : [];
  // Each line is measured as `fenced` writes it, with room to break up its backticks.
  const escaped = lines.slice(0, room).map((line) => visible(truncate(line, 1000)));
  const shown = fitting(escaped, room * (80 / 81));
  return paragraphs(
    shown.length > 0 && folded("The diff", fenced(shown.join("\n"), "diff")),
    cutNote(lines.length - shown.length, `of the diff's ${plural(lines.length, "line")}`),
    diff.truncated && "_The diff was too large to read whole, so some files or lines are missing from it._",
  );
}

export function renderMarkdown({ attempts, diff, ...data }: ReportData): string {
  // A pull request is read by anyone, and by the next model that works on it.
  const goal = withoutHidden(data.goal);
  const notes = (goal.outcome?.notes ?? []).map((note) => row(clipped(note, 1000)));
  // What is not met comes first, so that it is the last to be cut.
  const rows = criterionRows(goal).sort((a, b) => Number(a.isMet) - Number(b.isMet));
  const signals = (goal.outcome?.allowedSignals ?? []).map((signal) => row(clipped(signal, 300)));
  const stages = pipelineStagesOf(goal).map((stage) =>
    row(clipped(stage.title, 200), markOfStage(stage).label, number(stage.attempts)),
  );
  const leftOut = (goal.outcome?.leftOut ?? []).map(({ path, why }) => row(code(truncate(path, 300)), LEFT_OUT[why]));
  // Each section may take its share of the room that those before it have left.
  const sections: [share: number, Section][] = [
    [0.4, (room) => taskTable(goal, room)],
    [0.35, (room) => criteria(rows, room)],
    [0.25, (room) => evidence(rows, room)],
    [0.1, (room) => tableSection("Integrity signals that were allowed", ["Signal"], signals, room)],
    [0.15, (room) => tableSection("Notes", ["About the result"], notes, room)],
    [0.35, (room) => summary(goal, room)],
    [0.15, (room) => tableSection("Stages", ["Stage", "State", "Attempts"], stages, room)],
    [0.15, (room) => attemptTable(goal, attempts, room)],
    [0.15, (room) => tableSection("Left out of the result", ["Path", "Why"], leftOut, room)],
    [0.3, (room) => changedFiles(diff, room)],
    [1, (room) => patch(diff, room)],
  ];
  let text = verdict(goal);
  for (const [share, write] of sections) text = paragraphs(text, write(Math.floor((MAX_CHARS - text.length) * share)));
  return `${text}\n`;
}
