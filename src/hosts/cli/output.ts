import { shellWord } from "../../text/shell.ts";

/** JSON leaves the C1 controls as they are, and a terminal may obey them. */
export function printJson(value: unknown): void {
  console.log(
    JSON.stringify(value).replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`),
  );
}

/** A method's result, and the same in words. */
export type Answer = [result: unknown, text: string];

export function printAnswer([result, text]: Answer, isJson = false): void {
  // As in `goalctl log | head`.
  process.stdout.on("error", () => process.exit());
  if (isJson) printJson(result);
  else if (text) console.log(text);
}

export function shellWords(words: string[]): string {
  return words.map(shellWord).join(" ");
}
