import type { ChangedFile } from "../../../protocol/types.ts";
import { number, plural } from "../../../text/figures.ts";
import { truncate } from "../../../text/strings.ts";
import type { ReportData } from "../data.ts";
import { NO_GIT, totalsOf } from "../facts.ts";
import { type PatchLine, parsePatch } from "../patch.ts";
import { type Content, grouped, html, type Markup, section } from "./markup.ts";

const MAX_LINE_CHARS = 2000;
const MAX_FILE_LINES = 3000;
const MAX_LINES = 60_000;
/** Files start unfolded until they have taken this many lines. */
const UNFOLDED_LINES = 400;

/** The line that this one replaced or was replaced by, where one line took the place of exactly one. */
function counterpart(lines: PatchLine[], index: number): PatchLine | undefined {
  const isPair = (at: number): boolean =>
    lines[at]?.kind === "removed" &&
    lines[at + 1]?.kind === "added" &&
    lines[at - 1]?.kind !== "removed" &&
    lines[at + 2]?.kind !== "added";
  return isPair(index) ? lines[index + 1] : isPair(index - 1) ? lines[index - 1] : undefined;
}

/** Marks the words between what the two lines share at their start and at their end. */
function withChangeMarked(text: string, other: string): Content {
  const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];
  const [words, others] = [wordsOf(text), wordsOf(other)];
  const shortest = Math.min(words.length, others.length);
  let start = 0;
  let end = 0;
  while (start < shortest && words[start] === others[start]) start++;
  while (start + end < shortest && words.at(-1 - end) === others.at(-1 - end)) end++;
  const part = (from: number, to?: number): string => words.slice(from, to).join("");
  const changed = part(start, words.length - end);
  if (changed === "" || changed.trim() === text.trim()) return text;
  return html`${part(0, start)}<mark>${changed}</mark>${part(words.length - end)}`;
}

function line({ kind, text, oldNumber, newNumber }: PatchLine, other?: PatchLine): Markup {
  const cut = truncate(text, MAX_LINE_CHARS);
  const shown = other ? withChangeMarked(cut, truncate(other.text, MAX_LINE_CHARS)) : cut;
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
    const drawn = shown.map((each, index) => line(each, counterpart(shown, index)));
    return html`<details class="row file" ${isOpen && "open"}>
      <summary>
        <span class="grow mono path">${file.path}</span>
        ${file.status !== "modified" && html`<span class="badge">${file.status}</span>`}
        ${counts(file)}
      </summary>
      <div class="diff">${drawn}${note && line({ kind: "note", text: note })}</div>
    </details>`;
  };
  const body = html`
    ${diff.truncated && html`<p class="notice">The diff was too large to read whole, so some files or lines are missing.</p>`}
    <div class="card">${grouped(diff.files, (first, last) => `${first.path} … ${last.path}`, row)}</div>`;
  const totals = html`${plural(diff.files.length, "file")} ${counts(totalsOf(diff.files))}`;
  return section("changes", "Changes", totals, body);
}
