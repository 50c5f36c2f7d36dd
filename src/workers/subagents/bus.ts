// Requests to pi-subagents, over pi.events. Its docs/extension-api.md is the reference.
import { randomUUID } from "node:crypto";
import type { ExtensionAPI } from "../../pi/api.ts";

const REPLY_MS = 2000;

/** Whether pi-subagents accepted the request. False if it is not there to answer. */
export function ask({ events }: ExtensionAPI, method: "ping" | "stop", params?: object): Promise<boolean> {
  const requestId = randomUUID();
  return new Promise((resolve) => {
    const finish = (accepted: boolean): void => {
      clearTimeout(timer);
      unsubscribe();
      resolve(accepted);
    };
    const timer = setTimeout(finish, REPLY_MS, false);
    const unsubscribe = events.on(`subagents:rpc:v1:reply:${requestId}`, (reply) =>
      finish((reply as { success: boolean }).success),
    );
    events.emit("subagents:rpc:v1:request", { version: 1, requestId, method, params });
  });
}

export async function isLoaded(pi: ExtensionAPI): Promise<boolean> {
  // Spares a Pi without it the wait for an answer.
  return pi.getCommands().some(({ name }) => name.startsWith("subagent")) && ask(pi, "ping");
}
