// Turns Pi's events into the controller's.
import { type AgentEvent, addSpend, NO_SPEND, REPORT_KEY, type Spend } from "../controller/ports/agents.ts";
import { digest, truncate } from "../text/strings.ts";
import { type ExtensionAPI, type ExtensionContext, IS_LEGACY, textOf } from "./api.ts";
import { watchLegacyDialogs } from "./legacy.ts";
import { describeCall } from "./tool-text.ts";

const OUTPUT_EVERY_MS = 100;
const ARGUMENT_CHARS = 1000;
const RESULT_CHARS = 2000;

export interface Reply {
  callsTools: boolean;
  error: string | undefined;
  resetAt: number | undefined;
}

export interface ActivityListener {
  observe(event: AgentEvent): void;
  /** Follows the reply's own event, and comes before its tools run. */
  replied(reply: Reply): void;
  /** The turn's last tool has ended. Pi waits for this, and looks for steers next. */
  toolsEnded(): Promise<void>;
}

export function watchActivity(pi: ExtensionAPI, ctx: ExtensionContext, listener: ActivityListener): void {
  const { observe } = listener;
  const calls = new Map<string, string>();
  const unfinished = new Set<string>();
  let resetAt: number | undefined;
  let lastOutputAt = 0;

  const output = (): void => {
    if (Date.now() - lastOutputAt < OUTPUT_EVERY_MS) return;
    lastOutputAt = Date.now();
    observe({ type: "output" });
  };
  pi.on("message_update", output);
  pi.on("tool_execution_update", output);

  pi.on("after_provider_response", ({ status, headers }) => {
    resetAt = status >= 400 ? resetTime(headers["retry-after"]) : undefined;
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    const failed = message.stopReason === "error" || message.stopReason === "aborted";
    calls.clear();
    unfinished.clear();
    for (const part of failed ? [] : message.content) {
      if (part.type !== "toolCall") continue;
      calls.set(part.id, `${part.name} ${JSON.stringify(part.arguments)}`);
      unfinished.add(part.id);
    }
    observe({
      type: "reply",
      text: textOf(message.content).trim(),
      spend: spendOf(message.usage),
      ok: !failed,
      at: Date.now(),
    });
    const error = message.stopReason === "error" ? (message.errorMessage ?? "Unknown error") : undefined;
    listener.replied({ callsTools: calls.size > 0, error, resetAt });
    resetAt = undefined;
  });

  pi.on("tool_execution_start", ({ toolCallId: id, toolName: name, args }) => {
    if (unfinished.has(id)) observe({ type: "toolStart", id, name, text: describeCall(name, args) });
  });

  /** True for the last call of its turn. */
  const finish = (id: string, name: string, isError: boolean, details: unknown): boolean => {
    if (!unfinished.delete(id)) return false;
    const report = (details as Record<string, unknown> | undefined)?.[REPORT_KEY];
    observe({ type: "toolEnd", id, name, fingerprint: digest(calls.get(id) ?? name), ok: !isError, report });
    return unfinished.size === 0;
  };
  pi.on("tool_execution_end", async ({ toolCallId, toolName, isError, result }) => {
    const call = calls.get(toolCallId);
    const text = truncate(textOf(result?.content), RESULT_CHARS, 0.3);
    if (call)
      observe({ type: "toolRecord", name: toolName, call: truncate(call, ARGUMENT_CHARS), result: text, ok: !isError });
    if (finish(toolCallId, toolName, isError, result?.details) && !IS_LEGACY) await listener.toolsEnded();
  });

  if (IS_LEGACY) {
    // Of a tool's end, this is the only event that Pi 0.73.1 waits for. Any tool_call handler makes it deliver the earlier ones.
    pi.on("tool_call", () => {});
    pi.on("tool_result", async ({ toolCallId, toolName, isError, details }) => {
      if (finish(toolCallId, toolName, isError, details)) await listener.toolsEnded();
    });
    if (ctx.hasUI) watchLegacyDialogs(ctx.ui, (open, title) => observe({ type: "dialog", open, title }));
  } else {
    pi.on("ui_prompt_start", ({ title = "" }) => observe({ type: "dialog", open: true, title }));
    pi.on("ui_prompt_end", () => observe({ type: "dialog", open: false, title: "" }));
  }
}

export function spendOf(usage: Partial<Spend> | undefined): Spend {
  return addSpend(NO_SPEND, { ...NO_SPEND, ...usage, cost: { ...NO_SPEND.cost, ...usage?.cost } });
}

function resetTime(retryAfter: string | undefined): number | undefined {
  const time = /^[\d.]+$/.test(retryAfter ?? "")
    ? Date.now() + Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? "");
  return Number.isNaN(time) ? undefined : time;
}

/** Cache warming raises no event when it is paid for. This finds what Pi recorded since the last call. */
export function cacheWarmingMeter(ctx: ExtensionContext): () => Spend | undefined {
  let seen = ctx.sessionManager.getLeafId();
  return () => {
    const { sessionManager } = ctx;
    const since = Date.parse(sessionManager.getEntry(seen ?? "")?.timestamp ?? "") || 0;
    let spend: Spend | undefined;
    let entry = sessionManager.getLeafEntry();
    for (
      ;
      entry && entry.id !== seen && Date.parse(entry.timestamp) >= since;
      entry = sessionManager.getEntry(entry.parentId ?? "")
    ) {
      if (entry.type === "usage" && entry.kind === "cache_warm")
        spend = addSpend(spend ?? NO_SPEND, spendOf(entry.usage));
    }
    seen = sessionManager.getLeafId();
    return spend;
  };
}
