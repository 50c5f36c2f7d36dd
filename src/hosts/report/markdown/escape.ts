// Puts any text into GitHub's Markdown so that it stays text.

import { visible } from "../../../text/visible.ts";

// GitHub finds mentions, references, links, emoji, maths and alerts after it has removed backslashes.
// It leaves only code alone, so a word that could be one of these is set as code.
const ACTIVE_WORD = /[@$]|#\w|gh-\d|:\/\/|www\.|:[\w+-]+:|\[!|\b[0-9a-f]{7,40}\b/i;

function entity(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}

/** One line of code, also in a table, where a bar would end the cell even between backticks. */
export function code(text: string): string {
  return visible(text)
    .replaceAll("\n", "␊")
    .replace(/([`|])|[^`|]+/g, (run, delimiter) => (delimiter ? entity(run) : `\`${run}\``));
}

/** Prose on one line of Markdown, so that it can start no block and leave no cell. */
export function prose(text: string): string {
  return visible(text)
    .trim()
    .replace(/([`|\\])|[^\s`|\\]+/g, (word, delimiter) => {
      if (delimiter) return entity(word);
      return ACTIVE_WORD.test(word) ? `\`${word}\`` : word.replace(/[*_~[\]<>&#]/g, "\\$&");
    })
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2")
    .replaceAll("\n", "<br>");
}

/** A block of code. GitHub reads no fence of more than 255 backticks, so a longer run in the text is broken up. */
export function fenced(text: string, language = "text"): string {
  const safe = visible(text).replace(/`{80}(?=`)/g, "$& ");
  const longest = (safe.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${safe}\n${fence}`;
}
