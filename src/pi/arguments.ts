// This Pi's own command line, as Pi reads it.
import { isPiProgram } from "./api.ts";

export interface Option {
  name: string;
  /** undefined for a switch. */
  value: string | undefined;
  /** The words that it was written with. */
  words: string[];
}

export const names = (list: string): Set<string> => new Set(list.split(" "));

export const EXTENSION_OPTIONS = names("-e --extension");
export const PROMPT_OPTIONS = names("--system-prompt --append-system-prompt");
/** Their value may be a path, and may look like an option. */
export const PATH_OPTIONS = new Set([
  ...EXTENSION_OPTIONS,
  ...PROMPT_OPTIONS,
  ...names("--skill --prompt-template --agent-dir"),
]);
const SWITCHES = names(
  "-ne --no-extensions --no-mcp -ns --no-skills -np --no-prompt-templates -nc --no-context-files --offline -p --print -c --continue -r --resume --no-session -nt --no-tools -nbt --no-builtin-tools --no-themes --verbose -a --approve -na --no-approve",
);

export function parseOptions(argv: string[]): Option[] {
  const options: Option[] = [];
  for (let index = 0; index < argv.length && argv[index] !== "--"; index++) {
    const word = argv[index] ?? "";
    if (!word.startsWith("-")) continue;
    const [name = "", ...inline] = word.split("=");
    // As Pi reads an extension's flag: the next word is its value unless it looks like an option or a file.
    const mayTakeNext = PATH_OPTIONS.has(word) || !/^[-@]/.test(argv[index + 1] ?? "-");
    const next = name === word && !SWITCHES.has(word) && mayTakeNext ? argv[++index] : undefined;
    if (next === undefined) options.push({ name, value: inline.join("=") || undefined, words: [word] });
    else options.push({ name, value: next, words: [word, next] });
  }
  return options;
}

/** None in a program that embeds Pi, whose arguments are its own. */
export function ownOptions(): Option[] {
  return isPiProgram() ? parseOptions(process.argv.slice(2)) : [];
}

export function valuesOf(options: Option[], wanted: Set<string>): string[] {
  return options.flatMap(({ name, value }) => (wanted.has(name) && value !== undefined ? value : []));
}

export function hasSwitch(options: Option[], spellings: string): boolean {
  return options.some(({ name }) => names(spellings).has(name));
}
