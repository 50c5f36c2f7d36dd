// What the scripted model needs to know of one provider's wire format.
import type { Reply } from "../script.ts";

/** A request, in terms that all formats share. */
export interface Conversation {
  model: string;
  /** The system prompt is the first. */
  messages: { isReply: boolean; text: string }[];
  tools: string[];
}

/** A scripted reply with its defaults filled in. */
export interface Answer {
  text: string;
  /** `json` is the arguments as they are sent. It lacks its end in a reply that was cut. */
  calls: { id: string; name: string; args: object; json: string }[];
  usage: Required<NonNullable<Reply["usage"]>> | null;
  isCut: boolean;
  finishReason: string | undefined;
}

export type HttpError = NonNullable<Reply["error"]>;

/** Each object that it returns for a stream is sent as one server-sent event. */
export interface WireFormat<Body = never> {
  read(body: Body, path: string): Conversation;
  /** The start of the stream, with the reply's text. */
  opening(answer: Answer): object[];
  /** The tool calls, the reason to stop and the usage. */
  closing(answer: Answer): object[];
  /** In place of `closing`: a failure after the stream has begun. */
  failure(message: string): object[];
  errorBody(error: HttpError): object;
  /** What follows the last event. */
  trailer?: string;
}

/** The text in a string or in a list of parts, tool results included. */
export function textIn(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textIn).join("\n");
  if (typeof content !== "object" || content === null) return "";
  const part = content as { text?: unknown; content?: unknown; output?: unknown };
  return textIn(part.text ?? part.content ?? part.output);
}
