// The main agent's conversation: live from Pi's events, or replayed from its file.
import type { PiRecord } from "../../../clients/typescript/index.ts";
import { blocksOf, type PiContent, type PiMessage, textOf } from "./content.ts";
import type { Editor } from "./editor.ts";
import { OLD_TEXT } from "./pi-extension.ts";
import { outputOf, ToolCalls } from "./tool-calls.ts";

const COMPACTION = "compaction";
const GOAL_PROMPT = "goal";

interface PiEvent {
  type: string;
  method?: string;
  message: PiMessage;
  assistantMessageEvent: { type: string; delta: string };
  toolCallId: string;
  toolName: string;
  args: unknown;
  partialResult?: { content?: PiContent };
  result?: { content?: PiContent; summary?: string };
  isError?: boolean;
  errorMessage?: string;
}

export class Transcript {
  /** The model's latest reply. */
  lastReply: PiMessage | undefined;
  readonly #editor: Editor;
  readonly #cwd: string;
  readonly #calls: ToolCalls;
  #hasStreamed = false;

  constructor(editor: Editor, cwd: string) {
    this.#editor = editor;
    this.#cwd = cwd;
    this.#calls = new ToolCalls(editor);
  }

  show(record: PiRecord): void {
    const event = record as unknown as PiEvent;
    const { toolCallId, result } = event;
    switch (event.type) {
      case "message_start":
        if (event.message.role === "assistant") this.#hasStreamed = false;
        this.#editor.beginMessage();
        break;
      case "message_update":
        this.#showDelta(event.assistantMessageEvent);
        break;
      case "message_end":
        this.#showEnded(event.message);
        break;
      case "tool_execution_start":
        this.#calls.beginTool(toolCallId, event.toolName, event.args, this.#cwd);
        break;
      case "tool_execution_update":
        this.#calls.update(toolCallId, outputOf(event.partialResult?.content));
        break;
      case "tool_execution_end":
        this.#calls.end(toolCallId, !event.isError, outputOf(result?.content));
        break;
      case "compaction_start":
        this.#calls.begin(COMPACTION, { title: "Compact the conversation", kind: "think" });
        break;
      case "compaction_end":
        this.#calls.end(COMPACTION, !!result, outputOf(result?.summary ?? event.errorMessage));
        break;
      case "auto_retry_start":
        this.#editor.say(`The request failed, and Pi tries again: ${event.errorMessage}`);
        break;
      case "extension_error":
        this.#editor.say(`The extension ${record.extensionPath} failed: ${record.error}`);
        break;
      case "extension_ui_request":
        this.#showFromExtension(record);
        break;
    }
  }

  replay(messages: PiMessage[]): void {
    const calls = new ToolCalls(this.#editor);
    for (const message of messages) {
      const { role, content, toolCallId = "" } = message;
      this.#editor.beginMessage();
      if (role === "user") for (const block of blocksOf(content)) this.#editor.chunk("user_message_chunk", block);
      if (role === "custom") this.#showCustom(message);
      if (role === "toolResult") calls.end(toolCallId, !message.isError, outputOf(content));
      if (role === "assistant") this.#showReply(message, calls);
    }
    calls.failAll();
  }

  /** Pi has gone, so its tool calls will not end. */
  cutOff(): void {
    this.#calls.failAll();
  }

  #showDelta({ type, delta }: PiEvent["assistantMessageEvent"]): void {
    if (!delta || (type !== "text_delta" && type !== "thinking_delta")) return;
    this.#hasStreamed = true;
    this.#editor.chunk(type === "text_delta" ? "agent_message_chunk" : "agent_thought_chunk", {
      type: "text",
      text: delta,
    });
  }

  #showEnded(message: PiMessage): void {
    // Live, the person has just typed what the goal's prompts would repeat, and sees the goal itself.
    if (message.role === "custom" && message.customType !== GOAL_PROMPT) this.#showCustom(message);
    if (message.role !== "assistant") return;
    this.lastReply = message;
    if (!this.#hasStreamed) this.#showReply(message);
  }

  #showReply({ content = [] }: PiMessage, calls?: ToolCalls): void {
    for (const part of typeof content === "string" ? [] : content) {
      if (part.type === "text") this.#showDelta({ type: "text_delta", delta: part.text });
      if (part.type === "thinking") this.#showDelta({ type: "thinking_delta", delta: part.thinking });
      if (part.type === "toolCall") calls?.beginTool(part.id, part.name, part.arguments, this.#cwd);
    }
  }

  /** The goal's prompts are for the model. Each has a line for people in `details`. */
  #showCustom({ customType, display, details, content }: PiMessage): void {
    if (!display) return;
    if (customType === GOAL_PROMPT) this.#editor.say(typeof details === "string" ? details : "");
    else if (textOf(content)) this.#editor.sayMarkdown(textOf(content));
  }

  #showFromExtension({ method, message, text, statusKey, statusText }: PiRecord): void {
    if (method === "notify") this.#editor.say(String(message));
    if (method === "set_editor_text") this.#editor.say(String(text));
    if (method === "setStatus" && statusKey === OLD_TEXT) {
      const { toolCallId, oldText } = JSON.parse(String(statusText));
      this.#calls.noteOldText(toolCallId, oldText);
    }
  }
}
