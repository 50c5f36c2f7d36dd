// Loaded in the session that pi-subagents makes for a job. Puts its run under the job's supervisor.
import { REPORT_TOOLS } from "../../controller/ports/agents.ts";
import { TAG } from "../../os/processes.ts";
import { PiAgent } from "../../pi/agent.ts";
import { type ExtensionAPI, MESSAGE_TYPE } from "../../pi/api.ts";
import { messageOf } from "../../protocol/errors.ts";
import { reportTool } from "../report-tools.ts";
import { confine } from "../tool-access.ts";
import { type Handover, handovers } from "./handover.ts";
import { loadParentsExtensions } from "./parents-extensions.ts";

export default async function delegateExtension(pi: ExtensionAPI): Promise<void> {
  const waiting = (): [string, Handover][] => [...handovers()].filter(([, { end }]) => !end);
  // Which job this session is for shows only in its prompt. All that wait have the same extensions.
  const anyJob = waiting()[0]?.[1];
  if (!anyJob) throw new Error("No job waits for this session.");
  let taken: { handover: Handover; agent: PiAgent } | undefined;
  let loadError: string | undefined;
  for (const name of REPORT_TOOLS) pi.registerTool(reportTool(name));
  await loadParentsExtensions(pi, () => taken?.handover ?? anyJob).catch((error: unknown) => {
    loadError = messageOf(error);
  });

  pi.on("before_agent_start", (event, ctx) => {
    if (taken) return;
    const text = event.messageType === "user" ? event.prompt : "";
    const handover = waiting().find(([id]) => text.includes(id))?.[1];
    if (handover && loadError) handover.end = Promise.resolve({ kind: "crashed", error: loadError });
    if (!handover || loadError) return;
    confine(pi, handover.tools, handover.mayUse);
    taken = { handover, agent: new PiAgent(pi, ctx, { mayRestart: false }) };
    const sessionFile = ctx.sessionManager.getSessionFile() ?? null;
    handover.supervisor.observe({ type: "launched", pid: null, sessionFile });
    handover.end = taken.agent.run(null, handover.supervisor, handover.signal);
    return handover.images && { message: { customType: MESSAGE_TYPE, content: handover.images, display: false } };
  });
  // No request is sent without a supervisor, or without one of the parent's extensions.
  pi.on("context", (_, ctx) => (taken ? undefined : ctx.abort()));
  // The environment is the parent's, so the tags go into each command, after the parent's extensions have seen it.
  pi.on("tool_call", ({ toolName, input }) => {
    if (toolName === "bash" && taken && "command" in input)
      input.command = `export ${TAG}=${taken.handover.tags}; ${input.command}`;
  });
  pi.on("session_shutdown", () => taken?.agent.dispose());
}
