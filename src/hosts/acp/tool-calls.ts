// Pi's tool calls, as an editor shows them.
import { randomUUID } from "node:crypto";
import type { ToolCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { oneLine, stripControls } from "../../text/strings.ts";
import { fenced } from "../report/markdown/escape.ts";
import { blocksOf, type PiContent } from "./content.ts";
import type { Editor } from "./editor.ts";
import { pathIn } from "./pi-extension.ts";

export const TITLE_CHARS = 200;
const KINDS = new Map<string, ToolKind>([
  ["read", "read"],
  ["edit", "edit"],
  ["write", "edit"],
  ["bash", "execute"],
  ["grep", "search"],
  ["find", "search"],
  ["ls", "search"],
]);

type Args = Record<string, unknown>;

/** A model may put anything in an argument. */
const stringOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export function outputOf(content: PiContent | undefined): ToolCallContent[] {
  return blocksOf(content).flatMap((block): ToolCallContent[] => {
    if (block.type !== "text") return [{ type: "content", content: block }];
    const text = stripControls(block.text).trimEnd();
    return text ? [{ type: "content", content: { type: "text", text: fenced(text) } }] : [];
  });
}

function editsOf(args: Args): { oldText: string; newText: string }[] {
  return [args, ...(Array.isArray(args.edits) ? args.edits : [])].flatMap((edit) =>
    typeof edit?.oldText === "string" && typeof edit.newText === "string"
      ? [{ oldText: edit.oldText, newText: edit.newText }]
      : [],
  );
}

interface OpenCall {
  toolCallId: string;
  name?: string;
  args?: Args;
  path?: string | undefined;
  /** What a file held before it was written over. */
  oldText?: string;
}

function diffsOf({ name, args = {}, path, oldText }: OpenCall): ToolCallContent[] {
  const newText = stringOf(args.content);
  if (!path) return [];
  if (name === "edit") return editsOf(args).map((edit) => ({ type: "diff", path, ...edit }));
  return name === "write" && newText !== undefined ? [{ type: "diff", path, oldText: oldText ?? null, newText }] : [];
}

export class ToolCalls {
  readonly #editor: Editor;
  readonly #open = new Map<string, OpenCall>();

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** Any piece of work. `key` names it until it ends, and may be used again: some providers repeat their ids. */
  begin(key: string, call: Omit<ToolCall, "toolCallId">): OpenCall {
    this.end(key, false);
    const open = { toolCallId: randomUUID() };
    this.#open.set(key, open);
    this.#editor.send({ sessionUpdate: "tool_call", status: "in_progress", ...call, ...open });
    return open;
  }

  /** A call of one of Pi's tools. `who` made it, if not the main agent. */
  beginTool(key: string, name: string, rawInput: unknown, cwd: string, who = ""): void {
    const args: Args = { ...(rawInput as object) };
    const named = KINDS.has(name) ? stringOf(args.path) : undefined;
    const path = named && pathIn(cwd, named);
    const what =
      (name === "bash" && stringOf(args.command)) || [name, stringOf(args.pattern), named].filter(Boolean).join(" ");
    const open = this.begin(key, {
      title: oneLine(who ? `${who} · ${what}` : what, TITLE_CHARS),
      kind: KINDS.get(name) ?? "other",
      name,
      rawInput,
      ...(path && { locations: [{ path }] }),
    });
    Object.assign(open, { name, args, path });
  }

  noteOldText(key: string, oldText: string): void {
    const open = this.#open.get(key);
    if (open) open.oldText = oldText;
  }

  update(key: string, content: ToolCallContent[]): void {
    const toolCallId = this.#open.get(key)?.toolCallId;
    if (toolCallId) this.#editor.send({ sessionUpdate: "tool_call_update", toolCallId, content });
  }

  end(key: string, succeeded: boolean, output: ToolCallContent[] = []): void {
    const open = this.#open.get(key);
    if (!open) return;
    this.#open.delete(key);
    const diffs = succeeded ? diffsOf(open) : [];
    const content = diffs.length > 0 ? diffs : output;
    this.#editor.send({
      sessionUpdate: "tool_call_update",
      toolCallId: open.toolCallId,
      status: succeeded ? "completed" : "failed",
      ...(content.length > 0 && { content }),
    });
  }

  /** For work that was cut off, so that nothing goes on spinning. */
  failAll(): void {
    for (const key of this.#open.keys()) this.end(key, false);
  }
}
