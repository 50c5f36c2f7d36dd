// Follows the runs that the model or the user starts with pi-subagents in this session.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Condition } from "../../async/condition.ts";
import type { Ending, SubagentObserver } from "../../controller/ports/agents.ts";
import { watchCpu } from "../../os/cpu-time.ts";
import { startTimeOf } from "../../os/processes.ts";
import { type ExtensionAPI, type ExtensionContext, textOf } from "../../pi/api.ts";
import {
  type SubagentStep,
  type SubagentTotals,
  type SubagentUsage,
  totalsOfResults,
  totalsOfStatus,
} from "../../pi/subagent-spend.ts";
import { ask } from "./bus.ts";

const POLL_MS = 500;
const STOP_MS = 10_000;
/** pi-subagents reports a dead runner itself, though only when it next looks. */
const DEAD_MS = 10_000;

export interface StartedEvent {
  id: string;
  sessionId?: string;
  agent?: string;
  pid?: number;
  asyncDir?: string;
  parentWorkflowRunId?: string;
}

interface ChildResult {
  usage?: SubagentUsage;
  sessionFile?: string;
  error?: string;
}

interface CompleteEvent {
  id?: string;
  runId?: string;
  success?: boolean;
  state?: string;
  summary?: string;
  error?: string;
  results?: ChildResult[];
}

/** The fields that are read from a run's status.json. */
interface Status {
  lastActivityAt?: number;
  currentTool?: string;
  turnCount?: number;
  totalTokens?: { total: number };
  totalCost?: { costUsd: number };
  steps?: (SubagentStep & { lastActivityAt?: number })[];
}

interface Totals {
  tokens: number;
  costUsd: number;
  turns: number;
}

interface Run {
  reported: Totals;
  activeAt: number;
  isStopping: boolean;
  stopWatching?: () => void;
}

