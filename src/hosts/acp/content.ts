// Messages' content, between ACP's shape and Pi's.
import { fileURLToPath } from "node:url";
import { type ContentBlock, RequestError } from "@agentclientprotocol/sdk";
import { fenced } from "../report/markdown/escape.ts";

export interface Image {
  type: "image";
  data: string;
  mimeType: string;
}

export type PiContent =
  | string
  | (
      | Image
      | { type: "text"; text: string }
      | { type: "thinking"; thinking: string }
      | { type: "toolCall"; id: string; name: string; arguments: unknown }
    )[];

/** The fields of Pi's messages that an editor is shown. */
export interface PiMessage {
  role: string;
  content?: PiContent;
  stopReason?: string;
  errorMessage?: string;
  toolCallId?: string;
  isError?: boolean;
  customType?: string;
  display?: boolean;
  details?: unknown;
}

export function blocksOf(content: PiContent = []): ContentBlock[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return content.flatMap((part): ContentBlock[] => {
    if (part.type === "text") return [{ type: "text", text: part.text }];
    return part.type === "image" ? [{ type: "image", data: part.data, mimeType: part.mimeType }] : [];
  });
}

export function textOf(content: PiContent | undefined): string {
  return blocksOf(content)
    .flatMap((block) => (block.type === "text" ? [block.text] : []))
    .join("\n");
}

/** A file's path, with the lines that an editor's selection names after `#`. */
function placeOf(uri: string): string {
  try {
    return fileURLToPath(uri) + new URL(uri).hash;
  } catch {
    return uri;
  }
}

export interface Prompt {
  /** What the person typed, with each mention as its path. */
  typed: string;
  /** The text of what they attached. Kept apart, since a command would read options in it. */
  attached: string;
  images: Image[];
}

export function promptOf(blocks: ContentBlock[]): Prompt {
  const prompt: Prompt = { typed: "", attached: "", images: [] };
  for (const block of blocks) {
    const type = (words: string): void => {
      prompt.typed += /\S$/.test(prompt.typed) && /^\S/.test(words) ? ` ${words}` : words;
    };
    if (block.type === "audio") throw RequestError.invalidParams(undefined, "Pi takes no audio.");
    if (block.type === "text") type(block.text);
    else if (block.type === "resource_link") type(placeOf(block.uri));
    else if (block.type === "image") prompt.images.push({ type: "image", data: block.data, mimeType: block.mimeType });
    else {
      const { resource } = block;
      const place = placeOf(resource.uri);
      type(place);
      if ("text" in resource) prompt.attached += `\n\n<file name=${JSON.stringify(place)}>\n${resource.text}\n</file>`;
      else if (resource.mimeType?.startsWith("image/"))
        prompt.images.push({ type: "image", data: resource.blob, mimeType: resource.mimeType });
    }
  }
  if (!prompt.typed.trim() && prompt.images.length === 0)
    throw RequestError.invalidParams(undefined, "The prompt is empty.");
  return { ...prompt, typed: prompt.typed.trim() };
}

/** Editors render Markdown. Plain text keeps its lines and its marks in it. */
export function asMarkdown(text: string): string {
  const trimmed = text.trimEnd();
  return trimmed.includes("\n") ? fenced(trimmed) : trimmed.replace(/[\\`*[<]|(?<!\w)_/g, "\\$&");
}
