// Counts, money and times, as people write them.
import parseDuration from "parse-duration";

/** A mistake in what a person typed. */
export class UsageError extends Error {}

const MULTIPLIERS: Record<string, number> = { "": 1, k: 1e3, m: 1e6 };

function needs(option: string, what: string, text: string): UsageError {
  return new UsageError(`${option} needs ${what}, not ${JSON.stringify(text)}.`);
}

export function tokenCount(option: string, text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(text.toLowerCase().replaceAll("_", "")) ?? [];
  const tokens = Math.round(Number(count) * (MULTIPLIERS[unit] ?? 1));
  // "100.000" is a hundred thousand in much of the world.
  if (tokens >= 1 && (unit || !count?.includes("."))) return tokens;
  throw needs(option, "a count such as 100k, or none", text);
}

export function wholeNumber(option: string, text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw needs(option, "a whole number such as 5, or none", text);
}

export function dollars(option: string, text: string): number {
  const amount = Number(/^\$?(\d*\.?\d+)$/.exec(text)?.[1]);
  if (amount > 0) return amount;
  throw needs(option, "US dollars such as 5 or 0.50", text);
}

/** undefined unless `text` is a duration with its units, such as 1h30m. */
export function durationMs(text: string): number | undefined {
  const parts = /^(\d+(\.\d+)? ?[a-z]+ ?|\.\d+ ?[a-z]+ ?)+$/i.test(text) ? text.match(/[\d.]+ ?[a-z]+/gi) : null;
  const each = parts?.map((part) => parseDuration(part) ?? Number.NaN);
  return each?.reduce((sum, ms) => sum + ms) || undefined;
}

export function seconds(option: string, text: string): number {
  const ms = durationMs(text);
  if (ms) return ms / 1000;
  throw needs(option, "a duration such as 10m, or none", text);
}

/** When the local clock next shows a time such as 7am, 7:30 pm or 07:00. */
function nextClockTime(text: string, now: number): number | undefined {
  const [, hourText, minuteText, half] = /^(\d\d?)(?::([0-5]\d))? ?(?:([ap])m)?$/.exec(text.toLowerCase()) ?? [];
  const hour = Number(hourText);
  const isTime = half ? hour >= 1 && hour <= 12 : minuteText !== undefined && hour <= 23;
  if (!isTime) return undefined;
  const hourOfDay = half ? (hour % 12) + (half === "p" ? 12 : 0) : hour;
  const today = new Date(now);
  // By the calendar, since a day is not 24 hours long when the clocks change.
  const inDays = (days: number): number =>
    new Date(
      today.getFullYear(),
      today.getMonth(),
      today.getDate() + days,
      hourOfDay,
      Number(minuteText ?? 0),
    ).getTime();
  return inDays(0) > now ? inDays(0) : inDays(1);
}

function dateAndTime(text: string): number | undefined {
  const day = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d/.exec(text)?.[1];
  // Date.parse alone would turn 31 February into March.
  const isRealDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  return isRealDay ? Date.parse(text.replace(" ", "T")) : undefined;
}

/** An ISO time. One that is given without a zone is local. */
export function deadline(option: string, text: string, now: number): string {
  const time = new Date(dateAndTime(text) ?? nextClockTime(text, now) ?? now + (durationMs(text) ?? Number.NaN));
  if (Number.isNaN(time.getTime())) {
    throw needs(option, "a duration such as 2h, or a time such as 7am, 07:00 or 2027-01-03T18:00", text);
  }
  if (time.getTime() <= now) throw new UsageError(`${option} ${text} is in the past.`);
  return time.toISOString();
}
