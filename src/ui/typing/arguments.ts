// Parts what follows a command into its text and its options. Whatever can be read in two ways is refused.
import { type OptionRow, START_OPTIONS } from "../../text/option-table.ts";
import { type GoalOptions, UsageError } from "../../text/options.ts";
import { optionIn, QUOTE_IT, SENTENCE_GOES_ON } from "./flags.ts";
import { insideQuotes, type Word, wordsOf } from "./words.ts";

/** With the options that only one command has. */
export interface TypedOptions extends GoalOptions {
  remove?: string[];
  allowSignal?: boolean;
  force?: boolean;
  unverified?: boolean;
  deliberate?: boolean;
  approvePlan?: boolean;
}

export interface Arguments {
  /** The objective or the message, exactly as it was typed. */
  text: string;
  options: TypedOptions;
}

/** The values that can be several words long. */
const FREE_TEXT = ["command", "text", "template"];
const REST_OF_A_TIME = /^(\d\d:\d\d\S*|[ap]m|\d+(h|m|s|mins?)|(day|hour|hr|minute|min|second|sec)s?)$/i;
/** An option after such a word stands within a sentence. */
const ENDS_NO_SENTENCE = /^(an?|the|for|of|with|without|to|when|if|and|or|using|add|implement)$/i;
/** Programs that have an option with the name of one of ours. */
const HAS_SUCH_AN_OPTION: Record<string, RegExp> = {
  check: /(fmt|format|prettier|black|isort|stylua|node|git diff|makemigrations|--)$/,
  base: /\bnx\b/,
};

/** Whether a command that was typed with no quotes may have taken in other words, or may go on after `nextOption`. */
function isDoubtfulCommand(command: string, nextOption: string, isBeforeText: boolean): boolean {
  const bare = command.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'/g, "_");
  const hasOpenQuote = /["']/.test(bare);
  const hasProse = /\p{L}[.,]$|\s(and|but|please|without)\s/u.test(bare);
  const hasObjective = isBeforeText && /\s\p{Lu}\p{Ll}+\s\p{Ll}/u.test(bare);
  return hasOpenQuote || hasProse || hasObjective || HAS_SUCH_AN_OPTION[nextOption]?.test(bare) === true;
}

function store(options: TypedOptions, { name, repeats }: OptionRow, value?: string): void {
  const key = name.replace(/^no-/, "").replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  const earlier = (options as Record<string, string[] | undefined>)[key] ?? [];
  const given = value ?? !name.startsWith("no-");
  Object.assign(options, { [key]: repeats ? [...earlier, given] : given });
}

class Reader {
  readonly options: TypedOptions = {};
  /** The stretches between the options. There should be one. */
  readonly texts: string[] = [];
  readonly #typed: string;
  readonly #words: Word[];
  readonly #rows: OptionRow[];
  readonly #needsText: boolean;
  #next = 0;

  constructor(typed: string, rows: OptionRow[], needsText: boolean) {
    this.#typed = typed;
    this.#words = wordsOf(typed);
    this.#rows = rows;
    this.#needsText = needsText;
  }

  readAll(): void {
    for (let word = this.#words[0]; word; word = this.#words[this.#next]) {
      if (word.text === "--" && this.texts.length === 0) {
        this.texts.push(this.#typed.slice(word.end).trim());
        return;
      }
      const row = this.#optionAt(this.#next);
      if (row) this.#readOption(row, word);
      else this.texts.push(this.#readWhile(word, () => true));
    }
  }

  #textAt(index: number): string {
    return this.#words[index]?.text ?? "";
  }

  #optionAt(index: number): OptionRow | undefined {
    return optionIn(
      this.#textAt(index),
      { before: this.#textAt(index - 1), after: this.#textAt(index + 1) },
      this.#rows,
    );
  }

  /** Takes `first`, and the words up to the next option for as long as they fit. */
  #readWhile(first: Word, fits: (word: Word, gap: string) => boolean): string {
    let { end } = first;
    for (let word = this.#words[++this.#next]; word; word = this.#words[++this.#next]) {
      if (this.#optionAt(this.#next) || !fits(word, this.#typed.slice(end, word.start))) break;
      end = word.end;
    }
    return this.#typed.slice(first.start, end);
  }

  #readOption(row: OptionRow, word: Word): void {
    if (row.value) {
      store(this.options, row, this.#readValue(row, word));
      return;
    }
    if (ENDS_NO_SENTENCE.test(this.#textAt(this.#next - 1)))
      throw new UsageError(`--${row.name} stands within a sentence. ${QUOTE_IT}`);
    store(this.options, row);
    this.#next++;
  }

  #readValue(row: OptionRow, option: Word): string {
    const wordBefore = this.#textAt(this.#next - 1);
    const attached = option.text.slice(`--${row.name}=`.length);
    const first = attached
      ? { ...option, text: attached, start: option.end - attached.length }
      : this.#words[++this.#next];
    if (!first || (!attached && first.text.startsWith("--")))
      throw new UsageError(`--${row.name} needs a value. ${QUOTE_IT}`);
    const quoted = insideQuotes(first.text);
    if (quoted !== undefined || first.text === "auto") {
      this.#next++;
      return quoted ?? first.text;
    }
    if (/^["'“‘`]/.test(first.text)) throw new UsageError(`The quote after --${row.name} is not closed.`);
    const isInSentence =
      ENDS_NO_SENTENCE.test(wordBefore) || (row.value === "command" && SENTENCE_GOES_ON.test(first.text));
    if (isInSentence && !/^\$?\d/.test(first.text))
      throw new UsageError(`--${row.name} stands within a sentence. ${QUOTE_IT} Otherwise put its value in quotes.`);
    if (FREE_TEXT.includes(row.value ?? "")) return this.#readFreeText(row, first);
    const isTime = row.value === "time" || row.value === "duration";
    const value = this.#readWhile(first, ({ text }) => isTime && REST_OF_A_TIME.test(text));
    if (/^[^-*]*[\w./]\*|^\*\S/.test(this.#textAt(this.#next)) && row.repeats)
      throw new UsageError(`Give --${row.name} once for each pattern.`);
    return value;
  }

  /** With no quotes, it runs to the next option or the end of the line. */
  #readFreeText({ name, value: kind }: OptionRow, first: Word): string {
    const isBeforeText = this.texts.length === 0;
    const mayHoldText = isBeforeText && this.#needsText && this.options.file === undefined;
    const value = this.#readWhile(first, ({ text }, gap) => !gap.includes("\n") && !(mayHoldText && text === "--"));
    const nextOption = this.#optionAt(this.#next)?.name ?? "";
    if ((mayHoldText && /\s/.test(value)) || (kind === "command" && isDoubtfulCommand(value, nextOption, isBeforeText)))
      throw new UsageError(`It is not clear where the value of --${name} ends. Put it in quotes: --${name} "…".`);
    return value;
  }
}

/** With `needsText`, words after an option that comes first may be the text, so its value must be one word or in quotes. */
export function parseArguments(typed: string, rows = START_OPTIONS, needsText = true): Arguments {
  const reader = new Reader(typed, rows, needsText);
  reader.readAll();
  const [text = "", stray] = reader.texts;
  if (stray !== undefined) {
    const shown = JSON.stringify(stray.slice(0, 40));
    throw new UsageError(
      `${shown} stands apart from the text before it. Put an option's value in quotes, or begin with -- to have all that follows taken as text.`,
    );
  }
  if (/^(&&|\|\|?|;)\s/.test(text)) throw new UsageError("Put the whole of a command in one pair of quotes.");
  return { text, options: reader.options };
}
