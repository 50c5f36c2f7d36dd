import type { RunEnd, Supervisor } from "../../controller/ports/agents.ts";
import { processWide } from "../../pi/api.ts";
import type { DialogDesk } from "../../pi/dialogs.ts";
import type { Image } from "../../protocol/types.ts";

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
  /** pi-subagents carries only the prompt's text. */
  images: Image[] | undefined;
  parent: { dialogs: DialogDesk; hasUI: boolean };
  /** Set once that session has taken it. */
  end?: Promise<RunEnd>;
}

/** By job id. That session loads its own copy of every module, and has its own event bus. */
export function handovers(): Map<string, Handover> {
  return processWide("handovers", () => new Map());
}
