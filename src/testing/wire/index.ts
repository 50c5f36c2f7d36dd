import { anthropicMessages } from "./anthropic-messages.ts";
import type { WireFormat } from "./format.ts";
import { gemini } from "./gemini.ts";
import { openaiCompletions } from "./openai-completions.ts";
import { openaiResponses } from "./openai-responses.ts";

/** Pi's names for the wire formats that the scripted model speaks. */
export const APIS = [
  "openai-completions",
  "anthropic-messages",
  "openai-responses",
  "openai-codex-responses",
  "google-generative-ai",
] as const;
export type Api = (typeof APIS)[number];

/** Each provider posts to a path of its own. */
export function formatFor(path: string): WireFormat {
  if (path.includes(":streamGenerateContent")) return gemini;
  if (path.includes("/messages")) return anthropicMessages;
  return path.includes("/responses") ? openaiResponses : openaiCompletions;
}

/** The entry of Pi's models.json that sends this format to `url`. */
export function providerFor(api: Api, url: string): { api: Api; baseUrl: string; apiKey: string } {
  // Anthropic's client adds the version to the path itself.
  const baseUrl = api === "anthropic-messages" ? new URL(url).origin : url;
  // Pi reads an account's id out of a Codex key.
  const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "scripted" } };
  const apiKey = api === "openai-codex-responses" ? `scripted.${btoa(JSON.stringify(claims))}.scripted` : "scripted";
  return { api, baseUrl, apiKey };
}
