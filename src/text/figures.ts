// Numbers, money and times for people. Intl is not used, since loading it would slow every command.

import type { TestCounts } from "../protocol/types.ts";

const grouped = (digits: string): string => digits.replace(/\B(?=(\d{3})+(?:\.|$))/g, ",");
const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** A whole number. */
export function number(value: number): string {
  return grouped(String(Math.round(value)));
}

export function compact(value: number): string {
  const [size, unit] = value >= 999_950 ? [1e6, "M"] : value >= 1e3 ? [1e3, "k"] : [1, ""];
  return `${Number((value / size).toFixed(1))}${unit}`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** Less than a cent gets more digits, so that it does not read as nothing. */
export function dollars(usd: number, isEstimated = false): string {
  const amount = usd > 0 && usd < 0.01 ? usd.toFixed(usd < 0.001 ? 4 : 3) : grouped(usd.toFixed(2));
  return `${isEstimated ? "~" : ""}$${amount}`;
}

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${Number(Math.max(0, seconds).toFixed(1))}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  const minutes = Math.floor(whole / 60);
  const text = minutes < 60 ? `${minutes}m ${whole % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return text.replace(/ 0[ms]$/, "");
}

/** The local time of day, with the date unless that is today's. */
export function clockTime(iso: string, now = Date.now()): string {
  const dayOf = (date: Date): string =>
    `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
  const date = new Date(iso);
  const time = `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
  return dayOf(date) === dayOf(new Date(now)) ? time : `${dayOf(date)} ${time}`;
}

export function testCounts({ passed, failed, skipped }: TestCounts): string {
  return `${number(passed)} passed, ${number(failed)} failed${skipped ? `, ${number(skipped)} skipped` : ""}`;
}
