import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";

export const EVIDENCE_CHARS = 2000;
export const OUTPUT_CHARS = 4000;

const MARKER_CHARS = 40;

/** `text` in at most `max` characters, saying what was cut. `headShare` of the room goes to its start. */
export function truncate(text: string, max: number, headShare = 0.5): string {
  if (text.length <= max) return text;
  const room = Math.max(0, max - MARKER_CHARS);
  const headLength = Math.floor(room * headShare);
  // Half a surrogate pair is not text, and some providers refuse it.
  const head = text.slice(0, headLength).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(text.length - room + headLength).replace(/^[\udc00-\udfff]/, "");
  return `${head}[… ${text.length - head.length - tail.length} characters cut …]${tail}`;
}

/** Text that is safe to print on a terminal: no escape sequences, and no controls but tab and line feed. */
export function stripControls(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

export function oneLine(text: string, max: number): string {
  const characters = [
    ...stripControls(text.slice(0, max * 8))
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > max ? `${characters.slice(0, max - 1).join("")}…` : characters.join("");
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** The first `most` items, and how many more there are. */
export function firstOf(items: string[], most: number, show = (item: string): string => item): string {
  const shown = items.slice(0, most).map(show).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
