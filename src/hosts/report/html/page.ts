// The report for a browser: one file that runs nothing and loads nothing.

import { createHash } from "node:crypto";
import { PACKAGE } from "../../../protocol/package.ts";
import type { Goal } from "../../../protocol/types.ts";
import { oneLine } from "../../../text/strings.ts";
import type { ReportData } from "../data.ts";
import { type CriterionRow, caveatOf, criterionRows, figuresOf, headlineOf, LEFT_OUT, summaryOf } from "../facts.ts";
import { moment, plain } from "../words.ts";
import { attemptsSection } from "./attempts.ts";
import { changesSection } from "./changes.ts";
import { type Content, html, type Markup, section, sign } from "./markup.ts";
import { stagesSection, taskSections } from "./stages.ts";
import { STYLES } from "./styles.ts";

const TITLE_CHARS = 160;
const BRIEF_CHARS = 300;

function heading(goal: Goal): Markup {
  const objective = plain(goal.objective).trim();
  const title = oneLine(objective.split("\n", 1)[0] ?? "", TITLE_CHARS);
  return html`<header class="top">
    <p class="eyebrow">Goal report · ${moment(goal.updatedAt)}</p>
    <h1 dir="auto">${title}</h1>
    ${title !== objective && html`<details><summary>The whole objective</summary><p class="text">${objective}</p></details>`}
  </header>`;
}

function banner(goal: Goal): Markup {
  const headline = headlineOf(goal);
  const figures = figuresOf(goal).map(
    ({ label, value, note }) => html`<div><dt>${label}</dt><dd><b>${value}</b><small>${note}</small></dd></div>`,
  );
  return html`<section class="card banner" id="verdict">
    <div class="headline ${headline.tone}">
      ${sign(headline)}
      <div class="grow"><h2>${headline.label}</h2><p class="text">${headline.message}</p></div>
    </div>
    <dl class="figures">${figures}</dl>
  </section>`;
}

function criterion(row: CriterionRow): Markup {
  const { text, command, mark, isMet, isHidden, check, source, change, tests, evidence } = row;
  const name = command ? html`<span class="mono">${command}</span> passes` : text;
  const isOpen = mark.tone !== "quiet" && !isMet;
  // A judge's reasons are a sentence or two, and worth more in sight than behind a fold.
  const isBrief = !check && evidence.length <= BRIEF_CHARS;
  const head = html`${sign(mark)}
    <span class="grow">
      <span class="text name">${name}</span> ${isHidden && html`<span class="badge">hidden</span>`}
      <small><b class="${mark.tone}">${mark.label}</b> ${source && `· ${source}`}
        ${tests && html`<span class="tests">· ${tests}</span>`}</small>
      ${isBrief && evidence && html`<span class="text reasons">${evidence}</span>`}
    </span>
    ${change && html`<span class="change"><span class="unseen">Before and after:</span> ${change.before} → <b class="${mark.tone}">${change.after}</b></span>`}`;
  if (isBrief) return html`<div class="row criterion"><div class="line">${head}</div></div>`;
  return html`<details class="row criterion" ${isOpen && "open"}>
    <summary>${head}</summary>
    <div class="evidence">
      ${check && html`<p class="text mono command">${check}</p>`}
      ${evidence && html`<p class="text ${check && "mono"}">${evidence}</p>`}
    </div>
  </details>`;
}

function criteriaSection(goal: Goal): Markup {
  const rows = criterionRows(goal);
  const caveat = caveatOf(goal);
  const signals = (goal.outcome?.allowedSignals ?? []).map(
    (signal) => html`<p class="notice text"><b>An integrity signal was allowed:</b> ${plain(signal)}</p>`,
  );
  const notes = (goal.outcome?.notes ?? []).map((note) => html`<p class="notice text">${plain(note)}</p>`);
  const body = html`${caveat && html`<p class="notice">${caveat}</p>`} ${signals} ${notes}
    ${rows.length > 0 && html`<div class="card">${rows.map(criterion)}</div>`}`;
  return section("criteria", "Criteria", rows.some(({ change }) => change) && "before → after", body);
}

function summarySection(goal: Goal): Content {
  const summary = summaryOf(goal);
  const quote = html`<blockquote class="card text" dir="auto">${summary}</blockquote>`;
  return summary && section("summary", "The model's summary", "in its own words", quote);
}

function leftOutSection({ outcome }: Goal): Content {
  if (!outcome?.leftOut?.length) return undefined;
  const rows = outcome.leftOut.map(
    ({ path, why }) => html`<div class="row"><div class="line">
      <span class="grow mono path">${path}</span><span class="amount">${LEFT_OUT[why]}</span>
    </div></div>`,
  );
  return section("left-out", "Left out of the result", "", html`<div class="card">${rows}</div>`);
}

function footer({ id, mode, reason, worker, evaluator, workspace, outcome, createdAt }: Goal): Markup {
  const facts = {
    Goal: id,
    Created: moment(createdAt),
    Mode: mode,
    Reason: reason?.code,
    Worker: mode !== "solo" && worker.model,
    Evaluator: evaluator ? evaluator.model : "none",
    Branch: workspace?.branch,
    "Base commit": outcome?.baseCommit?.slice(0, 12),
    Commit: outcome?.commit?.slice(0, 12),
    "Written by": `${PACKAGE.name} ${PACKAGE.version}`,
  };
  const items = Object.entries(facts).map(
    ([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  );
  return html`<footer><dl>${items}</dl></footer>`;
}

export function renderHtml({ goal, attempts, diff }: ReportData): string {
  const styleHash = createHash("sha256").update(STYLES).digest("base64");
  const policy = `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'`;
  const page = html`<!doctype html><html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${headlineOf(goal).label} · ${oneLine(goal.objective, 80)}</title>
      <style>${{ source: STYLES }}</style>
    </head>
    <body>
      <main>
        ${heading(goal)} ${banner(goal)} ${taskSections(goal)} ${criteriaSection(goal)} ${attemptsSection(goal, attempts)}
        ${stagesSection(goal)} ${summarySection(goal)} ${leftOutSection(goal)} ${changesSection(diff)}
      </main>
      ${footer(goal)}
    </body>
  </html>`;
  return `${page.source}\n`;
}
