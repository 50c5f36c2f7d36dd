// A worker or the evaluator: a subagent where the editor has them, and otherwise a tool call followed by its own.
import { randomUUID } from "node:crypto";
import { RequestError } from "@agentclientprotocol/sdk";
import type { Activity } from "../../protocol/types.ts";
import { OUTPUT_CHARS, truncate } from "../../text/strings.ts";
import { Editor } from "./editor.ts";
import { outputOf, ToolCalls } from "./tool-calls.ts";

/** The key of the tool call that stands for the agent. */
const ITSELF = "";

interface Agent {
  title: string;
  cwd: string;
  canBeStopped: boolean;
}

export class AgentView {
  readonly sessionId = randomUUID();
  readonly #parent: Editor;
  readonly #agent: Agent;
  /** Its own session, as a subagent. */
  readonly #own: Editor | undefined;
  readonly #calls: ToolCalls;
  #replyId = "";
  #reply = "";

  constructor(parent: Editor, agent: Agent) {
    const { title, cwd, canBeStopped } = agent;
    const { sessionId } = this;
    this.#parent = parent;
    this.#agent = agent;
    this.#own = parent.capabilities.subagents ? new Editor(parent.client, parent.capabilities) : undefined;
    this.#calls = new ToolCalls(this.#own ?? parent);
    if (this.#own) {
      const capabilities = canBeStopped ? { cancel: {} } : {};
      parent.send({
        sessionUpdate: "subagent_update",
        sessionId,
        title,
        cwd,
        capabilities,
        state: { state: "running" },
      });
      this.#own.open(sessionId);
    } else this.#calls.begin(ITSELF, { title, kind: "think" });
  }

  show({ kind, id, text = "", name = "", args, ok, result }: Activity): void {
    const who = this.#own ? "" : this.#agent.title;
    if (kind === "tool_start") this.#calls.beginTool(id, name, args, this.#agent.cwd, who);
    if (kind === "tool_end") this.#calls.end(id, ok === true, outputOf(result));
    if (kind !== "text" && kind !== "thought") return;

    if (id !== this.#replyId) {
      this.#own?.beginMessage();
      [this.#replyId, this.#reply] = [id, ""];
    }
    if (this.#own)
      this.#own.chunk(kind === "text" ? "agent_message_chunk" : "agent_thought_chunk", { type: "text", text });
    else if (kind === "text") {
      this.#reply += text;
      this.#calls.update(ITSELF, outputOf(truncate(this.#reply, OUTPUT_CHARS)));
    }
  }

  end(stopReason: "end_turn" | "cancelled" | "error", lastWords = ""): void {
    this.#calls.end(ITSELF, stopReason === "end_turn", outputOf(lastWords));
    this.#calls.failAll();
    if (!this.#own) return;
    const failure = stopReason === "error" && {
      error: { code: RequestError.internalError().code, message: lastWords },
    };
    const state = { state: "idle", stopReason, ...failure };
    this.#parent.send({ sessionUpdate: "subagent_update", sessionId: this.sessionId, capabilities: null, state });
  }
}
