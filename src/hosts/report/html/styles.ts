// The page's policy allows this style sheet by its hash, and no `style` attribute.

export const STYLES = `
:root {
  color-scheme: light;
  --page: #f6f7f9; --card: #fff; --inset: #f6f7f9; --rule: #e1e4ea; --ink: #1a202b; --soft: #5a6474;
  --good: #11734b; --good-wash: #e7f6ee; --bad: #b4282f; --bad-wash: #fdeeee;
  --warn: #875a00; --warn-wash: #fdf4dc; --quiet-wash: #eceff4;
  --accent: #3a5bc7; --met: #2c9c6d; --cost: #7d93d8; --outline: #aab2c0;
  --added-words: #b4e6cb; --removed-words: #f9c6c6;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --page: #0f1217; --card: #171b22; --inset: #12161c; --rule: #2a303b; --ink: #e4e8ef; --soft: #9aa4b4;
    --good: #5fd39e; --good-wash: #142a22; --bad: #ff9391; --bad-wash: #321c20;
    --warn: #e9bd5f; --warn-wash: #2c2515; --quiet-wash: #222833;
    --accent: #9ab1ff; --met: #3aa878; --cost: #6479bd; --outline: #566072;
    --added-words: #1f5a40; --removed-words: #6b2c32;
  }
}

* { box-sizing: border-box; margin: 0; }
body {
  max-width: 60rem; margin: 0 auto; padding: 2.75rem 1.5rem; background: var(--page); color: var(--ink);
  font: 0.9375rem/1.5 Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
}
b { font-weight: 600; }
small { display: block; color: var(--soft); font-size: 0.8125rem; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
.good { --tone: var(--good); --wash: var(--good-wash); color: var(--tone); }
.bad { --tone: var(--bad); --wash: var(--bad-wash); color: var(--tone); }
.warn { --tone: var(--warn); --wash: var(--warn-wash); color: var(--tone); }
.quiet { --tone: var(--soft); --wash: var(--quiet-wash); color: var(--tone); }
.text { white-space: pre-wrap; unicode-bidi: isolate; }
.mono { font: 0.8125rem/1.55 var(--mono); }
.grow { flex: 1; min-width: 0; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

.eyebrow, .top summary { color: var(--soft); font-size: 0.8125rem; }
h1 { margin-top: 0.25rem; font-size: 1.625rem; font-weight: 650; line-height: 1.25; letter-spacing: -0.02em; }
.top details, .top .text { margin-top: 0.5rem; }
section { margin-top: 2rem; }
section > header { display: flex; justify-content: space-between; align-items: baseline; margin-bottom: 0.625rem; }
section > header h2 { font-size: 1.0625rem; font-weight: 600; letter-spacing: -0.01em; }
section > header p { color: var(--soft); font-size: 0.8125rem; }
.card { background: var(--card); border: 1px solid var(--rule); border-radius: 12px; overflow: clip; }
.empty, blockquote { padding: 1rem 1.25rem; }
.empty { color: var(--soft); }
.notice { margin-bottom: 0.625rem; padding: 0.625rem 1rem; border-radius: 8px; background: var(--warn-wash); }
.sign {
  flex: none; display: grid; place-items: center; width: 1.625rem; height: 1.625rem; border-radius: 50%;
  background: var(--wash); font-weight: 700; font-size: 0.875rem; line-height: 1;
}
.badge {
  flex: none; padding: 0.0625rem 0.5rem; border-radius: 1rem; background: var(--quiet-wash); color: var(--soft);
  font-size: 0.75rem; font-weight: 500; white-space: nowrap;
}
.badge.best { background: var(--warn-wash); color: var(--warn); }
.badge.stage { flex: 0 1 auto; max-width: 8rem; overflow: hidden; text-overflow: ellipsis; }

.banner { margin-top: 1.25rem; }
.headline { display: flex; gap: 1rem; padding: 1.25rem; background: var(--wash); }
.headline .sign { width: 3rem; height: 3rem; background: var(--tone); color: var(--card); font-size: 1.5rem; }
.headline h2 { font-size: 1.375rem; font-weight: 650; line-height: 1.25; letter-spacing: -0.015em; }
.headline p { color: var(--ink); }
.figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1px; padding-top: 1px; background: var(--rule); }
.figures div { padding: 0.875rem 1.25rem; background: var(--card); }
.figures dt { color: var(--soft); font-size: 0.8125rem; }
.figures b { font-size: 1.5rem; line-height: 1.35; letter-spacing: -0.02em; }

summary { cursor: pointer; }
.row:not(:first-child) { border-top: 1px solid var(--rule); }
.row > summary, .line { position: relative; display: flex; align-items: center; gap: 0.75rem; padding: 0.625rem 1.25rem; }
.row > summary::-webkit-details-marker { display: none; }
.row > summary:hover, .group > summary { background: var(--inset); }
.row > summary::after {
  content: ""; flex: none; width: 0.4rem; height: 0.4rem; margin-left: 0.25rem;
  border: solid var(--soft); border-width: 0 1.5px 1.5px 0; transform: rotate(-45deg);
}
.row[open] > summary::after { transform: rotate(45deg); }
.name { font-weight: 500; }
.tests { white-space: nowrap; }
.reasons { display: block; margin-top: 0.125rem; font-size: 0.8125rem; }
.criterion .sign { align-self: flex-start; margin-top: 0.5rem; }
.amount, .change, .counts { color: var(--soft); font-size: 0.8125rem; font-variant-numeric: tabular-nums; white-space: nowrap; }
.amount { min-width: 3.25rem; text-align: right; }
.change { padding: 0.125rem 0.625rem; border: 1px solid var(--rule); border-radius: 1rem; }
.evidence { margin: 0 1.25rem 1rem 3.625rem; border: 1px solid var(--rule); border-radius: 8px; background: var(--inset); }
.evidence p { padding: 0.5rem 0.875rem; }
.evidence p + p { border-top: 1px solid var(--rule); }
.command::before { content: "$ "; color: var(--soft); }

.chart { padding: 1rem 1.25rem 0.5rem; }
.chart svg { display: block; overflow: visible; font-size: 0.75rem; }
.chart text { fill: var(--soft); }
.chart line { stroke: var(--rule); }
.chart .axis { font-size: 0.8125rem; pointer-events: none; }
.chart .value { fill: var(--ink); font-weight: 500; }
.chart .best { fill: var(--warn); font-weight: 600; }
.chart .slot { fill: transparent; }
.chart a:hover .slot, .chart a:focus-visible .slot { fill: var(--quiet-wash); }
.chart .met { fill: var(--met); }
.chart .unmet { fill: var(--inset); stroke: var(--outline); stroke-width: 0.6; }
.chart .unverified { fill: none; stroke: var(--outline); stroke-dasharray: 3 3; }
.chart .cost { fill: var(--cost); }
.attempt > summary { font-size: 0.875rem; white-space: nowrap; }
.number { min-width: 1rem; }
.result { min-width: 4.75rem; }
.teaser { overflow: hidden; color: var(--soft); text-overflow: ellipsis; }
.fields {
  display: grid; grid-template-columns: 7rem 1fr; align-items: baseline; gap: 0.5rem 1rem; padding: 1rem 1.25rem;
  border-top: 1px solid var(--rule); background: var(--inset); font-size: 0.875rem; scroll-margin-top: 40vh;
}
.fields:target { box-shadow: inset 3px 0 var(--accent); }
.fields dt { color: var(--soft); }

.path { white-space: pre-wrap; }
.file[open] > summary { position: sticky; top: 0; border-bottom: 1px solid var(--rule); background: var(--card); }
.diff { font: 0.78rem/1.65 var(--mono); tab-size: 4; }
.diff div { display: grid; grid-template-columns: 3rem 3rem 1fr; }
.diff i { padding-right: 0.5rem; color: var(--soft); font-style: normal; text-align: right; white-space: nowrap; user-select: none; }
.diff div > :last-child { padding: 0 0.75rem 0 1.5rem; white-space: pre-wrap; text-decoration: none; }
.diff ins::before, .diff del::before { float: left; margin-left: -1.125rem; }
.diff ins::before { content: "+"; color: var(--good); }
.diff del::before { content: "−"; color: var(--bad); }
.diff .added { background: var(--good-wash); }
.diff .removed { background: var(--bad-wash); }
.diff mark { border-radius: 2px; color: inherit; }
.diff ins mark { background: var(--added-words); }
.diff del mark { background: var(--removed-words); }
.diff .hunk, .diff .note { padding: 0.125rem 0; background: var(--inset); color: var(--soft); }

footer { margin-top: 2.5rem; padding-top: 1.25rem; border-top: 1px solid var(--rule); font-size: 0.8125rem; }
footer dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(10rem, 1fr)); gap: 0.75rem 1rem; }
footer dt { color: var(--soft); }

@media (max-width: 40rem) {
  body { padding: 1.5rem 0.75rem; }
  h1 { font-size: 1.3125rem; }
  .wide-only { display: none; }
  .figures { grid-template-columns: 1fr 1fr; }
  .headline, .figures div, .row > summary, .line, .chart, .fields, blockquote { padding-inline: 0.875rem; }
  .attempt > summary { flex-wrap: wrap; gap: 0.25rem 0.375rem; }
  .criterion > summary, .criterion .line { flex-wrap: wrap; row-gap: 0.375rem; }
  .criterion .grow { flex-basis: calc(100% - 4rem); }
  .change { order: 1; margin-left: 2.375rem; }
  .evidence { margin-inline: 0.875rem; }
  .fields { grid-template-columns: 1fr; gap: 0; }
  .fields dd + dt { margin-top: 0.625rem; }
  .diff { font-size: 0.72rem; tab-size: 2; }
  .diff div { grid-template-columns: 2.25rem 2.25rem 1fr; }
}
@media print {
  body { max-width: none; padding: 0; background: none; font-size: 10pt; print-color-adjust: exact; }
  .banner, .chart, .criterion, .attempt, footer { break-inside: avoid; }
  section > header, summary { break-after: avoid; }
  .row > summary::after { display: none; }
  .file[open] > summary { position: static; }
  .top ::details-content, .criterion::details-content { content-visibility: visible; }
}
`;
