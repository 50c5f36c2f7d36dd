// What tools spend on models of their own. Pi puts it in a result's `usage`, with that of the tools it called.
import { addSpend, NO_SPEND, type Spend } from "../controller/ports/agents.ts";
import type { ExtensionAPI } from "./api.ts";
import { type PiUsage, spendOf } from "./spend.ts";

/** With `followsSubagents`, pi-subagents' runs are counted as they go, so their results must not count again. */
export function watchToolSpend(
  pi: ExtensionAPI,
  followsSubagents: () => boolean,
  onSpend: (spend: Spend) => void,
): void {
  const followed = new Set<string>();
  /** By the id of the model's own call, which begins the id of every call that is nested in it. */
  const counted = new Map<string, Spend>();

  pi.on("tool_execution_update", ({ toolName, toolCallId, args, partialResult }) => {
    if (toolName === "subagent" && !args?.action && partialResult?.details?.results?.length) followed.add(toolCallId);
  });
  pi.on("tool_execution_end", ({ toolCallId, parentToolCallId, result }) => {
    // A wait for background runs lists them as `completions`.
    const isOfSubagents = followed.delete(toolCallId) || result?.details?.completions;
    if (!isOfSubagents || !result?.usage || !followsSubagents()) return;
    const id = parentToolCallId ? toolCallId.replace(/(\/\d+)+$/, "") : toolCallId;
    counted.set(id, addSpend(counted.get(id) ?? NO_SPEND, { ...NO_SPEND, ...result.usage }));
  });
  pi.on("message_end", ({ message }) => {
    if (message.role !== "toolResult" || !message.usage) return;
    const before = counted.get(message.toolCallId);
    counted.delete(message.toolCallId);
    onSpend(spendOf(before ? without(message.usage, before) : message.usage));
  });
}

function without(usage: PiUsage, part: Spend): PiUsage {
  const rest = (whole = 0, taken = 0): number => Math.max(whole - taken, 0);
  return {
    input: rest(usage.input, part.input),
    output: rest(usage.output, part.output),
    cacheRead: rest(usage.cacheRead, part.cacheRead),
    cacheWrite: rest(usage.cacheWrite, part.cacheWrite),
    cost: { total: rest(usage.cost?.total, part.cost.total) },
  };
}
