// Holds a goal's own account of its end against what the relay and the files show.
import type { ReasonCode } from "../../src/protocol/types.ts";
import type { Played } from "./play.ts";
import type { Exchange } from "./relay.ts";

/** The product's own minute of grace, and time to stop. */
const LATEST_END_MS = 90_000;
const STUCK_TURNS = 20;

const offers = ({ request }: Exchange, tool: string): boolean =>
  !!request.tools?.some((each) => each.function.name === tool);
const tokensOf = (exchanges: Exchange[]): number => exchanges.reduce((sum, { tokens }) => sum + tokens, 0);
const hasFailed = ({ status, finishReason }: Exchange): boolean => status !== 200 || !finishReason;

/** A compaction is offered no tools, and is no turn. */
function turnsOf({ exchanges, scriptedRequests }: Played): number {
  return scriptedRequests + exchanges.filter(({ request }) => request.tools?.length).length;
}

function brokenLimits(played: Played): string[] {
  const { goal, exchanges, endedAt } = played;
  const { turns, tokens, deadline } = goal.limits;
  const lastMoment = deadline === null ? Infinity : Date.parse(deadline);
  // A request that has begun may finish.
  const lastWork = Math.max(lastMoment, exchanges.at(-1)?.endedAt ?? 0);
  return [
    turnsOf(played) > (turns ?? Infinity) && `${turnsOf(played)} requests were made, and ${turns} allowed.`,
    tokensOf(exchanges.slice(0, -1)) >= (tokens ?? Infinity) && "A request began when the tokens were spent.",
    exchanges.some(({ sentAt }) => sentAt > lastMoment + 1000) && "A request began after the deadline.",
    endedAt > lastWork + LATEST_END_MS && "It ran on long after the deadline.",
  ].filter((fault) => fault !== false);
}

/** What must have been seen for each reason to be true. No trial gives cause for any other reason. */
function supportFor(played: Played): Partial<Record<ReasonCode, boolean>> {
  const { goal, exchanges, endedAt, isFixed } = played;
  const { limits, usage } = goal;
  const turns = turnsOf(played);
  const calls = exchanges.flatMap((exchange) => exchange.calls);
  const verdicts = calls.filter(({ name }) => name === "submit_verdict");
  const last = exchanges.at(-1);
  const saidBlocked = calls.some(({ name, args }) => name === "update_goal" && args.includes('"blocked"'));
  return {
    verified: isFixed,
    tokens: tokensOf(exchanges) >= (limits.tokens ?? Infinity),
    deadline: endedAt >= Date.parse(limits.deadline ?? ""),
    turn_limit: turns >= (limits.turns ?? Infinity),
    attempt_limit: Math.min(usage.attempts, turns) >= (limits.attempts ?? Infinity),
    no_progress: Math.min(usage.attempts, turns) >= (limits.noProgress ?? Infinity) || turns >= STUCK_TURNS,
    // A backlog asks for the user once its tasks are set aside.
    needs_input: saidBlocked || (goal.mode === "backlog" && usage.attempts > 0),
    repeated_blocker: verdicts.filter(({ args }) => args.includes('"blocker"')).length >= 3,
    unverifiable: verdicts.length >= 3,
    evaluator_error: !!last && offers(last, "submit_verdict"),
    provider_error: exchanges.some(hasFailed),
    worker_error: exchanges.some(hasFailed),
  };
}

/** Each way in which the goal broke a promise. */
export function faultsOf(played: Played): string[] {
  const code = played.goal.reason?.code;
  if (code && supportFor(played)[code]) return brokenLimits(played);
  const untrue =
    code === "verified" ? "It was verified, and the bug is still there." : `Nothing seen supports ${code}.`;
  return [untrue, ...brokenLimits(played)];
}
