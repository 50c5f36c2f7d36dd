// Shows the characters that a terminal or a browser would obey or hide.

/** Controls but tab and line feed, Unicode's line breaks, and what reorders the text around it. */
export const HIDDEN_CHARACTERS = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

export function hexOf(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
}

/** Names hidden characters rather than dropping them, since a reviewer must see that a diff holds one. */
export function visible(text: string): string {
  return text.replace(HIDDEN_CHARACTERS, (character) => (character === "\r" ? "␍" : `‹U+${hexOf(character)}›`));
}
