// What a person types after /goal.
import { type GoalOptions, UsageError } from "../text/options.ts";
import { OPTIONS, SUBCOMMANDS } from "./names.ts";

export const USAGE =
  "Usage: /goal <objective> [--check CMD] [--criterion TEXT] [--protect GLOB] [--tokens 100k] [--cost 5] [--for 2h] [--worker] [--worktree], or /goal status|edit|pause|resume|complete|clear|log|settings";

const LISTS = ["check", "criterion", "protect"] as const;
const VALUES = ["tokens", "cost", "for"] as const;
const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'(?:[^']|'(?=\p{L}))*'|“[^“”]*”|‘[^‘’]*’|\x60[^\x60]*\x60`;
/** A quote counts only at the edge of a word, so that an apostrophe opens none. */
const WORD = new RegExp(String.raw`(?:--[\w-]+=)?(?:${QUOTED})(?=[\s.,;:!?)]|$)|\S+`, "gu");
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED})$`, "u");
/** After "start" or "edit", such a word makes that the objective's own verb. */
const SENTENCE_GOES_ON =
  /^(the|an?|my|our|all|each|every|this|these|its|up|on|with|by|from|over|(?!\w*thing)[a-z]{3,}ing)\s/;

const NAMES = OPTIONS.map((option) => option.slice(2)).join("|");
/** An option after the wrong dash, or one that a stray apostrophe has swallowed. */
const MISTYPED = new RegExp(String.raw`^(?:[-–—]|[–—]-)(?:${NAMES})(?:=|$)|^'.*\s--(?:${NAMES})\s.*\s'`, "su");
const NOT_OBJECTIVES = /^(-\w|\?|help|stop|cancel|abort|kill|quit|exit|end|off|done|show|list|continue|reset)$/i;
const SETTING = /^(limits\.|evaluator\.|worker\.|(workerPrompt|retryDelaysSec|inlineStart|toolVisibility|socket)\b)/i;

export interface GoalArgs {
  objective: string;
  options: GoalOptions;
}

function unquoted(name: string, word: string): string {
  if (WHOLLY_QUOTED.test(word))
    return word.startsWith('"') ? word.slice(1, -1).replaceAll('\\"', '"') : word.slice(1, -1);
  if (/^["'“‘]/.test(word)) throw new UsageError(`The quote after --${name} is not closed.`);
  return word;
}

/** Takes the options out. What is left is the objective, exactly as it was typed. */
export function parseGoalArgs(text: string): GoalArgs {
  const words = [...text.matchAll(WORD)];
  const options: GoalOptions = {};
  const pieces: string[] = [];
  let from = 0;
  for (let index = 0; index < words.length; index++) {
    const { 0: word, index: start } = words[index] as RegExpExecArray;
    const [, name, attached] = /^--([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
    if (word === "--" && pieces.join("") + text.slice(from, start).trim() === "") {
      from = start + word.length;
      break;
    }
    if (MISTYPED.test(word))
      throw new UsageError(`${JSON.stringify(word.slice(0, 40))} looks like a mistyped option, or has an open quote.`);
    if (!name) continue;
    pieces.push(text.slice(from, start).trim());
    const list = LISTS.find((known) => known === name);
    const single = VALUES.find((known) => known === name);
    if (list ?? single) {
      const given = attached ?? words[++index]?.[0];
      if (!given || (attached === undefined && given.startsWith("--")))
        throw new UsageError(`--${name} needs a value.`);
      const isDateAndTime =
        name === "for" && /^\d{4}-\d\d-\d\d$/.test(given) && /^\d\d:\d\d/.test(words[index + 1]?.[0] ?? "");
      const value = isDateAndTime ? `${given} ${words[++index]?.[0]}` : unquoted(name, given);
      if (list) options[list] = [...(options[list] ?? []), value];
      if (single) options[single] = value;
    } else if (attached === undefined && (name === "worker" || name === "worktree")) options[name] = true;
    else if (attached === undefined && name === "no-deadline") options.deadline = false;
    else
      throw new UsageError(`Unknown option --${name}. If it belongs to the objective, put it in quotes or backticks.`);
    const last = words[index] as RegExpExecArray;
    from = last.index + last[0].length;
  }
  const all = [...pieces, text.slice(from).trim()].filter(Boolean);
  // Most likely `--check npm test`, whose check would be `npm`.
  if (all.length > 1)
    throw new UsageError(
      `${JSON.stringify(all[1]?.slice(0, 40))} stands apart from the objective. Put an option's value in quotes.`,
    );
  return { objective: all[0] ?? "", options };
}

/** The first word is a subcommand only if the rest fits it. Anything else is an objective. */
export function splitSubcommand(text: string, hasGoal: boolean): { subcommand: string; rest: string } {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
  if (!word) return { subcommand: "status", rest };
  const takesWords =
    ((word === "start" || (word === "edit" && hasGoal)) && !SENTENCE_GOES_ON.test(rest)) ||
    (word === "settings" && SETTING.test(rest));
  const fits = SUBCOMMANDS.includes(word) && (!rest || rest.startsWith("--") || takesWords);
  const letters = (name: string): string => [...new Set(name.toLowerCase())].sort().join("");
  const isSlip = NOT_OBJECTIVES.test(word) || SUBCOMMANDS.some((name) => letters(name) === letters(word));
  if (!fits && !rest && isSlip)
    throw new UsageError(`There is no /goal ${word}. To make that the objective, use /goal start ${word}.`);
  return fits ? { subcommand: word, rest } : { subcommand: "start", rest: text };
}
