import { Condition } from "../../async/condition.ts";
import type { Job, RunEnd, Runner, Supervisor } from "../../controller/ports/agents.ts";
import { sweep } from "../../os/processes.ts";
import type { ExtensionAPI } from "../../pi/api.ts";
import { messageOf } from "../../protocol/errors.ts";
import { packagePath } from "../../protocol/package.ts";
import { digest } from "../../text/strings.ts";
import { toolAccess } from "../tool-access.ts";
import { isLoaded } from "./bus.ts";
import { type Handover, handovers } from "./handover.ts";

const DELEGATION = "prompt-template:subagent";
const BUILT_IN_TOOLS = ["read", "grep", "find", "ls", "bash", "edit", "write"];
const CANCEL_MS = 5000;
/** The goal's own limits and watchdog apply instead. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Runs jobs by pi-subagents' structured delegation, which starts no turn of the main agent when it ends. */
export class DelegateRunner implements Runner {
  readonly #pi: ExtensionAPI;
  readonly #agents = new Set<string>();

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  isAvailable(): Promise<boolean> {
    return isLoaded(this.#pi);
  }

  async release(): Promise<void> {}

  async run(job: Job, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd> {
    const { events } = this.#pi;
    const identity = { requestId: job.id, ownerRunId: "pi-goalctl", nodeId: job.id };
    const handover: Handover = { supervisor, signal };
    const changes = new Condition();
    let response: { requestId: string; status: string; error?: string } | undefined;
    const unsubscribe = events.on(`${DELEGATION}:response`, (payload) => {
      if ((payload as typeof response)?.requestId === job.id) response = payload as typeof response;
      changes.notify();
    });
    handovers().set(job.id, handover);
    try {
      events.emit(`${DELEGATION}:request`, {
        ...identity,
        agent: this.#agentFor(job),
        task: `${job.prompt}\n\n(Job ${job.id})`,
        context: "fresh",
        cwd: job.cwd,
        model: job.model,
        timeoutMs: NO_TIMEOUT_MS,
        intercomBridge: { mode: "off" },
        result: { kind: "text" },
      });
      if (!(await changes.until(() => response !== undefined, Infinity, signal))) {
        events.emit(`${DELEGATION}:cancel`, identity);
        await changes.until(() => response !== undefined, CANCEL_MS);
      }
      // The supervised run knows best how it ended: pi-subagents takes one with no closing text for a failure.
      const end = await handover.end;
      if (!signal.aborted && end && end.kind !== "aborted") return end;
      throw new Error(`pi-subagents: ${response?.error ?? response?.status}`);
    } catch (error) {
      sweep(job.id);
      return signal.aborted ? { kind: "ended" } : { kind: "crashed", error: messageOf(error) };
    } finally {
      unsubscribe();
      handovers().delete(job.id);
    }
  }

  /** The name of an agent with this job's tools, registered on first use. */
  #agentFor(job: Job): string {
    const tools = toolAccess(this.#pi, job).active.filter(
      (name) => BUILT_IN_TOOLS.includes(name) || name === job.reportTool,
    );
    const name = `goalctl-${digest(tools.join()).slice(0, 6)}`;
    if (this.#agents.has(name)) return name;
    const request: { result?: { ok: boolean; error?: Error }; [field: string]: unknown } = {
      version: 1,
      name,
      definition: {
        description: "Used by pi-goalctl only",
        systemPrompt: "Follow the task.",
        systemPromptMode: "append",
        inheritProjectContext: job.reportTool !== "submit_verdict",
        defaultAcceptance: false,
        tools,
        subagentOnlyExtensions: [packagePath("src/workers/subagents/delegate-extension.ts")],
      },
    };
    this.#pi.events.emit("pi-subagents:runtime-agent-register:v1", request);
    if (!request.result?.ok) throw request.result?.error ?? new Error("pi-subagents is not loaded.");
    this.#agents.add(name);
    return name;
  }
}
