// Loaded in a child Pi. Runs one job for each session, under the parent's supervisor.
import { REPORT_TOOLS, type Supervisor } from "../controller/ports/agents.ts";
import type { ProcessId } from "../os/process-table.ts";
import { kill, onBackgroundJobs, startTimeOf, sweep, TAG, watchChildren } from "../os/processes.ts";
import { PiAgent } from "../pi/agent.ts";
import { type ExtensionAPI, type ExtensionContext, processWide } from "../pi/api.ts";
import { DialogDesk } from "../pi/dialogs.ts";
import { type ChildJob, createLink, LINK, PARENT, SESSION_TAG } from "./link.ts";
import { reportTool } from "./report-tools.ts";
import { confine } from "./tool-access.ts";

const ORPHAN_LOOK_MS = 500;

/** If the parent dies, this process ends all that the session's jobs started, and itself. */
function dieWithParent(): true {
  const { [TAG]: ownTag = "", [SESSION_TAG]: sessionTag = "", [PARENT]: parent } = process.env;
  const backgroundJobs: ProcessId[] = [];
  watchChildren((shell) => onBackgroundJobs(shell, (jobs) => backgroundJobs.push(...jobs)));
  const endAll = (): void => {
    sweep(sessionTag, backgroundJobs);
    sweep(ownTag);
  };
  // A parent that lives dismisses its child with a signal, and never closes its input.
  process.stdin.once("end", endAll);
  process.on("exit", () => process.stdin.readableEnded && endAll());
  // Pi quits when its input ends, but can hang in that if it was replacing its session.
  setInterval(() => {
    if (String(process.ppid) === parent || startTimeOf(Number(parent))) return;
    endAll();
    kill(process.pid);
  }, ORPHAN_LOOK_MS).unref();
  return true;
}

function addMcpServers(pi: ExtensionAPI, servers: Record<string, object> = {}): void {
  for (const [name, config] of Object.entries(servers)) {
    try {
      pi.registerMcpServer(name, config as Parameters<ExtensionAPI["registerMcpServer"]>[1]);
    } catch {
      // It only adjusts one of the user's servers, or the parent could not use it either.
    }
  }
}

export default function childExtension(pi: ExtensionAPI): void {
  processWide("orphan-watch", dieWithParent);
  let context: ExtensionContext | undefined;
  let isRunning = false;
  let agent: PiAgent | undefined;
  const link = createLink((text) => context?.ui.setStatus(LINK, text));
  const supervisor: Supervisor = {
    admit: async (kind) => link.request("admit", { kind }),
    news: async () => (await link.request("news", {})) ?? undefined,
    observe: (event) => link.notify("observe", event),
  };

  for (const name of REPORT_TOOLS) pi.registerTool(reportTool(name));
  pi.on("session_shutdown", () => {
    agent?.dispose();
    // With nobody left to admit a request or hear of a result, there is nothing to wait for.
    if (isRunning) process.exit(1);
  });
  pi.registerCommand(LINK, {
    description: "Used by pi-goalctl to drive this worker",
    async handler(text, ctx) {
      context ??= ctx;
      void link.receiveAndSend(JSON.parse(text));
    },
  });

  link.addMethod("run", async ({ id, prompt, images, tools, mcpServers }: ChildJob) => {
    if (!context) throw new Error("The session has not started.");
    confine(pi, tools, async (name) => link.request("mayUse", { name }));
    const report = tools.at(-1) ?? "";
    if (!pi.getActiveTools().includes(report)) throw new Error(`Pi's --exclude-tools keeps out ${report}.`);
    addMcpServers(pi, mcpServers);
    const ownTag = process.env[TAG];
    process.env[TAG] = [process.env[SESSION_TAG], id].join(",");
    const stopWatching = watchChildren((shell) =>
      onBackgroundJobs(shell, (jobs) => isRunning && link.notify("leftRunning", jobs)),
    );
    isRunning = true;
    agent = new PiAgent(pi, context, { mayRestart: true });
    // The parent ends a job by ending this process.
    const { signal } = new AbortController();
    // Tells the parent of a dialog that its extension has taken back.
    const dialogs = new DialogDesk(context, () => ({ signal }));
    const end = await agent.run({ text: prompt, summary: "", images }, supervisor, signal);
    dialogs.close();
    isRunning = false;
    stopWatching();
    process.env[TAG] = ownTag;
    return end;
  });
}
