import type { AgentEvent } from "../controller/ports/agents.ts";
import { type ExtensionAPI, textOf } from "./api.ts";

const BATCH_MS = 200;

type Piece = Extract<AgentEvent, { type: "said" }>;

/** Reports a reply's text and thoughts as they stream, a few times a second. All of it comes before the reply's end. */
export function watchReplyText(pi: ExtensionAPI, observe: (piece: Piece) => void): void {
  let batch: Piece | undefined;
  let timer: NodeJS.Timeout | undefined;
  let hasStreamedText = false;
  const flush = (): void => {
    clearTimeout(timer);
    if (batch?.text) observe(batch);
    batch = undefined;
  };
  const add = (kind: Piece["kind"], text: string): void => {
    if (batch?.kind !== kind) {
      flush();
      batch = { type: "said", kind, text: "" };
      timer = setTimeout(flush, BATCH_MS).unref();
    }
    batch.text += text;
    hasStreamedText ||= kind === "text";
  };
  pi.on("message_update", ({ assistantMessageEvent: update }) => {
    if (update.type === "text_delta") add("text", update.delta);
    if (update.type === "thinking_delta") add("thought", update.delta);
  });
  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    // Not every provider streams.
    if (!hasStreamedText) add("text", textOf(message.content));
    flush();
    hasStreamedText = false;
  });
  pi.on("session_shutdown", () => clearTimeout(timer));
}
