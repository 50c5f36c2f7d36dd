/** What the person typed, without the skill that was loaded after it. */
export function ownWords(text: string): string {
  return text.replace(/(?<=(?:^|\s)\/skill:.*)\s<skill name=".*/s, "").trimEnd();
}
