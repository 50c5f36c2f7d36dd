import type { ModelInfo, Spend } from "../controller/ports/agents.ts";
import type { ExtensionAPI, ExtensionContext } from "./api.ts";

const ROUTER_API = "pi-virtual";

function splitName(name: string): { provider: string; id: string } {
  const [provider = "", ...id] = name.split("/");
  return { provider, id: id.join("/") };
}

/** A model that Pi has credentials for. Without a name, the session's. */
export function modelInfo(ctx: ExtensionContext, name: string | undefined): ModelInfo | undefined {
  const { provider, id } = splitName(name ?? "");
  const isSessions = name === undefined || name === `${ctx.model?.provider}/${ctx.model?.id}`;
  const model = isSessions ? ctx.model : ctx.modelRegistry.find(provider, id);
  if (!model || !ctx.modelRegistry.hasConfiguredAuth(model)) return undefined;
  // A router lists no prices, or negative ones, but the model behind it is paid for.
  const isUnpriced = model.api !== ROUTER_API && !model.cost?.input && !model.cost?.output;
  return { name: `${model.provider}/${model.id}`, contextWindow: model.contextWindow, isUnpriced };
}

/** Shows a job's usage in Pi's own totals, on the line of Pi that can. */
export function reportSpend(pi: ExtensionAPI, role: string, modelName: string, total: Spend): void {
  // Pi's totals hold only what providers reported.
  const { estimate: _, ...spend } = total;
  const { provider, id } = splitName(modelName);
  const totalTokens = spend.input + spend.output + spend.cacheRead + spend.cacheWrite;
  if (totalTokens > 0)
    pi.appendUsage?.({ kind: "goal", note: role, provider, model: id, usage: { ...spend, totalTokens } });
}
