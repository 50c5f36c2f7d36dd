// Gives a Pi that runs on the user's own set-up the scripted worker.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function scriptedProvider(pi: ExtensionAPI): void {
  const { providers } = JSON.parse(process.env.SCRIPTED_MODELS ?? "");
  const [model] = providers.scripted.models;
  pi.registerProvider("scripted", {
    ...providers.scripted,
    models: [{ ...model, name: model.id, reasoning: false, input: ["text"] }],
  });
}
