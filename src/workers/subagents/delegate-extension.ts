// Loaded in the session that pi-subagents makes for a job. Puts its run under the job's supervisor.
import { REPORT_TOOLS } from "../../controller/ports/agents.ts";
import { TAG } from "../../os/processes.ts";
import { PiAgent } from "../../pi/agent.ts";
import type { ExtensionAPI } from "../../pi/api.ts";
import { reportTool } from "../report-tools.ts";
import { handovers } from "./handover.ts";

export default function delegateExtension(pi: ExtensionAPI): void {
  let taken: { id: string; agent: PiAgent } | undefined;
  for (const name of REPORT_TOOLS) pi.registerTool(reportTool(name));

  pi.on("before_agent_start", (event, ctx) => {
    const text = event.messageType === "user" ? event.prompt : "";
    const [id, handover] = [...handovers()].find(([candidate, { end }]) => !end && text.includes(candidate)) ?? [];
    if (taken) return;
    if (!id || !handover) return ctx.abort();
    taken = { id, agent: new PiAgent(pi, ctx, { mayRestart: false }) };
    handover.supervisor.observe({
      type: "launched",
      pid: null,
      sessionFile: ctx.sessionManager.getSessionFile() ?? null,
    });
    handover.end = taken.agent.run(null, handover.supervisor, handover.signal);
  });
  // The environment is the parent's, so the tag goes into each command.
  pi.on("tool_call", ({ toolName, input }) => {
    if (toolName === "bash" && taken && "command" in input)
      input.command = `export ${TAG}=${taken.id}; ${input.command}`;
  });
  pi.on("session_shutdown", () => taken?.agent.dispose());
}
