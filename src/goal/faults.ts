import type { Reason } from "../protocol/types.ts";
import { oneLine } from "../text/strings.ts";
import type { GoalState } from "./state.ts";

/** A model request that failed for good, as far as Pi is concerned. */
export interface Fault {
  error: string;
  /** From the response's headers, where Pi shows them. */
  resetAt?: number | undefined;
}

export const RETRY_DELAYS_SEC = [30, 120, 480];

const QUOTA =
  /insufficient.?(quota|credit|funds|balance)|billing|credit balance|out of (budget|credits)|usage.?limit|payment required|^402\b/i;
const RATE_LIMIT = /rate.?limit|too many requests|throttl/i;
const TRANSIENT =
  /\b5[0-2]\d\b|overloaded|unavailable|(server|internal|network|api).?error|connection|fetch failed|socket|other side closed|timed? ?out|terminated|stream.*(ended|failed|interrupted)|upstream|ECONN|ENOTFOUND|EAI_AGAIN|getaddrinfo/i;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const LONGEST_WAIT_MS = 24 * 3_600_000;

export function faultKind(message: string): "quota" | "rate_limit" | "transient" | "fatal" {
  // A rate limit's message may link to a billing page.
  const error = message.replace(/https?:\S+/g, "");
  // Some providers call a limit per minute a quota.
  if (QUOTA.test(error) || (/quota/i.test(error) && !/per.?minute/i.test(error))) return "quota";
  if (RATE_LIMIT.test(error)) return "rate_limit";
  if (/^4(?!08|29)\d\d\b/.test(error)) return "fatal";
  return /\b429\b/.test(error) ? "rate_limit" : TRANSIENT.test(error) ? "transient" : "fatal";
}

/** The delay in a message such as "try again in 1m30s". */
function statedDelayMs(error: string): number | undefined {
  const phrase = /(?:try again|retry|resets?) (?:in|after) ~?((?:\d+(?:\.\d+)? ?(?:ms|[smh])[a-z]* ?)+)/i.exec(
    error,
  )?.[1];
  const parts = [
    ...(phrase ?? "")
      .toLowerCase()
      .replace("milli", "ms")
      .matchAll(/([\d.]+) ?(ms|[smh])/g),
  ];
  return phrase
    ? parts.reduce((sum, [, count, unit = "s"]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0)
    : undefined;
}

/** When to try again after a provider fault, or why not to. */
export function afterFault(goal: GoalState, fault: Fault, delaysSec: number[], now: number): number | Reason {
  const kind = faultKind(fault.error);
  const said = `The provider said: ${oneLine(fault.error, 500)}`;
  if (kind === "quota")
    return { code: "quota", message: `Out of quota. Add credit or change the model, then resume. ${said}` };
  const delaySec = delaysSec[goal.streaks.providerFaults];
  if (kind !== "fatal" && delaySec !== undefined) {
    const stated = fault.resetAt === undefined ? statedDelayMs(fault.error) : fault.resetAt - now;
    return now + (stated === undefined ? delaySec * 1000 : Math.min(Math.max(stated, 0), LONGEST_WAIT_MS));
  }
  return kind === "rate_limit"
    ? { code: "rate_limit", message: `Still rate limited after waiting. Resume later. ${said}` }
    : { code: "provider_error", message: `The model request failed. Fix the cause, then resume. ${said}` };
}
