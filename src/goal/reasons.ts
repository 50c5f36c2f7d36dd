import type { Finding, Reason, ReasonCode, Status } from "../protocol/types.ts";

/** In order of precedence. */
const STATUS_OF: Record<ReasonCode, Status> = {
  verified: "complete",
  claimed: "complete",
  manual: "complete",
  requested: "paused",
  aborted: "paused",
  interrupted: "paused",
  worker_stopped: "paused",
  tokens: "budget_limited",
  cost: "budget_limited",
  deadline: "expired",
  quota: "usage_limited",
  rate_limit: "usage_limited",
  setup_error: "blocked",
  needs_input: "blocked",
  turn_limit: "blocked",
  no_progress: "blocked",
  repeated_blocker: "blocked",
  unverifiable: "blocked",
  attempt_limit: "blocked",
  provider_error: "blocked",
  evaluator_error: "blocked",
  worker_error: "blocked",
  storage_error: "blocked",
  internal_error: "blocked",
};

const PRECEDENCE = Object.keys(STATUS_OF);

export function statusOf(reason: Reason | null): Status {
  return reason ? STATUS_OF[reason.code] : "active";
}

export function firstReason(...reasons: (Reason | false | undefined)[]): Reason | undefined {
  return reasons
    .filter((reason) => !!reason)
    .sort((a, b) => PRECEDENCE.indexOf(a.code) - PRECEDENCE.indexOf(b.code))[0];
}

const MESSAGES = {
  verified: "Every criterion was verified.",
  claimed: "Complete, in part on the model's word: this goal has no evaluator.",
  manual: "Marked complete by hand, without verification.",
  requested: "Paused on request. Resume to go on.",
  aborted: "The run was aborted. Resume to go on.",
  interrupted: "Pi left this session, or this point in it, while the goal was active. Resume to go on.",
  worker_stopped: "The goal's worker was stopped. Resume to start a new one.",
};

/** A reason that needs no details. */
export function because(code: keyof typeof MESSAGES): Reason {
  return { code, message: MESSAGES[code] };
}

/** Why a goal whose findings are all met is complete. */
export function completion(findings: Finding[]): Reason {
  const { code, message } = because(findings.some(({ by }) => by === "model") ? "claimed" : "verified");
  if (findings.some(({ by }) => by === "check")) return { code, message };
  const decider = code === "verified" ? "the evaluator's judgement" : "the model's word";
  return { code, message: `${message} It has no check, so that rests on ${decider} alone.` };
}
