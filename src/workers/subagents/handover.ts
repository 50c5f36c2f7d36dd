import type { RunEnd, Supervisor } from "../../controller/ports/agents.ts";
import { type ExtensionContext, processWide } from "../../pi/api.ts";

/** A job on its way into a session that pi-subagents makes in this process. */
export interface Handover {
  supervisor: Supervisor;
  signal: AbortSignal;
  tools: string[];
  mayUse(tool: string): Promise<boolean>;
  /** The value of the tag variable for its commands. */
  tags: string;
  /** The parent's extensions, which that session loads again. */
  extensions: string[];
  parent: Pick<ExtensionContext, "ui" | "hasUI">;
  /** Set once that session has taken it. */
  end?: Promise<RunEnd>;
}

/** By job id. That session loads its own copy of every module, and has its own event bus. */
export function handovers(): Map<string, Handover> {
  return processWide("handovers", () => new Map());
}
