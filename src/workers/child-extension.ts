// Loaded in a child Pi. Runs one job for each session, under the parent's supervisor.
import { REPORT_TOOLS, type Supervisor } from "../controller/ports/agents.ts";
import { kill, startTimeOf, sweep, TAG } from "../os/processes.ts";
import { PiAgent } from "../pi/agent.ts";
import { type ExtensionAPI, type ExtensionContext, processWide } from "../pi/api.ts";
import { type ChildJob, createLink, LINK, PARENT } from "./link.ts";
import { reportTool } from "./report-tools.ts";

const ORPHAN_LOOK_MS = 500;

/** Pi quits when its input ends, but can hang in that if it was replacing its session. */
function dieWithParent(): NodeJS.Timeout {
  const ownTag = process.env[TAG] ?? "";
  return setInterval(() => {
    if (String(process.ppid) === process.env[PARENT] || startTimeOf(Number(process.env[PARENT]))) return;
    for (const tag of [process.env[TAG] ?? ownTag, ownTag]) sweep(tag);
    kill(process.pid);
  }, ORPHAN_LOOK_MS).unref();
}

export default function childExtension(pi: ExtensionAPI): void {
  processWide("orphan-watch", dieWithParent);
  let context: ExtensionContext | undefined;
  let job: ChildJob | undefined;
  let agent: PiAgent | undefined;
  const link = createLink((text) => context?.ui.setStatus(LINK, text));
  const supervisor: Supervisor = {
    admit: async (kind) => link.request("admit", { kind }),
    news: async () => (await link.request("news", {})) ?? undefined,
    observe: (event) => link.notify("observe", event),
  };
  // Only a parent that has died lets a job's Pi exit by itself.
  const sweepJob = (): void => job && sweep(job.id);

  for (const name of REPORT_TOOLS) pi.registerTool(reportTool(name));
  pi.on("tool_call", ({ toolName, parentToolCallId }) => {
    const isAllowed =
      job?.tools.active.includes(toolName) || (parentToolCallId && job?.tools.nested.includes(toolName));
    return isAllowed ? undefined : { block: true, reason: `${toolName} is not available to this worker.` };
  });
  pi.on("session_shutdown", () => {
    agent?.dispose();
    if (!job) return;
    sweepJob();
    // With nobody left to admit a request or hear of a result, there is nothing to wait for.
    process.exit(1);
  });
  pi.registerCommand(LINK, {
    description: "Used by pi-goalctl to drive this worker",
    async handler(text, ctx) {
      context ??= ctx;
      void link.receiveAndSend(JSON.parse(text));
    },
  });

  link.addMethod("run", async (given: ChildJob) => {
    if (!context) throw new Error("The session has not started.");
    const ownTag = process.env[TAG];
    job = given;
    process.env[TAG] = given.id;
    process.on("exit", sweepJob);
    pi.setActiveTools(given.tools.active);
    agent = new PiAgent(pi, context, { mayRestart: true });
    const end = await agent.run({ text: given.prompt, summary: "" }, supervisor, new AbortController().signal);
    process.off("exit", sweepJob);
    process.env[TAG] = ownTag;
    job = undefined;
    return end;
  });
}
