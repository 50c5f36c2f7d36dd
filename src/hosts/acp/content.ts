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

/** A mention continues the text around it. Two texts in a row are separate passages. */
function passagesOf(blocks: ContentBlock[]): string[] {
  const passages = [""];
  for (const [index, block] of blocks.entries()) {
    if (block.type === "text" && blocks[index - 1]?.type === "text") passages.push("");
    const uri = block.type === "resource" ? block.resource.uri : block.type === "resource_link" ? block.uri : "";
    const [before, words] = [passages.pop() ?? "", block.type === "text" ? block.text : placeOf(uri)];
    passages.push(/\S$/.test(before) && /^\S/.test(words) ? `${before} ${words}` : before + words);
  }
  return passages.map((passage) => passage.trim()).filter(Boolean);
}

function imagesIn(block: ContentBlock): Image[] {
  if (block.type === "image") return [{ type: "image", data: block.data, mimeType: block.mimeType }];
  if (block.type !== "resource" || !("blob" in block.resource)) return [];
  const { blob, mimeType } = block.resource;
  return mimeType?.startsWith("image/") ? [{ type: "image", data: blob, mimeType }] : [];
}

function filesIn(block: ContentBlock): string[] {
  if (block.type !== "resource" || !("text" in block.resource)) return [];
  return [`<file name=${JSON.stringify(placeOf(block.resource.uri))}>\n${block.resource.text}\n</file>`];
}

export function promptOf(blocks: ContentBlock[]): Prompt {
  if (blocks.some(({ type }) => type === "audio")) throw RequestError.invalidParams(undefined, "Pi takes no audio.");
  const passages = passagesOf(blocks);
  const images = blocks.flatMap(imagesIn);
  if (passages.length + images.length === 0) throw RequestError.invalidParams(undefined, "The prompt is empty.");
  // CodeCompanion puts context, such as the project's rules, in passages before or after the person's own.
  const command = [passages[0], passages.at(-1)].find((passage) => passage?.startsWith("/"));
  const context = command ? passages.filter((passage) => passage !== command) : [];
  const attached = [...context, ...blocks.flatMap(filesIn)].map((text) => `\n\n${text}`).join("");
  return { typed: command ?? passages.join("\n\n"), attached, images };
}

/** Editors render Markdown. Plain text keeps its lines and its marks in it. */
export function asMarkdown(text: string): string {
  const trimmed = text.trimEnd();
  if (trimmed.includes("\n")) return fenced(trimmed);
  return trimmed.replace(/(`[^`]+`(?!`))|[\\`*[<]|(?<!\w)_/g, (mark, code) => code ?? `\\${mark}`);
}
