// Pi's model and thinking level, as a session's config options.
import { RequestError, type SessionConfigOption, type SetSessionConfigOptionRequest } from "@agentclientprotocol/sdk";
import type { PiConnection } from "../../../clients/typescript/index.ts";

interface Model {
  provider: string;
  id: string;
  name?: string;
  reasoning?: boolean;
}

/** Pi 0.73.1 cannot be asked for a model's levels. */
const USUAL_LEVELS = ["off", "minimal", "low", "medium", "high"];

const nameOf = ({ provider, id }: Model): string => `${provider}/${id}`;

/** Those that Pi has credentials for. */
export async function availableModels(pi: PiConnection): Promise<Model[]> {
  return (await pi.request<{ models: Model[] }>({ type: "get_available_models" })).models;
}

async function thinkingLevels(pi: PiConnection, isOldLine: boolean): Promise<string[]> {
  if (isOldLine) return USUAL_LEVELS;
  return (await pi.request<{ levels: string[] }>({ type: "get_available_thinking_levels" })).levels;
}

export async function configOptions(pi: PiConnection, isOldLine: boolean): Promise<SessionConfigOption[]> {
  const { model, thinkingLevel } = await pi.request<{ model?: Model; thinkingLevel: string }>({ type: "get_state" });
  if (!model) return [];
  const models = new Map([...(await availableModels(pi)), model].map((one) => [nameOf(one), one]));
  const modelOption: SessionConfigOption = {
    id: "model",
    name: "Model",
    category: "model",
    type: "select",
    currentValue: nameOf(model),
    options: [...models].map(([value, { name, id, provider }]) => ({ value, name: `${name ?? id} (${provider})` })),
  };
  if (!model.reasoning) return [modelOption];
  const levels = new Set([...(await thinkingLevels(pi, isOldLine)), thinkingLevel]);
  const thinkingOption: SessionConfigOption = {
    id: "thinking",
    name: "Thinking",
    category: "thought_level",
    type: "select",
    currentValue: thinkingLevel,
    options: [...levels].map((value) => ({ value, name: value })),
  };
  return [modelOption, thinkingOption];
}

export async function setConfigOption(
  pi: PiConnection,
  offered: SessionConfigOption[],
  { configId, value }: SetSessionConfigOptionRequest,
): Promise<void> {
  const option = offered.find(({ id }) => id === configId);
  if (option?.type !== "select" || !option.options.some((choice) => "value" in choice && choice.value === value))
    throw RequestError.invalidParams(undefined, `The option ${configId} cannot be ${value}.`);
  const [provider, ...id] = String(value).split("/");
  await pi.request(
    configId === "model"
      ? { type: "set_model", provider, modelId: id.join("/") }
      : { type: "set_thinking_level", level: value },
  );
}
