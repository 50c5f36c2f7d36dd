// Turns Pi's events into the controller's.
import { type AgentEvent, REPORT_KEY } from "../controller/ports/agents.ts";
import type { Fault } from "../goal/faults.ts";
import { watchCpu } from "../os/cpu-time.ts";
import { prompt } from "../prompts/index.ts";
import { digest, truncate } from "../text/strings.ts";
import { type ExtensionAPI, type ExtensionContext, IS_LEGACY, textOf } from "./api.ts";
import { wasCutUnnoticed, watchLegacyDialogs } from "./legacy.ts";
import { watchFaults } from "./provider-faults.ts";
import { watchReplyText } from "./reply-text.ts";
import { replyMeter } from "./spend.ts";
import { watchToolSpend } from "./tool-spend.ts";
import { cutArguments, describeCall } from "./tool-text.ts";

const OUTPUT_EVERY_MS = 100;
const ARGUMENT_CHARS = 1000;
const RESULT_CHARS = 2000;

export interface Reply {
  callsTools: boolean;
  fault: Fault | undefined;
}

export interface ActivityListener {
  observe(event: AgentEvent): void;
  /** Follows the reply's own event, and comes before its tools run. */
  replied(reply: Reply): void;
  /** The turn's last tool has ended. Pi waits for this, and looks for steers next. */
  toolsEnded(): Promise<void>;
  /** Whether the run that is going is a goal's. */
  isSupervised(): boolean;
  /** Whether this session's subagents are counted elsewhere. */
  followsSubagents(): boolean;
}

export function watchActivity(pi: ExtensionAPI, ctx: ExtensionContext, listener: ActivityListener): void {
  const { observe } = listener;
  const calls = new Map<string, string>();
  const unfinished = new Set<string>();
  const spendOfReply = replyMeter(pi, ctx);
  const faultOf = watchFaults(pi);
  let isCut = false;
  let lastOutputAt = 0;
  let stopCpuWatch: (() => void) | undefined;

  const output = (): void => {
    if (Math.abs(Date.now() - lastOutputAt) < OUTPUT_EVERY_MS) return;
    lastOutputAt = Date.now();
    observe({ type: "output" });
  };
  pi.on("message_update", output);
  pi.on("tool_execution_update", output);
  watchReplyText(pi, observe);

  const endCpuWatch = (): void => {
    stopCpuWatch?.();
    stopCpuWatch = undefined;
  };
  pi.on("agent_end", endCpuWatch);
  pi.on("session_shutdown", endCpuWatch);

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    const failed = message.stopReason === "error" || message.stopReason === "aborted";
    isCut = message.stopReason === "length" || (IS_LEGACY && wasCutUnnoticed(message));
    calls.clear();
    unfinished.clear();
    endCpuWatch();
    for (const part of failed ? [] : message.content) {
      if (part.type !== "toolCall") continue;
      calls.set(part.id, `${part.name} ${JSON.stringify(part.arguments)}`);
      unfinished.add(part.id);
    }
    const text = textOf(message.content).trim();
    observe({ type: "reply", text, spend: spendOfReply(message), ok: !failed, isCut, at: Date.now() });
    listener.replied({ callsTools: calls.size > 0, fault: faultOf(message) });
  });

  pi.on("tool_execution_start", ({ toolCallId: id, toolName: name, args }) => {
    if (!unfinished.has(id)) return;
    observe({ type: "toolStart", id, name, text: describeCall(name, args), args: cutArguments(args) });
    if (listener.isSupervised()) stopCpuWatch ??= watchCpu(process.pid, output);
  });

  /** True for the last call of its turn. */
  const finish = (id: string, name: string, isError: boolean, details: unknown): boolean => {
    if (!unfinished.delete(id)) return false;
    const report = (details as Record<string, unknown> | undefined)?.[REPORT_KEY];
    observe({ type: "toolEnd", id, name, fingerprint: digest(calls.get(id) ?? name), ok: !isError, report });
    if (unfinished.size === 0) endCpuWatch();
    return unfinished.size === 0;
  };
  pi.on("tool_execution_end", async ({ toolCallId, toolName, isError, result }) => {
    const call = calls.get(toolCallId);
    const text = truncate(textOf(result?.content), RESULT_CHARS, 0.3);
    if (call) {
      const shown = { call: truncate(call, ARGUMENT_CHARS), result: text };
      observe({ type: "toolRecord", id: toolCallId, name: toolName, ...shown, ok: !isError });
    }
    if (finish(toolCallId, toolName, isError, result?.details) && !IS_LEGACY) await listener.toolsEnded();
  });

  if (IS_LEGACY) {
    // Pi 0.73.1 would run a call whose arguments were cut. Any handler here also makes it deliver the earlier events.
    pi.on("tool_call", () =>
      isCut && listener.isSupervised() ? { block: true, reason: prompt("cut-call") } : undefined,
    );
    // Of a tool's end, this is the only event that it waits for.
    pi.on("tool_result", async ({ toolCallId, toolName, isError, details }) => {
      if (finish(toolCallId, toolName, isError, details)) await listener.toolsEnded();
    });
    if (ctx.hasUI) watchLegacyDialogs(ctx.ui, (open, title) => observe({ type: "dialog", open, title }));
  } else {
    watchToolSpend(pi, listener.followsSubagents, (spend) => observe({ type: "upkeep", spend }));
    pi.on("ui_prompt_start", ({ title = "" }) => observe({ type: "dialog", open: true, title }));
    pi.on("ui_prompt_end", () => observe({ type: "dialog", open: false, title: "" }));
  }
}
