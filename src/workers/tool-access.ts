// Which tools a job has: its parent's, and no more.
import { setTimeout as sleep } from "node:timers/promises";
import { GOAL_TOOLS, type Job, type JobKind } from "../controller/ports/agents.ts";
import type { ExtensionAPI } from "../pi/api.ts";

const READ_ONLY = ["read", "grep", "find", "ls"];
const SUBAGENT_TOOLS = /^(subagent|bg_wait$|contact_supervisor$)/;
/** How much sooner than its parent a worker may be connected to an MCP server. */
const LATE_TOOL_MS = 5000;
const LOOK_MS = 100;

const isPassedOn = (name: string): boolean => !GOAL_TOOLS.includes(name) && !SUBAGENT_TOOLS.test(name);

/** A planner only reads too, but it needs the project's instructions as much as a worker does. */
export const isJudge = (job: JobKind): boolean => job.readOnly && job.reportTool !== "submit_plan";

/** The parent's tools, less those that start goals or subagents. Searching is open to whoever may read and use a shell. */
export function startingTools(parent: ExtensionAPI, { readOnly, withoutTools, reportTool }: Job): string[] {
  if (withoutTools) return [reportTool];
  const active = parent.getActiveTools().filter(isPassedOn);
  if (!readOnly) return [...active, reportTool];
  const known = parent.getAllTools().map(({ name }) => name);
  const maySearch = active.includes("read") && active.includes("bash");
  return [...READ_ONLY.filter((name) => (maySearch ? known : active).includes(name)), reportTool];
}

/** Whether a job may call a tool that it did not start with, such as one that an MCP server has added since. */
export async function mayUseLateTool(parent: ExtensionAPI, job: Job, name: string): Promise<boolean> {
  if (job.readOnly || job.withoutTools || !isPassedOn(name)) return false;
  const find = (): { exposure: string } | undefined => parent.getAllTools().find((tool) => tool.name === name);
  for (let waited = 0; !find() && waited < LATE_TOOL_MS; waited += LOOK_MS) await sleep(LOOK_MS);
  // These two are reached through tool_search or codemode, without being active.
  return parent.getActiveTools().includes(name) || ["deferred", "codemode"].includes(find()?.exposure ?? "");
}

/** In the job's own session: shows the model `tools`, and blocks any other tool unless `mayUse` allows it. */
export function confine(pi: ExtensionAPI, tools: string[], mayUse: (name: string) => Promise<boolean>): void {
  pi.setActiveTools(tools);
  pi.on("tool_call", async ({ toolName }) => {
    if (tools.includes(toolName) || (await mayUse(toolName))) return undefined;
    return { block: true, reason: `${toolName} is not available to this worker.` };
  });
}
