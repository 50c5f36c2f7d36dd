import { GOAL_TOOLS, type Job } from "../controller/ports/agents.ts";
import type { ExtensionAPI } from "../pi/api.ts";

const READ_ONLY = ["read", "grep", "find", "ls"];
const SUBAGENT_TOOLS = /^(subagent|bg_wait$|contact_supervisor$)/;

export interface ToolAccess {
  /** What the model is shown. */
  active: string[];
  /** What those tools may call in turn. */
  nested: string[];
}

/** The parent's tools, less those that start goals or subagents. Searching is open to whoever may read and use a shell. */
export function toolAccess(parent: ExtensionAPI, { readOnly, withoutTools, reportTool }: Job): ToolAccess {
  if (withoutTools) return { active: [reportTool], nested: [] };
  const isAllowed = (name: string): boolean => !GOAL_TOOLS.includes(name) && !SUBAGENT_TOOLS.test(name);
  const active = parent.getActiveTools().filter(isAllowed);
  const nested = parent
    .getAllTools()
    .map(({ name }) => name)
    .filter(isAllowed);
  if (!readOnly) return { active: [...active, reportTool], nested };
  const maySearch = active.includes("read") && active.includes("bash");
  return {
    active: [...READ_ONLY.filter((name) => active.includes(name) || (maySearch && nested.includes(name))), reportTool],
    nested: [],
  };
}
