// Whether a word with dashes is an option of ours, a slip for one, or a flag that the objective speaks of.
import { type OptionRow, START_OPTIONS } from "../../text/option-table.ts";
import { UsageError } from "../../text/options.ts";
import { isWithin } from "./words.ts";

const NAMES = START_OPTIONS.map(({ name }) => name).join("|");
/** An option after the wrong dash. */
const MISTYPED = new RegExp(`^(?:[-–—]|[–—]-|---)(?:${NAMES})(?:=|$)`);
const ARTICLE = /^(an?|the|new|its|our)$/i;
const NAMES_A_FLAG = /^(flags?|options?|switch|arguments?|parameters?)\b/i;
/** What follows a flag in a sentence, and is no option's value. */
export const SENTENCE_GOES_ON =
  /^(pass(es|ing)?|succeeds?|works?|fails?|is|are|does|should|must|to|in|on|and|or|the|so|that|when|flag|option|mode|support|green|clean|happy)[.,]?$/i;

/** Names that people guess. To take one for a part of the objective would drop a limit or a check. */
const GUESSES: Record<string, string> = {
  budget: "cost",
  "max-cost": "cost",
  "max-tokens": "tokens",
  "max-attempts": "attempts",
  "max-iterations": "attempts",
  deadline: "for",
  until: "for",
  timeout: "for",
  "max-turns": "attempts",
  verify: "check",
  criteria: "criterion",
};

/** goalctl has these, and /goal does not. */
const SHELL_ONLY = ["model", "pipeline", "detach"];

export const QUOTE_IT = "If it belongs to the text, put it in quotes or backticks.";

/** The option that `name` is likely a slip for. */
function meantBy(name: string, rows: OptionRow[]): string | undefined {
  const typed = name.toLowerCase();
  if (Object.hasOwn(GUESSES, typed)) return GUESSES[typed];
  const isNear = (known: string): boolean =>
    isWithin(known.length > 7 ? 2 : 1, typed, known) || (typed.length > 3 && known.startsWith(typed));
  // As in --cost5.
  const lacksSpace = (known: string): boolean => typed.replace(/\d\w*$/, "") === known;
  return rows.find((row) => isNear(row.name) || lacksSpace(row.name))?.name;
}

/** The option that `word` gives, or undefined if it is text. Throws where it may be either. */
export function optionIn(
  word: string,
  around: { before: string; after: string },
  rows: OptionRow[],
): OptionRow | undefined {
  if (!/^[-–—]/.test(word) || (ARTICLE.test(around.before) && NAMES_A_FLAG.test(around.after))) return undefined;
  if (MISTYPED.test(word)) {
    const shown = JSON.stringify(word.slice(0, 40));
    throw new UsageError(`${shown} looks like a mistyped option. ${QUOTE_IT}`);
  }
  const [, name, ending] = /^--([a-z][\w-]*)(.?)/is.exec(word) ?? [];
  if (!name) return undefined;
  const row = rows.find((known) => known.name === name);
  if (row && (!ending || (ending === "=" && row.value))) return row;
  if (row) throw new UsageError(`${JSON.stringify(word.slice(0, 40))} looks like --${name}, mistyped. ${QUOTE_IT}`);
  const isOurs = START_OPTIONS.some((known) => known.name === name);
  if (!isOurs && SENTENCE_GOES_ON.test(around.after)) return undefined;
  if (isOurs || SHELL_ONLY.includes(name))
    throw new UsageError(`--${name} is not an option of this command. ${QUOTE_IT}`);
  const meant = meantBy(name, [...rows, ...START_OPTIONS]);
  if (meant) throw new UsageError(`Unknown option --${name}. Did you mean --${meant}? ${QUOTE_IT}`);
  return undefined;
}
