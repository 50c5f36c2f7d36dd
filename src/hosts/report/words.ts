// Text, numbers and times as every format of the report writes them.

import { stripVTControlCharacters } from "node:util";
import type { TestCounts } from "../../protocol/types.ts";

/** Controls but tab and line feed, Unicode's line breaks, and what reorders the text around it. */
export const HIDDEN_CHARACTERS = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

const NUMBER = new Intl.NumberFormat("en-US");
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export function hexOf(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
}

/** Names hidden characters rather than dropping them, since a reviewer must see that a diff holds one. */
export function visible(text: string): string {
  return text.replace(HIDDEN_CHARACTERS, (character) => (character === "\r" ? "␍" : `‹U+${hexOf(character)}›`));
}

/** A program's output or a model's words, without a terminal's colours and with plain line ends. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n").replace(/^\n+/, "").trimEnd();
}

export function number(value: number): string {
  return NUMBER.format(value);
}

export function compact(value: number): string {
  return COMPACT.format(value);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export function dollars(usd: number, isEstimated = false): string {
  const amount = usd > 0 && usd < 0.01 ? `$${usd.toFixed(usd < 0.001 ? 4 : 3)}` : DOLLARS.format(usd);
  return isEstimated ? `~${amount}` : amount;
}

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${Number(Math.max(0, seconds).toFixed(1))}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  const minutes = Math.floor(whole / 60);
  const text = minutes < 60 ? `${minutes}m ${whole % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return text.replace(/ 0[ms]$/, "");
}

export function moment(iso: string): string {
  const date = new Date(iso);
  return Number.isNaN(date.getTime()) ? iso : `${date.toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function testCounts({ passed, failed, skipped }: TestCounts): string {
  return `${number(passed)} passed, ${number(failed)} failed${skipped ? `, ${number(skipped)} skipped` : ""}`;
}
