// What a request cost: as Pi reports it, and estimated where Pi cannot say.
import { addSpend, NO_SPEND, type Spend } from "../controller/ports/agents.ts";
import { costOf, type Prices } from "../goal/prices.ts";
import type { ExtensionAPI, ExtensionContext } from "./api.ts";

const BYTES_PER_TOKEN = 4;
/** An image costs about 1,200 tokens, however many bytes it has. */
const IMAGE_BYTES = 1200 * BYTES_PER_TOKEN;
const ENCODED_IMAGE = /^(data:image\/[^,]+,)?[\w+/=]{1000}/;

export type PiUsage = Partial<Omit<Spend, "cost">> & {
  cost?: Partial<Spend["cost"]> & { totalFromProvider?: boolean };
};

interface AssistantMessage {
  provider: string;
  model: string;
  usage: PiUsage;
  stopReason: string;
  content: { type: string; text?: string }[];
}

/** undefined for a model that has none. Some routers are listed with a negative price. */
export function pricesOf(model: { cost: Prices } | undefined): Prices | undefined {
  return model && (model.cost.input > 0 || model.cost.output > 0) ? model.cost : undefined;
}

/** `unreported` is the tokens that the provider left out. They cost `prices`, or else the nominal rate. */
export function spendOf(usage: PiUsage | undefined, unreported = { input: 0, output: 0 }, prices?: Prices): Spend {
  const hasCost = (usage?.cost?.total ?? 0) > 0 || usage?.cost?.totalFromProvider;
  const cost = { ...NO_SPEND.cost, ...(hasCost && usage?.cost) };
  const reported = addSpend(NO_SPEND, { ...NO_SPEND, ...usage, cost });
  const tokens = unreported.input + unreported.output;
  const costUsd = costOf(unreported, prices) + (hasCost || prices ? 0 : costOf(reported));
  return tokens > 0 || costUsd > 0 ? { ...reported, estimate: { tokens, costUsd } } : reported;
}

function tokensIn(value: unknown): number {
  const withoutImages = (_: string, part: unknown): unknown =>
    typeof part === "string" && part.length > IMAGE_BYTES && ENCODED_IMAGE.test(part) ? " ".repeat(IMAGE_BYTES) : part;
  return Math.ceil(Buffer.byteLength(JSON.stringify(value ?? "", withoutImages)) / BYTES_PER_TOKEN);
}

/** Returns a function that gives the cost of the reply that has just ended. */
export function replyMeter(pi: ExtensionAPI, ctx: ExtensionContext): (reply: AssistantMessage) => Spend {
  let request: unknown;
  // A provider that an extension adds need not show its payload. The messages then stand for it.
  pi.on("context", ({ messages }) => {
    request = messages;
  });
  pi.on("before_provider_request", ({ payload }) => {
    request = payload;
  });
  return ({ provider, model, usage, stopReason, content }) => {
    const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = usage ?? {};
    const hasFailed = stopReason === "error" || stopReason === "aborted";
    // A request that fails before the model has said anything is not billed.
    const isBilled = !hasFailed || content.some(({ type, text }) => type !== "text" || text);
    const lacksInput = isBilled && input + cacheRead + cacheWrite === 0;
    const unreported = {
      input: lacksInput ? tokensIn(request) : 0,
      output: isBilled && output === 0 && (lacksInput || hasFailed) ? tokensIn(content) : 0,
    };
    // The reply names the model that answered, also behind a router.
    return spendOf(usage, unreported, pricesOf(ctx.modelRegistry.find(provider, model)));
  };
}

/** Pi 0.73.1 never says what a summary cost. One that an extension wrote may have needed no model. */
export function compactionSpend(
  ctx: ExtensionContext,
  entry: { usage?: PiUsage; tokensBefore: number; summary: string; fromHook?: boolean },
): Spend {
  const isKnown = entry.fromHook || entry.usage?.input || entry.usage?.output;
  if (isKnown) return spendOf(entry.usage);
  return spendOf(undefined, { input: entry.tokensBefore, output: tokensIn(entry.summary) }, pricesOf(ctx.model));
}

/** Pi drops a summary that reaches its output limit, and does not say what it cost. */
export function watchCutSummaries(pi: ExtensionAPI, ctx: ExtensionContext, spent: (spend: Spend) => void): void {
  let tokens = { input: 0, output: 0 };
  pi.on("session_before_compact", ({ preparation: { tokensBefore, settings } }) => {
    tokens = { input: tokensBefore, output: Math.min(settings.reserveTokens, ctx.model?.maxTokens || Infinity) };
  });
  pi.on("session_compact_failed", ({ errorMessage }) => {
    if (errorMessage?.includes("hit the token cap")) spent(spendOf(undefined, tokens, pricesOf(ctx.model)));
  });
}

/** Cache warming raises no event when it is paid for. This finds what Pi recorded since the last call. */
export function cacheWarmingMeter(ctx: ExtensionContext): () => Spend | undefined {
  let seen = ctx.sessionManager.getLeafId();
  return () => {
    const { sessionManager } = ctx;
    const since = Date.parse(sessionManager.getEntry(seen ?? "")?.timestamp ?? "") || 0;
    let spend: Spend | undefined;
    let entry = sessionManager.getLeafEntry();
    while (entry && entry.id !== seen && Date.parse(entry.timestamp) >= since) {
      if (entry.type === "usage" && entry.kind === "cache_warm") {
        spend = addSpend(spend ?? NO_SPEND, spendOf(entry.usage));
      }
      entry = sessionManager.getEntry(entry.parentId ?? "");
    }
    seen = sessionManager.getLeafId();
    return spend;
  };
}
