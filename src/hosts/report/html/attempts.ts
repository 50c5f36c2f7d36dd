import type { Attempt, Goal } from "../../../protocol/types.ts";
import { compact, dollars, number, plural, testCounts } from "../../../text/figures.ts";
import { OUTPUT_CHARS, truncate } from "../../../text/strings.ts";
import { bestAttemptOf, criterionTexts, fileCountOf, markOf, resultOf, timeOf } from "../facts.ts";
import { moment, plain } from "../words.ts";
import { chart } from "./chart.ts";
import { type Content, grouped, html, type Markup, section } from "./markup.ts";

const MAX_SHORTFALLS = 10;
const MAX_PATHS = 50;

function firstOf(lines: string[], max: number): string {
  const rest = lines.length > max ? [`… and ${number(lines.length - max)} more`] : [];
  return [...lines.slice(0, max), ...rest].join("\n");
}

function details(attempt: Attempt, textOf: (id: string) => string): Markup {
  const { startedAt, usage, verdict, changedFiles } = attempt;
  const shortfalls = (verdict?.criteria ?? [])
    .filter(({ state }) => state !== "met")
    .map((finding) => {
      const tests = finding.tests ? ` (${testCounts(finding.tests)})` : "";
      return `${markOf(finding).label}: ${truncate(textOf(finding.id), 200, 1)}${tests}`;
    });
  const field = (name: string, kind: string, text: string): Content =>
    text && html`<dt>${name}</dt><dd class="${kind}">${text}</dd>`;
  // A link to something inside a closed fold opens it, so the id is here and not on the fold.
  return html`<dl class="fields" id="attempt-${attempt.attempt}">
    ${field("Report", "text", truncate(plain(attempt.report), OUTPUT_CHARS) || "None.")}
    ${field("Still open", "text", firstOf(shortfalls, MAX_SHORTFALLS))}
    ${changedFiles && field(`Changed (${fileCountOf(attempt)})`, "text mono", firstOf(changedFiles, MAX_PATHS) || "No file.")}
    ${field("Began", "", moment(startedAt))}
    ${field("Spent", "", `${compact(usage.tokens)} tokens in ${plural(usage.turns, "model request")}`)}
  </dl>`;
}

export function attemptsSection(goal: Goal, attempts: Attempt[]): Markup {
  if (attempts.length === 0) {
    const why = goal.usage.attempts > 0 ? "No record of the attempts was kept." : "No attempt has begun.";
    return section("attempts", "Attempts", "", html`<p class="card empty">${why}</p>`);
  }
  const best = bestAttemptOf(goal);
  const textOf = criterionTexts(goal);
  const row = (attempt: Attempt): Markup => html`<details class="row attempt">
    <summary>
      <b class="number">${number(attempt.attempt)}</b>
      <span class="result ${attempt.verdict?.met && "good"}">${resultOf(attempt)}</span>
      ${attempt.stage && html`<span class="badge stage">${attempt.stage}</span>`}
      <span class="grow teaser"><span class="wide-only">${plain(attempt.report.slice(0, 160))}</span></span>
      ${attempt.attempt === best && html`<span class="badge best">★ best</span>`}
      <span class="amount">${timeOf(attempt)}</span>
      <span class="amount">${dollars(attempt.usage.costUsd, goal.usage.estimated)}</span>
    </summary>
    ${details(attempt, textOf)}
  </details>`;
  const rows = grouped(attempts, (first, last) => `Attempts ${number(first.attempt)} to ${number(last.attempt)}`, row);
  const body = html`<div class="card">${chart(attempts, best, goal.usage.estimated)}${rows}</div>`;
  return section("attempts", "Attempts", plural(attempts.length, "attempt"), body);
}
