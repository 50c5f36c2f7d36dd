// What Pi knows of a failed request, and what it will do about it.
import * as ai from "@mariozechner/pi-ai";
import type { Fault } from "../goal/faults.ts";
import { type ExtensionAPI, IS_LEGACY } from "./api.ts";

interface Failure {
  stopReason: string;
  errorMessage?: string;
}

/** How Codex fails a request over its WebSocket, where there is no HTTP response. */
interface ErrorEvent {
  type?: string;
  status?: unknown;
  status_code?: unknown;
  error?: { resets_at?: unknown };
}

/** Only the current line of Pi exports its rule. */
const { isRetryableAssistantError, isContextOverflow } = ai as unknown as {
  isRetryableAssistantError?(message: Failure): boolean;
  isContextOverflow(message: Failure): boolean;
};

/** The errors that Pi 0.73.1 retries. */
const LEGACY_RETRIES = [
  /429|50[0234]|rate.?limit|too many requests|retry delay|overloaded|service.?unavailable/i,
  /(server|internal|network|connection|websocket|provider.?returned).?error/i,
  /connection.?(refused|lost)|websocket.?closed|other side closed|socket hang up|fetch failed|terminated|timed? out|timeout/i,
  /upstream.?connect|reset before headers|ended without|http2 request did not get a response/i,
];

export function piVerdictOn(message: Failure): Fault["piVerdict"] {
  if (isContextOverflow(message)) return "overflow";
  const isRetried =
    isRetryableAssistantError?.(message) ?? LEGACY_RETRIES.some((pattern) => pattern.test(message.errorMessage ?? ""));
  return isRetried ? "retry" : undefined;
}

/** Returns a function to call once for each reply, which gives the reply's fault if it has one. */
export function watchFaults(pi: ExtensionAPI): (message: Failure) => Fault | undefined {
  let response: Pick<Fault, "status" | "resetAt"> = {};
  pi.on("after_provider_response", ({ status, headers }) => {
    response = status >= 400 ? { status, resetAt: resetTime(headers) } : {};
  });
  // Pi 0.73.1 puts the whole event in the error's text. The current line keeps only its message.
  if (!IS_LEGACY) {
    pi.on("provider_stream_event", ({ data }) => {
      const event = data as ErrorEvent | null;
      if (event?.type !== "error") return;
      const resetsAtSec = Number(event.error?.resets_at);
      response = {
        status: Number(event.status_code ?? event.status) || undefined,
        resetAt: resetsAtSec * 1000 || undefined,
      };
    });
  }
  return (message) => {
    const details = response;
    response = {};
    if (message.stopReason !== "error") return undefined;
    return { error: message.errorMessage ?? "Unknown error", ...details, piVerdict: piVerdictOn(message) };
  };
}

function resetTime(headers: Record<string, string>): number | undefined {
  const retryAfter = headers["retry-after"] ?? "";
  const times = [
    Date.now() + Number.parseFloat(headers["retry-after-ms"] ?? ""),
    /^[\d.]+$/.test(retryAfter) ? Date.now() + Number(retryAfter) * 1000 : Date.parse(retryAfter),
  ];
  return times.find(Number.isFinite);
}
