// The timeline of attempts. Its widths are percentages, so it fits any screen without scaling its text.

import type { Attempt } from "../../../protocol/types.ts";
import { dollars, number } from "../../../text/figures.ts";
import { resultOf, scoreOf } from "../facts.ts";
import { html, type Markup } from "./markup.ts";

const MAX_COLUMNS = 50;
const MAX_LABELS = 14;
const MAX_PHONE_LABELS = 7;
const MAX_SEGMENTS = 12;
const SCORE = { top: 62, height: 104 };
const COST = { top: 222, height: 44 };
const HEIGHT = 294;

/** One attempt, or a run of them where there are too many to draw. */
interface Column {
  attempts: Attempt[];
  /** The one whose criteria are drawn. */
  shown: Attempt;
  costUsd: number;
}

function shareMet(attempt: Attempt): number {
  const score = scoreOf(attempt);
  return score?.total ? score.met / score.total : -1;
}

function columnsOf(attempts: Attempt[], best: number | undefined): Column[] {
  const size = Math.ceil(attempts.length / MAX_COLUMNS);
  return Array.from({ length: Math.ceil(attempts.length / size) }, (_, index) => {
    const run = attempts.slice(index * size, (index + 1) * size);
    const highest = run.reduce((top, attempt) => (shareMet(attempt) >= shareMet(top) ? attempt : top));
    return {
      attempts: run,
      shown: run.find(({ attempt }) => attempt === best) ?? highest,
      costUsd: run.reduce((sum, { usage }) => sum + usage.costUsd, 0),
    };
  });
}

function percent(value: number): string {
  return `${value.toFixed(2)}%`;
}

type Bar = (kind: string, bottom: number, height: number) => Markup;

/** A block for each criterion where they are few, and otherwise one bar that is filled in part. */
function scoreBars(attempt: Attempt, bar: Bar): Markup[] {
  const score = scoreOf(attempt);
  const bottom = SCORE.top + SCORE.height;
  if (!score?.total) return [bar("unverified", bottom, SCORE.height)];
  const step = SCORE.height / score.total;
  if (score.total > MAX_SEGMENTS) return [bar("unmet", bottom, SCORE.height), bar("met", bottom, step * score.met)];
  return Array.from({ length: score.total }, (_, index) =>
    bar(index < score.met ? "met" : "unmet", bottom - index * step, step - 3),
  );
}

export function chart(attempts: Attempt[], best: number | undefined, isEstimated: boolean | undefined): Markup {
  const columns = columnsOf(attempts, best);
  const slot = 100 / columns.length;
  const barWidth = Math.min(slot * 0.66, 13);
  const highestCost = Math.max(...columns.map(({ costUsd }) => costUsd));
  const hasValues = columns.length <= MAX_LABELS;
  const tickEvery = hasValues ? 1 : Math.ceil(columns.length / MAX_PHONE_LABELS);
  const valueClass = columns.length > MAX_PHONE_LABELS ? "value wide-only" : "value";
  const runLength = columns[0]?.attempts.length ?? 1;

  const drawn = columns.map(({ attempts: run, shown, costUsd }, index) => {
    const middle = slot * (index + 0.5);
    const bar: Bar = (kind, bottom, height) =>
      html`<rect class="${kind}" x="${percent(middle - barWidth / 2)}" width="${percent(barWidth)}"
        y="${(bottom - height).toFixed(1)}" height="${height.toFixed(1)}" rx="3"/>`;
    const label = (kind: string, y: number, text: string): Markup =>
      html`<text class="${kind}" x="${percent(middle)}" y="${y.toFixed(1)}" text-anchor="middle">${text}</text>`;
    const score = scoreOf(shown);
    const cost = dollars(costUsd, isEstimated);
    const costHeight = Math.max(1, highestCost && (COST.height * costUsd) / highestCost);
    const costBottom = COST.top + COST.height;
    const spent = run.length > 1 ? `${cost} for attempts ${run[0]?.attempt} to ${run.at(-1)?.attempt}` : cost;
    return html`<a href="#attempt-${shown.attempt}">
      <title>Attempt ${shown.attempt}: ${resultOf(shown)}, ${spent}</title>
      <rect class="slot" x="${percent(slot * index)}" width="${percent(slot)}" y="22" height="${HEIGHT - 22}" rx="6"/>
      ${scoreBars(shown, bar)}
      ${bar("cost", costBottom, costHeight)}
      ${shown.attempt === best && label("best", SCORE.top - (hasValues ? 23 : 8), "★ best")}
      ${hasValues && label(valueClass, SCORE.top - 6, score ? `${score.met}/${score.total}` : "–")}
      ${hasValues && label(valueClass, costBottom - costHeight - 6, cost)}
      ${index % tickEvery === 0 && label("tick", HEIGHT - 9, number(run[0]?.attempt ?? 0))}
    </a>`;
  });

  const scoreTitle = runLength > 1 ? `Criteria met, best of each ${runLength} attempts` : "Criteria met";
  const costTitle = runLength > 1 ? `Cost of each ${runLength} attempts` : "Cost";
  return html`<figure class="chart">
    <svg width="100%" height="${HEIGHT}" role="group" aria-label="Criteria met and cost, by attempt">
      ${drawn}
      <text class="axis" y="13">${scoreTitle}</text>
      <text class="axis" y="${COST.top - 26}">${costTitle}${!hasValues && `, up to ${dollars(highestCost, isEstimated)}`}</text>
      <line x2="100%" y1="${COST.top + COST.height + 0.5}" y2="${COST.top + COST.height + 0.5}"/>
    </svg>
  </figure>`;
}
