import type { ChangedFile } from "../../../protocol/types.ts";
import { truncate } from "../../../text/strings.ts";
import type { ReportData } from "../data.ts";
import { NO_GIT, totalsOf } from "../facts.ts";
import { type PatchLine, parsePatch } from "../patch.ts";
import { number, plural } from "../words.ts";
import { grouped, html, type Markup, section } from "./markup.ts";

const MAX_LINE_CHARS = 2000;
const MAX_FILE_LINES = 3000;
const MAX_LINES = 60_000;
/** Files start unfolded until they have taken this many lines. */
const UNFOLDED_LINES = 400;

function line({ kind, text, oldNumber, newNumber }: PatchLine): Markup {
  const shown = truncate(text, MAX_LINE_CHARS);
  const numbers = html`<i>${oldNumber}</i><i>${newNumber}</i>`;
  if (kind === "added") return html`<div class="added">${numbers}<ins>${shown}</ins></div>`;
  if (kind === "removed") return html`<div class="removed">${numbers}<del>${shown}</del></div>`;
  return html`<div class="${kind}">${numbers}<span>${shown}</span></div>`;
}

function counts({ added, removed }: { added: number; removed: number }): Markup {
  return html`<span class="counts"><span class="good">+${number(added)}</span>
    <span class="bad">−${number(removed)}</span></span>`;
}

function noteOn(file: ChangedFile, lines: PatchLine[] | undefined, shown: PatchLine[]): string | undefined {
  if (!lines) return "This file's lines were cut from the diff.";
  if (lines.length === 0 && file.added + file.removed === 0) return "An empty file.";
  const changed = shown.filter(({ kind }) => kind === "added" || kind === "removed").length;
  const missing = file.added + file.removed - changed;
  return missing > 0 ? `Cut: ${plural(missing, "more changed line")}.` : undefined;
}

export function changesSection(diff: ReportData["diff"]): Markup {
  if (!diff?.files.length) {
    return section("changes", "Changes", "", html`<p class="card empty">${diff ? "No file changed." : NO_GIT}</p>`);
  }
  const patches = parsePatch(diff.patch);
  let linesLeft = MAX_LINES;
  let unfoldedLeft = UNFOLDED_LINES;
  const row = (file: ChangedFile): Markup => {
    const lines = patches.get(file.path);
    const shown = lines?.slice(0, Math.min(MAX_FILE_LINES, linesLeft)) ?? [];
    const isOpen = shown.length > 0 && shown.length <= unfoldedLeft && file.status !== "deleted";
    linesLeft -= shown.length;
    if (isOpen) unfoldedLeft -= shown.length;
    const note = noteOn(file, lines, shown);
    return html`<details class="row file" ${isOpen && "open"}>
      <summary>
        <span class="grow mono path">${file.path}</span>
        ${file.status !== "modified" && html`<span class="badge">${file.status}</span>`}
        ${counts(file)}
      </summary>
      <div class="diff">${shown.map(line)}${note && line({ kind: "note", text: note })}</div>
    </details>`;
  };
  const body = html`
    ${diff.truncated && html`<p class="notice">The diff was too large to read whole, so some files or lines are missing.</p>`}
    <div class="card">${grouped(diff.files, (first, last) => `${first.path} … ${last.path}`, row)}</div>`;
  const totals = html`${plural(diff.files.length, "file")} ${counts(totalsOf(diff.files))}`;
  return section("changes", "Changes", totals, body);
}
