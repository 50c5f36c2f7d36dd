/** JSON leaves the C1 controls as they are, and a terminal may obey them. */
export function printJson(value: unknown): void {
  console.log(
    JSON.stringify(value).replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`),
  );
}

export function shellWords(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
