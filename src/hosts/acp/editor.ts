// One session as the editor sees it.
import { randomUUID } from "node:crypto";
import type { AgentContext, ClientCapabilities, ContentBlock, SessionUpdate } from "@agentclientprotocol/sdk";
import { Condition } from "../../async/condition.ts";
import { stripControls } from "../../text/strings.ts";
import { asMarkdown } from "./content.ts";

type Chunk = "user_message_chunk" | "agent_message_chunk" | "agent_thought_chunk";

export class Editor {
  readonly client: AgentContext;
  readonly capabilities: ClientCapabilities;
  /** How many messages and tool calls the person has been shown. */
  shown = 0;
  #sessionId: string | undefined;
  readonly #opening = new Condition();
  /** Updates wait until the editor knows of the session. */
  readonly #held: SessionUpdate[] = [];
  /** The last state of each kind that was sent. */
  readonly #states = new Map<string, string>();
  #messageId = randomUUID();
  /** The message that the last chunk of the agent's text was in, unless something else was shown since. */
  #openText: string | undefined;

  constructor(client: AgentContext, capabilities: ClientCapabilities) {
    this.client = client;
    this.capabilities = capabilities;
  }

  /** The session's id, once the editor knows of the session. undefined if `signal` is aborted before that. */
  async opened(signal: AbortSignal): Promise<string | undefined> {
    await this.#opening.until(() => this.#sessionId !== undefined, Infinity, signal);
    return this.#sessionId;
  }

  open(sessionId: string): void {
    this.#sessionId = sessionId;
    this.#states.clear();
    for (const update of this.#held.splice(0)) this.send(update);
    this.#opening.notify();
  }

  send(update: SessionUpdate): void {
    if (update.sessionUpdate === "tool_call") {
      this.shown++;
      this.#openText = undefined;
    }
    const sessionId = this.#sessionId;
    // A failure means that the editor has gone, which ends the agent.
    if (sessionId) this.client.notify("session/update", { sessionId, update }).catch(() => {});
    else this.#held.push(update);
  }

  /** For an update that replaces the last of its kind. It is left out if nothing has changed. */
  sendState(update: SessionUpdate): void {
    const text = JSON.stringify(update);
    if (this.#sessionId && this.#states.get(update.sessionUpdate) !== text) this.send(update);
    this.#states.set(update.sessionUpdate, text);
  }

  beginMessage(): void {
    this.#messageId = randomUUID();
  }

  chunk(sessionUpdate: Chunk, block: ContentBlock): void {
    const messageId = this.#messageId;
    const isText = sessionUpdate === "agent_message_chunk";
    // Many editors run neighbouring messages together.
    const needsGap = isText && this.#openText !== undefined && this.#openText !== messageId;
    const content = needsGap && block.type === "text" ? { ...block, text: `\n\n${block.text}` } : block;
    this.#openText = isText ? messageId : undefined;
    this.shown++;
    this.send({ sessionUpdate, content, messageId });
  }

  /** A message of its own. */
  sayMarkdown(text: string): void {
    this.beginMessage();
    this.chunk("agent_message_chunk", { type: "text", text });
    this.beginMessage();
  }

  say(text: string): void {
    if (text.trim()) this.sayMarkdown(asMarkdown(stripControls(text)));
  }

  /** The person's own message stands between what came before and what comes next. */
  beginTurn(): void {
    this.#openText = undefined;
  }
}
