import type { RunEnd, Supervisor } from "../../controller/agents.ts";

/** A job on its way into a session that pi-subagents makes in this process. */
export interface Handover {
  supervisor: Supervisor;
  signal: AbortSignal;
  /** Set once that session has taken it. */
  end?: Promise<RunEnd>;
}

/** By job id. That session loads its own copy of every module, and has its own event bus. */
export function handovers(): Map<string, Handover> {
  const shared = globalThis as Record<symbol, Map<string, Handover> | undefined>;
  const key = Symbol.for("pi-goalctl.handovers");
  shared[key] ??= new Map();
  return shared[key];
}
