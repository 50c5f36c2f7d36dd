// What a run of pi-subagents has spent so far, estimated where it does not say.
import { costOf, type Prices } from "../goal/prices.ts";
import type { ExtensionContext } from "./api.ts";
import { pricesOf } from "./spend.ts";

/** Its requests cannot be seen from here, so a turn with no usage counts as a request of middling size. */
const UNREPORTED_TURN = { input: 20_000, output: 500 };

export interface SubagentTotals {
  tokens: number;
  costUsd: number;
  turns: number;
  isEstimated: boolean;
}

export interface SubagentUsage {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cost?: number;
  turns: number;
}

/** One step in a background run's status.json. It has tokens, but no cost until it ends. */
export interface SubagentStep {
  tokens?: { input: number; output: number };
  turnCount?: number;
  resolvedModel?: { provider: string; model: string };
}

function totalOf(usage: SubagentUsage, prices?: Prices): SubagentTotals {
  const { input, output, cacheWrite = 0, cost = 0, turns } = usage;
  const tokens = input + output + cacheWrite;
  if (tokens === 0 && cost <= 0 && turns > 0) {
    const guess = { input: turns * UNREPORTED_TURN.input, output: turns * UNREPORTED_TURN.output, turns };
    return { ...totalOf(guess, prices), isEstimated: true };
  }
  if (cost > 0) return { tokens, costUsd: cost, turns, isEstimated: false };
  return { tokens, costUsd: costOf(usage, prices), turns, isEstimated: tokens > 0 && !prices };
}

function sum(parts: SubagentTotals[]): SubagentTotals {
  const add = (key: "tokens" | "costUsd" | "turns"): number => parts.reduce((total, part) => total + part[key], 0);
  const isEstimated = parts.some((part) => part.isEstimated);
  return { tokens: add("tokens"), costUsd: add("costUsd"), turns: add("turns"), isEstimated };
}

export function totalsOfResults(results: { usage?: SubagentUsage }[]): SubagentTotals {
  return sum(results.flatMap(({ usage }) => (usage ? [totalOf(usage)] : [])));
}

/** Of a background run that is still going. Its own totals lead where its steps are runs of their own. */
export function totalsOfStatus(
  ctx: ExtensionContext,
  status: {
    steps?: SubagentStep[];
    turnCount?: number;
    totalTokens?: { total: number };
    totalCost?: { costUsd: number };
  },
): SubagentTotals {
  const { tokens, costUsd, isEstimated } = totalsOfSteps(ctx, status.steps ?? []);
  return {
    tokens: Math.max(tokens, status.totalTokens?.total ?? 0),
    costUsd: Math.max(costUsd, status.totalCost?.costUsd ?? 0),
    turns: status.turnCount ?? 0,
    isEstimated,
  };
}

function totalsOfSteps(ctx: ExtensionContext, steps: SubagentStep[]): SubagentTotals {
  const totals = steps.map(({ tokens = { input: 0, output: 0 }, turnCount = 0, resolvedModel }) => {
    const model = resolvedModel ? ctx.modelRegistry.find(resolvedModel.provider, resolvedModel.model) : ctx.model;
    return totalOf({ ...tokens, turns: turnCount }, pricesOf(model));
  });
  return sum(totals);
}
