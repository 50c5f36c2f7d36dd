// Reads from a provider's error when it will answer again.

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** "try again in 1m30s", "resets in 2 hours, 5 minutes", or Gemini's `"retryDelay": "34s"`. */
const DELAY =
  /(?:(?:try again|retry|resets?) (?:in|after) (?:about |~)?|retryDelay[\\": ]+)((?:\d+(?:\.\d+)? ?[smhd][a-z]*(?:,? and |,? )?)+)/i;
/** A time with no zone is left alone, since the provider's zone is not known. */
const MOMENT =
  /(?:resets?|try again|regain access) (?:at|on) (\d{4}-\d\d-\d\d)(?:T| at | )([\d:.]+) ?(Z|UTC|[+-]\d\d:\d\d)/i;
/** Codex's own field, in seconds since 1970. */
const RESETS_AT = /"resets_at": ?(\d+)/;

export function statedResetTime(error: string, now: number): number | undefined {
  const resetsAtSec = RESETS_AT.exec(error)?.[1];
  if (resetsAtSec) return Number(resetsAtSec) * 1000;
  const phrase = DELAY.exec(error)?.[1]?.toLowerCase().replace("milli", "ms").replace("month", "");
  const parts = [...(phrase ?? "").matchAll(/([\d.]+) ?(ms|[smhd])/g)];
  if (parts.length > 0) {
    return parts.reduce((time, [, count, unit = "s"]) => time + Number(count) * (UNIT_MS[unit] ?? 0), now);
  }
  const [, day, time, zone = ""] = MOMENT.exec(error) ?? [];
  const moment = day ? Date.parse(`${day}T${time}${zone.replace(/UTC/i, "Z")}`) : Number.NaN;
  return Number.isNaN(moment) ? undefined : moment;
}