export class SubagentTracker {
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #observer: SubagentObserver;
  readonly #sessionIds: (string | undefined)[];
  readonly #runs = new Map<string, Run>();
  readonly #changes = new Condition();
  readonly #unsubscribe: () => void;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, observer: SubagentObserver) {
    this.#pi = pi;
    this.#ctx = ctx;
    this.#observer = observer;
    this.#sessionIds = [ctx.sessionManager.getSessionFile(), ctx.sessionManager.getSessionId()];
    this.#unsubscribe = pi.events.on("subagent:async-complete", (payload) => {
      const { id, runId = id ?? "", success, state, summary, error, results } = payload as CompleteEvent;
      const wasStopped = state === "stopped" || state === "paused";
      this.#end(runId, success ? "completed" : wasStopped ? "stopped" : "failed", summary, error, results);
    });
    this.#followForegroundRuns(ctx);
    pi.on("tool_call", ({ toolName, input }) => {
      const launches = toolName === "subagent" && (!("action" in input) || input.action === "resume");
      if (!launches || !observer.hasOwnWorker()) return undefined;
      return { block: true, reason: "The goal's worker is running. Launch no other until it has ended." };
    });
  }

  started({ id, sessionId, agent = "subagent", pid, asyncDir, parentWorkflowRunId }: StartedEvent): void {
    // A workflow's run stands for its children.
    if (sessionId && this.#sessionIds.includes(sessionId) && !parentWorkflowRunId)
      this.#follow(id, agent, pid, asyncDir);
  }

  survives(id: string, pid: number): boolean {
    if (pid === process.pid || !startTimeOf(pid)) return false;
    this.#follow(id, "subagent", pid, undefined);
    return true;
  }

  close(): void {
    this.#unsubscribe();
    for (const run of this.#runs.values()) run.stopWatching?.();
    this.#runs.clear();
  }

  #begin(id: string, role: string, pid: number | null, requestStop: () => Promise<boolean>): Run {
    const run: Run = { reported: { tokens: 0, costUsd: 0, turns: 0 }, activeAt: Date.now(), isStopping: false };
    this.#runs.set(id, run);
    const stop = async (): Promise<void> => {
      run.isStopping = true;
      if (await requestStop()) await this.#changes.until(() => !this.#runs.has(id), STOP_MS);
    };
    this.#observer.started({ id, role, model: null, pid, stop });
    return run;
  }

  #follow(id: string, role: string, pid: number | undefined, asyncDir: string | undefined): void {
    if (this.#runs.has(id)) return;
    const run = this.#begin(id, role, pid ?? null, () => ask(this.#pi, "stop", { id }));
    let aliveAt = Date.now();
    const isBusy = (): void => {
      run.activeAt = Date.now();
    };
    const stopCpuWatch = pid ? watchCpu(pid, isBusy) : undefined;
    run.stopWatching = () => {
      clearInterval(timer);
      stopCpuWatch?.();
    };
    const timer = setInterval(() => {
      const status = readStatus(asyncDir);
      const { lastActivityAt = 0, currentTool, steps = [] } = status;
      run.activeAt = Math.max(run.activeAt, lastActivityAt, ...steps.map((step) => step.lastActivityAt ?? 0));
      this.#report(id, totalsOfStatus(this.#ctx, status), currentTool);
      if (!pid || startTimeOf(pid)) aliveAt = Date.now();
      else if (Date.now() - aliveAt > DEAD_MS)
        this.#end(id, "failed", undefined, "Its process ended without a result.");
    }, POLL_MS).unref();
  }

  /** A foreground run has no events of its own. It shows as the progress of the tool call that waits for it. */
  #followForegroundRuns(ctx: ExtensionContext): void {
    this.#pi.on("tool_execution_update", ({ toolName, toolCallId, args, partialResult }) => {
      if (toolName !== "subagent" || args?.action || !partialResult?.details?.results?.length) return;
      const abort = async (): Promise<boolean> => {
        ctx.abort();
        return true;
      };
      const run = this.#runs.get(toolCallId) ?? this.#begin(toolCallId, String(args?.agent ?? "subagent"), null, abort);
      run.activeAt = Date.now();
      this.#report(toolCallId, totalsOfResults(partialResult.details.results));
    });
    this.#pi.on("tool_execution_end", ({ toolCallId, isError, result }) => {
      if (!this.#runs.has(toolCallId)) return;
      this.#end(
        toolCallId,
        isError ? "failed" : "completed",
        textOf(result?.content),
        undefined,
        result?.details?.results,
      );
    });
  }

  #report(id: string, totals: SubagentTotals, currentTool?: string): void {
    const run = this.#runs.get(id);
    if (!run) return;
    const more = (key: keyof Totals): number => {
      const added = Math.max(0, totals[key] - run.reported[key]);
      run.reported[key] += added;
      return added;
    };
    const usage = { tokens: more("tokens"), costUsd: more("costUsd") };
    const spent = { usage, turns: more("turns"), isEstimated: totals.isEstimated };
    this.#observer.progressed(id, { ...spent, currentTool: currentTool ?? null, at: run.activeAt });
  }

  #end(id: string, outcome: Ending["state"], output?: string, error?: string, results: ChildResult[] = []): void {
    const run = this.#runs.get(id);
    if (!run) return;
    this.#report(id, totalsOfResults(results));
    run.stopWatching?.();
    this.#runs.delete(id);
    const state = run.isStopping && outcome !== "completed" ? "stopped" : outcome;
    const cause =
      state === "failed" ? (error ?? results.find((result) => result.error)?.error ?? "The run failed.") : null;
    this.#observer.ended(id, { state, output: output ?? null, error: cause, sessionFile: results[0]?.sessionFile });
    this.#changes.notify();
  }
}

function readStatus(asyncDir: string | undefined): Status {
  try {
    return asyncDir ? JSON.parse(readFileSync(join(asyncDir, "status.json"), "utf8")) : {};
  } catch {
    // Not written yet; the next look will tell.
    return {};
  }
}
