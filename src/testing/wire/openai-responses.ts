// OpenAI's Responses format, which Codex speaks too.
import { textIn, type WireFormat } from "./format.ts";

interface Body {
  model: string;
  instructions?: string;
  input: { type?: string; role?: string }[];
  tools?: { name: string }[];
}

const RESPONSE_ID = "resp_scripted";

function textEvents(text: string): object[] {
  const item = { type: "message", id: "msg_scripted", role: "assistant", content: [] };
  const part = { type: "output_text", text, annotations: [] };
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  return [
    { type: "response.output_item.added", output_index: 0, item },
    { type: "response.content_part.added", ...place, part: { ...part, text: "" } },
    { type: "response.output_text.delta", ...place, delta: text },
    { type: "response.output_item.done", output_index: 0, item: { ...item, status: "completed", content: [part] } },
  ];
}

export const openaiResponses: WireFormat<Body> = {
  read: ({ model, instructions = "", input, tools = [] }) => ({
    model,
    messages: [
      { isReply: false, text: instructions },
      ...input.map((item) => ({
        isReply: item.role === "assistant" || item.type === "function_call",
        text: textIn(item),
      })),
    ],
    tools: tools.map(({ name }) => name),
  }),

  opening: ({ text }) => [
    { type: "response.created", response: { id: RESPONSE_ID, status: "in_progress" } },
    ...(text ? textEvents(text) : []),
  ],

  closing({ text, calls, usage, isCut, finishReason }) {
    const incompleteBecause = finishReason ?? (isCut ? "max_output_tokens" : undefined);
    const status = incompleteBecause ? "incomplete" : "completed";
    const callEvents = calls.flatMap(({ id, name, json }, index) => {
      const place = { output_index: text ? index + 1 : index };
      const item = { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: "" };
      return [
        { type: "response.output_item.added", ...place, item },
        { type: "response.function_call_arguments.delta", ...place, item_id: item.id, delta: json },
        { type: "response.output_item.done", ...place, item: { ...item, status, arguments: json } },
      ];
    });
    const response = {
      id: RESPONSE_ID,
      status,
      incomplete_details: incompleteBecause ? { reason: incompleteBecause } : null,
      usage: usage && {
        input_tokens: usage.input + usage.cacheRead,
        input_tokens_details: { cached_tokens: usage.cacheRead },
        output_tokens: usage.output,
        total_tokens: usage.input + usage.cacheRead + usage.output,
      },
    };
    return [...callEvents, { type: `response.${status}`, response }];
  },

  failure: (message) => [
    { type: "response.failed", response: { id: RESPONSE_ID, status: "failed", error: { message } } },
  ],
  errorBody: ({ message, fields }) => ({ error: { message, ...fields } }),
};
