// The options that `/goal` and `goalctl` share, and what they mean.
import parseDuration from "parse-duration";
import type { GoalSpec, LimitsSpec } from "../protocol/types.ts";

/** A mistake in what a person typed. */
export class UsageError extends Error {}

export interface GoalOptions {
  check?: string[];
  criterion?: string[];
  protect?: string[];
  tokens?: string;
  cost?: string;
  for?: string;
  /** false for --no-deadline. */
  deadline?: boolean;
  worker?: boolean;
  worktree?: boolean;
}

const MULTIPLIERS: Record<string, number> = { "": 1, k: 1e3, m: 1e6 };
const CRITERION_CHARS = 200;

function tokenCount(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(text.toLowerCase().replaceAll("_", "")) ?? [];
  const tokens = Math.round(Number(count) * (MULTIPLIERS[unit] ?? 1));
  // "100.000" is a hundred thousand in much of the world.
  if (tokens >= 1 && (unit || !count?.includes("."))) return tokens;
  throw new UsageError(`--tokens needs a count such as 100k, or none, not ${JSON.stringify(text)}.`);
}

export function dollars(option: string, text: string): number {
  const amount = Number(/^\$?(\d*\.?\d+)$/.exec(text)?.[1]);
  if (amount > 0) return amount;
  throw new UsageError(`${option} needs US dollars such as 5 or 0.50, not ${JSON.stringify(text)}.`);
}

/** undefined unless `text` is a duration with its units, such as 1h30m. */
export function durationMs(text: string): number | undefined {
  const parts = /^(\d*\.?\d+ ?[a-z]+ ?)+$/i.test(text) ? text.match(/[\d.]+ ?[a-z]+/gi) : null;
  const each = parts?.map((part) => parseDuration(part) ?? Number.NaN);
  return each?.reduce((sum, ms) => sum + ms) || undefined;
}

/** A time without a zone is local. */
function deadline(text: string, now: number): string {
  const day = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d/.exec(text)?.[1];
  const time = new Date(day ? Date.parse(text.replace(" ", "T")) : now + (durationMs(text) ?? Number.NaN));
  if (Number.isNaN(time.getTime()) || (day && !new Date(day).toISOString().startsWith(day))) {
    throw new UsageError(
      `--for needs a duration such as 2h, or a date and time such as 2027-01-03T18:00, not ${JSON.stringify(text)}.`,
    );
  }
  if (time.getTime() <= now) throw new UsageError(`--for ${text} is in the past.`);
  return time.toISOString();
}

export function limitsFrom(options: GoalOptions, now = Date.now()): { limits?: LimitsSpec } {
  const { tokens, cost } = options;
  if (options.for !== undefined && options.deadline === false)
    throw new UsageError("Give --for or --no-deadline, not both.");
  const limits: LimitsSpec = {
    ...(tokens !== undefined && { tokens: tokens === "none" ? null : tokenCount(tokens) }),
    ...(cost !== undefined && { costUsd: cost === "none" ? null : dollars("--cost", cost) }),
    ...(options.for !== undefined && { deadline: deadline(options.for, now) }),
    ...(options.deadline === false && { deadline: null }),
  };
  return Object.keys(limits).length > 0 ? { limits } : {};
}

/** `typed` over `base`. Its criteria and protected files add to those there, so that naming one drops no other. */
export function addedTo(base: Partial<GoalSpec>, typed: Partial<GoalSpec>): Partial<GoalSpec> {
  return {
    ...typed,
    ...(typed.criteria && { criteria: [...(base.criteria ?? []), ...typed.criteria] }),
    ...(typed.protect && { protect: [...(base.protect ?? []), ...typed.protect] }),
  };
}

/** Only the fields that were given, so that it serves as an update too. */
export function specFrom(objective: string, options: GoalOptions): Partial<GoalSpec> {
  const checks = (options.check ?? []).map((check) => ({
    text: `\`${check.slice(0, CRITERION_CHARS)}\` passes`,
    check,
  }));
  const criteria = [...checks, ...(options.criterion ?? [])];
  return {
    ...(objective && { objective }),
    ...(criteria.length > 0 && { criteria }),
    ...(options.protect && { protect: options.protect }),
    ...((options.worker || options.worktree) && { mode: "worker" }),
    ...(options.worktree && { worktree: true }),
    ...limitsFrom(options),
  };
}
