import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { Condition } from "../../async/condition.ts";
import type { Job, RunEnd, Runner, Supervisor } from "../../controller/ports/agents.ts";
import { folderOfSession } from "../../os/paths.ts";
import type { ExtensionAPI } from "../../pi/api.ts";
import { hasSwitch, ownOptions } from "../../pi/arguments.ts";
import type { DialogDesk } from "../../pi/dialogs.ts";
import { Inheritance } from "../../pi/inheritance.ts";
import { parentOf } from "../../pi/parent.ts";
import { messageOf } from "../../protocol/errors.ts";
import { packagePath } from "../../protocol/package.ts";
import { ChildRunner } from "../child-runner.ts";
import { Leftovers } from "../leftovers.ts";
import { isJudge, mayUseLateTool, startingTools } from "../tool-access.ts";
import { isLoaded } from "./bus.ts";
import { type Handover, handovers } from "./handover.ts";

const DELEGATION = "prompt-template:subagent";
const CANCEL_MS = 5000;
/** The goal's own limits and watchdog apply instead. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Runs jobs by pi-subagents' structured delegation, which starts no turn of the main agent when it ends. */
export class DelegateRunner implements Runner {
  readonly #pi: ExtensionAPI;
  readonly #dialogs: DialogDesk;
  readonly #inheritance: Inheritance;
  readonly #leftovers: Leftovers;
  /** For the jobs to which pi-subagents would give more or less than the parent has. */
  readonly #children: ChildRunner;

  constructor(pi: ExtensionAPI, dialogs: DialogDesk) {
    const parent = parentOf(pi);
    const file = parent.ctx.sessionManager.getSessionFile();
    this.#pi = pi;
    this.#dialogs = dialogs;
    this.#inheritance = new Inheritance(parent);
    this.#leftovers = new Leftovers(parent);
    this.#children = new ChildRunner(pi, parent.ctx, file ? join(folderOfSession(file), "workers") : null, dialogs);
  }

  isAvailable(): Promise<boolean> {
    return isLoaded(this.#pi);
  }

  async release(): Promise<void> {
    this.#leftovers.endAll();
    this.#inheritance.release();
    await this.#children.release();
  }

  async run(job: Job, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd> {
    const stopFollowing = this.#leftovers.followShells(job.id, signal);
    try {
      if (await this.#needsChild(job)) return await this.#children.run(job, supervisor, signal);
      return await this.#delegate(job, {
        supervisor,
        signal,
        tools: startingTools(this.#pi, job),
        mayUse: (tool) => mayUseLateTool(this.#pi, job, tool),
        tags: [this.#leftovers.tag, job.id].join(","),
        extensions: await this.#extensions(),
        images: job.images,
        parent: { dialogs: this.#dialogs, hasUI: parentOf(this.#pi).ctx.hasUI },
      });
    } catch (error) {
      this.#leftovers.endJob(job.id);
      return signal.aborted ? { kind: "ended" } : { kind: "crashed", error: messageOf(error) };
    } finally {
      stopFollowing();
    }
  }

  /** pi-subagents reads the folder's Pi files as they are now, and cannot pass on all of Pi's MCP tools. */
  async #needsChild(job: Job): Promise<boolean> {
    const pi = this.#pi;
    const hasMcp = pi.getAllTools().some(({ name }) => name.startsWith("mcp__")) || pi.getPendingNamespaces?.().length;
    return (!job.readOnly && Boolean(hasMcp)) || !(await this.#inheritance.isAsTrusted(job.cwd));
  }

  /** The parent's, less the two that start goals and subagents. */
  async #extensions(): Promise<string[]> {
    const starters = this.#pi
      .getCommands()
      .filter(({ name, source }) => source === "extension" && /^(goal-rpc|subagents-doctor)(:\d+)?$/.test(name))
      .map(({ sourceInfo }) => realpathSync(sourceInfo.path));
    const files = await this.#inheritance.extensionFiles();
    return files.filter((path) => !path.startsWith("builtin:") && !starters.includes(realpathSync(path)));
  }

  async #delegate(job: Job, handover: Handover): Promise<RunEnd> {
    const { events } = this.#pi;
    const { signal } = handover;
    const identity = { requestId: job.id, ownerRunId: "pi-goalctl", nodeId: job.id };
    const appendedPrompt = isJudge(job) ? "" : await this.#inheritance.appendedPrompt();
    signal.throwIfAborted();
    const agent = this.#registerAgent(job, handover, appendedPrompt);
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
        agent: agent.name,
        task: `${job.prompt}\n\n(Job ${job.id})`,
        context: "fresh",
        cwd: job.cwd,
        model: job.model,
        thinking: this.#pi.getThinkingLevel(),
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
    } finally {
      unsubscribe();
      handovers().delete(job.id);
      agent.dispose();
    }
  }

  /** An agent for this one job. Its name is new, since a project's files can add to the prompt of an agent by name. */
  #registerAgent(job: Job, { tools, extensions }: Handover, appendedPrompt: string): { name: string; dispose(): void } {
    const name = `goalctl-${randomUUID().slice(0, 8)}`;
    const inherits = (unless: string): boolean => !isJudge(job) && !hasSwitch(ownOptions(), unless);
    // pi-subagents fails a run that lists a tool which it cannot have, such as an embedding program's own.
    const canHave = this.#pi
      .getAllTools()
      .filter(({ sourceInfo }) => sourceInfo.source === "builtin" || extensions.includes(sourceInfo.path))
      .map((tool) => tool.name);
    const request: {
      result?: { registration?: { dispose(): void }; error?: Error };
      [field: string]: unknown;
    } = {
      version: 1,
      name,
      definition: {
        description: "Used by pi-goalctl only",
        systemPrompt: `Follow the task.\n\n${appendedPrompt}`.trim(),
        systemPromptMode: isJudge(job) ? "replace" : "append",
        inheritProjectContext: inherits("-nc --no-context-files"),
        inheritGlobalContext: inherits("-nc --no-context-files"),
        inheritSkills: inherits("-ns --no-skills"),
        defaultAcceptance: false,
        tools: tools.filter((tool) => tool === job.reportTool || canHave.includes(tool)),
        subagentOnlyExtensions: [packagePath("src/workers/subagents/delegate-extension.ts")],
      },
    };
    this.#pi.events.emit("pi-subagents:runtime-agent-register:v1", request);
    const registration = request.result?.registration;
    if (!registration) throw request.result?.error ?? new Error("pi-subagents is not loaded.");
    return { name, dispose: () => registration.dispose() };
  }
}
