// What a failed model request means for the goal.
import type { Reason } from "../protocol/types.ts";
import { oneLine } from "../text/strings.ts";
import { statedResetTime } from "./reset-time.ts";
import type { GoalState } from "./state.ts";

/** A model request that failed for good, as far as Pi is concerned. */
export interface Fault extends FaultDetails {
  error: string;
}

export interface FaultDetails {
  /** The HTTP status, where Pi shows it and it is an error's. */
  status?: number | undefined;
  /** From the response's headers, where Pi shows them. */
  resetAt?: number | undefined;
  /** What Pi makes of the error: one that it retries, or a conversation that is too long for the model. */
  piVerdict?: "retry" | "overflow" | undefined;
}

/** `storage` is Pi failing to write its own session, which it reports as a failed reply. */
export type FaultKind = "quota" | "rate_limit" | "transient" | "storage" | "fatal";

export const RETRY_DELAYS_SEC = [30, 120, 480];

const LONGEST_WAIT_MS = 24 * 3_600_000;
/** A reset that is at least this far off is the end of a usage window, and no mere hint to slow down. */
const SHORTEST_WINDOW_MS = 60_000;
/** Usage windows that are still waited out, with no answer in between, once the back-off is used up. */
const SPARE_WINDOWS = 3;

const FILE_ERROR = /^E[A-Z]+: [^,]+, (open|write|mkdir|close)\b/;
const STATUS = /^(?:[\w ]+ \()?([45]\d\d)\b|"(?:status_)?code\\?": ?([45]\d\d)\b/;
const NO_MONEY =
  /insufficient.?(quota|credit|funds|balance)|(credit|available) balance|out of (budget|credits|extra usage)|credits are depleted|spending (cap|limit)|payment required/i;
/** Providers use these words both for an empty account and for a limit that passes in seconds. */
const LIMIT = /quota|billing|usage.?limit|allowance|reached (your monthly|today's)/i;
/** Pi words every 429 from Codex as a usage limit, and Gemini calls every rate limit an exhausted resource. */
const PASSING_LIMIT = /hit your ChatGPT usage limit|resource.{0,10}exhausted|per.?minute/i;
const RATE_LIMIT = /rate.?limit|too many requests|throttl|\b429\b/i;
const NO_ACCESS =
  /api.?key|unauthori[sz]ed|authenticat|credentials|forbidden|\/login|model.{0,60}not (found|supported)/i;
const REFUSED = /content.?filter|safety|prohibited|blocklist|recitation|refusal|refused to|usage polic/i;
/** A timeout and a conflict, which the providers' own clients retry. */
const PASSING_STATUSES = [408, 409];

/** An error that nothing shows to be lasting counts as passing: a needless wait costs minutes, a needless stop the night. */
export function faultKind(message: string, details: FaultDetails = {}): FaultKind {
  if (FILE_ERROR.test(message)) return "storage";
  // A rate limit's message may link to a billing page.
  const error = message.replace(/https?:[^\s"\\]+/g, "");
  const status = details.status ?? Number(STATUS.exec(error)?.slice(1).join("") ?? 0);
  if (status === 402 || NO_MONEY.test(error)) return "quota";
  if (status >= 500) return "transient";
  if (PASSING_LIMIT.test(error)) return "rate_limit";
  if (LIMIT.test(error)) return resetTime({ ...details, error }, 0) === undefined ? "quota" : "rate_limit";
  if (status === 429) return "rate_limit";
  if (details.piVerdict === "overflow") return "fatal";
  const isLasting = status >= 400 ? !PASSING_STATUSES.includes(status) : NO_ACCESS.test(error) || REFUSED.test(error);
  if (isLasting && details.piVerdict !== "retry") return "fatal";
  return RATE_LIMIT.test(error) ? "rate_limit" : "transient";
}

/** The later of what the headers and the message say. */
function resetTime({ error, resetAt }: Fault, now: number): number | undefined {
  const times = [resetAt, statedResetTime(error, now)].filter((time) => time !== undefined);
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** When to try again after a provider fault, or why not to. */
export function afterFault(goal: GoalState, fault: Fault, delaysSec: number[], now: number): number | Reason {
  const kind = faultKind(fault.error, fault);
  const resetAt = resetTime(fault, now);
  const mayPass = kind !== "fatal" && kind !== "storage" && delaysSec.length > 0;
  const waitMs = mayPass
    ? waitAfter(kind, goal.streaks.providerFaults, delaysSec, resetAt && resetAt - now)
    : undefined;
  if (waitMs !== undefined && waitMs <= LONGEST_WAIT_MS) return now + waitMs;

  const error = oneLine(fault.error, 500);
  const said = `The provider said: ${error}`;
  if (kind === "storage") {
    return { code: "storage_error", message: `Pi cannot write its session: ${error}. Fix the cause, then resume.` };
  }
  if (waitMs !== undefined && kind !== "transient") {
    const message = `The usage limit resets in about ${Math.round(waitMs / 3_600_000)} hours. Resume then, or change the model. ${said}`;
    return { code: "quota", message };
  }
  if (kind === "quota") {
    return { code: "quota", message: `Out of quota. Add credit or change the model, then resume. ${said}` };
  }
  if (kind === "fatal" && fault.piVerdict === "overflow") {
    const remedy = "Choose a model with a larger context, or use workers, which each start with an empty one.";
    return { code: "provider_error", message: `The conversation does not fit the model. ${remedy} ${said}` };
  }
  return kind === "rate_limit"
    ? { code: "rate_limit", message: `Still rate limited after waiting. Resume later. ${said}` }
    : { code: "provider_error", message: `The model request failed. Fix the cause, then resume. ${said}` };
}

/** How long to wait after `waits` earlier waits in a row. `hintMs` is how long the provider asks for. */
function waitAfter(kind: FaultKind, waits: number, delaysSec: number[], hintMs?: number): number | undefined {
  const isWindow = hintMs !== undefined && hintMs >= SHORTEST_WINDOW_MS;
  if (isWindow) return waits < delaysSec.length + SPARE_WINDOWS ? hintMs : undefined;
  if (kind === "quota") return undefined;
  // A short hint is believed once. If it proves wrong, the whole back-off follows.
  const delaySec = (hintMs === undefined ? delaysSec : [0, ...delaysSec])[waits];
  return delaySec === undefined ? undefined : Math.max(Math.min(delaySec * 1000, LONGEST_WAIT_MS), hintMs ?? 0);
}
