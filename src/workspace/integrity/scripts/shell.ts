// Enough of the shell's grammar to see which programs a command line runs, and on what.
import { basename } from "node:path";

export interface Command {
  /** The program and its arguments, without the wrappers and variables before them. */
  words: string[];
  /** Whether another command judges its output, which makes it the thing under test. */
  isJudged: boolean;
}

const TOKEN =
  /#[^\n]*|\$\(|<\(|&&|\|\||\d*>&\d*|[;|&()`\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\$(?!\()|[^\s;|&()`"'\\$])+/gs;
const KEYWORDS = new Set(["!", "{", "if", "then", "else", "elif", "do", "while", "until"]);
const WRAPPERS = new Set([
  "env",
  "exec",
  "time",
  "timeout",
  "nice",
  "command",
  "npx",
  "bunx",
  "uvx",
  "cross-env",
  "c8",
  "nyc",
  "xvfb-run",
]);
const RUNS_THE_REST = /^((uv|poetry|pipenv|pdm|hatch) run|(npm|pnpm|yarn|bundle) exec)$/;
const JUDGES = new Set(["grep", "egrep", "diff", "cmp", "jq", "wc"]);

function unquoted(word: string): string {
  return word.replace(
    /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs,
    (_, double?: string, single?: string, escaped?: string) => {
      return double?.replace(/\\(["\\$`])/g, "$1") ?? single ?? escaped ?? "";
    },
  );
}

function withoutWrappers(words: string[]): string[] {
  const [first = "", second] = words;
  if (KEYWORDS.has(first) || /^\w+=/.test(first)) return withoutWrappers(words.slice(1));
  const length = RUNS_THE_REST.test(`${first} ${second}`) ? 2 : Number(WRAPPERS.has(basename(first)));
  if (length === 0) return words;
  const program = words.findIndex((word, index) => index >= length && !/^(-|[\d.]+[smh]?$)/.test(word));
  return program < 0 ? [] : withoutWrappers(words.slice(program));
}

export function commandsIn(script: string): Command[] {
  const commands: Command[] = [];
  /** For each open bracket, whether it captures output. */
  const open: boolean[] = [];
  let pipeline: Command[] = [];
  let words: string[] = [];
  let isInBackticks = false;
  for (const token of [...(script.replaceAll("\\\n", " ").match(TOKEN) ?? []), "\n"]) {
    if (/^#|^\d*>&/.test(token)) continue;
    if (!/^([;|&()`\n]|&&|\|\||[$<]\()$/.test(token)) {
      words.push(unquoted(token));
      continue;
    }
    const command = { words: withoutWrappers(words), isJudged: isInBackticks || open.includes(true) };
    words = [];
    if (JUDGES.has(command.words[0] ?? "")) for (const earlier of pipeline) earlier.isJudged = true;
    if (command.words.length > 0) commands.push(command);
    pipeline = token === "|" ? [...pipeline, command] : [];
    if (token === "`") isInBackticks = !isInBackticks;
    else if (token.endsWith("(")) open.push(token !== "(");
    else if (token === ")") open.pop();
  }
  return commands;
}
