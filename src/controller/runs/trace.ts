// The tool calls that a judge is shown: what changed and what was run, not what was read.
import { type AgentEvent, GOAL_TOOLS } from "../ports/agents.ts";

const CALLS_KEPT = 200;
const READING_TOOLS = ["read", "grep", "find", "ls"];
/** A shell command that only prints files. A judge can read those itself. */
const ONLY_PRINTS =
  /^bash \{"command":"(?:cat|head|tail|nl|ls|rg|grep|sed -n|git (?:diff|show|log|status))\b[^;&>|`$\\"]*"[,}]/;

export interface Trace {
  calls: string[];
  /** How many older calls were dropped. */
  dropped: number;
  /** How many calls only read. */
  reads: number;
  reply: string;
}

/** Without a stored trace, the evaluator is told that no calls were recorded. */
export function traceFrom(stored: () => string | undefined): Trace {
  const empty: Trace = { calls: [], dropped: 0, reads: 0, reply: "" };
  try {
    return { ...empty, ...JSON.parse(stored() ?? "{}") };
  } catch {
    return empty;
  }
}

export function addCall(trace: Trace, { name, call, result, ok }: Extract<AgentEvent, { type: "toolRecord" }>): void {
  if (GOAL_TOOLS.includes(name)) return;
  if (READING_TOOLS.includes(name) || ONLY_PRINTS.test(call)) {
    trace.reads++;
  } else if (trace.calls.push(`${call}\n${ok ? "Result" : "Failed"}: ${result}`) > CALLS_KEPT) {
    trace.calls.shift();
    trace.dropped++;
  }
}
