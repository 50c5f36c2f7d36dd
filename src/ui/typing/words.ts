// Splits what was typed into words, and tells a slip of the fingers from another word.

const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'(?:[^']|(?<=\p{L})'(?=\p{L}))*'|“[^“”]*”|‘[^‘’]*’|\x60[^\x60]*\x60`;
const CODE_BLOCK = String.raw`\x60{3}[\s\S]*?\x60{3}`;
/** A quote counts only at the edge of a word, so that an apostrophe opens none. */
const WORD = new RegExp(String.raw`${CODE_BLOCK}|(?:--[\w-]+=|\()?(?:${QUOTED})(?=[\s.,;:!?)]|$)|\S+`, "gu");
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED})$`, "u");

export interface Word {
  text: string;
  start: number;
  end: number;
}

/** Text in quotes, and a block of code, is one word. */
export function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({ text: word, start: index, end: index + word.length }));
}

/** What is between the quotes, or undefined if the word is not in quotes. */
export function insideQuotes(word: string): string | undefined {
  if (!WHOLLY_QUOTED.test(word)) return undefined;
  return word.startsWith('"') ? word.slice(1, -1).replaceAll('\\"', '"') : word.slice(1, -1);
}

/** Whether `slips` letters that are added, dropped, changed or swapped make the one word from the other. */
export function isWithin(slips: number, typed: string, meant: string): boolean {
  if (typed === meant) return true;
  if (slips === 0 || Math.abs(typed.length - meant.length) > slips) return false;
  if (typed[0] === meant[0]) return isWithin(slips, typed.slice(1), meant.slice(1));
  const swapped = typed.charAt(1) + typed.charAt(0) + typed.slice(2);
  return (
    isWithin(slips - 1, typed.slice(1), meant) ||
    isWithin(slips - 1, typed, meant.slice(1)) ||
    isWithin(slips - 1, typed.slice(1), meant.slice(1)) ||
    isWithin(slips - 1, swapped, meant)
  );
}
