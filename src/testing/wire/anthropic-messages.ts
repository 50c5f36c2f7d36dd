import { textIn, type WireFormat } from "./format.ts";

interface Body {
  model: string;
  system?: unknown;
  messages: { role: string; content: unknown }[];
  tools?: { name: string }[];
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function block(index: number, start: object, delta: object): object[] {
  return [
    { type: "content_block_start", index, content_block: start },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

export const anthropicMessages: WireFormat<Body> = {
  read: ({ model, system, messages, tools = [] }) => ({
    model,
    messages: [
      { isReply: false, text: textIn(system) },
      ...messages.map(({ role, content }) => ({ isReply: role === "assistant", text: textIn(content) })),
    ],
    tools: tools.map(({ name }) => name),
  }),

  opening({ text, usage }) {
    const counts = usage ? { input_tokens: usage.input, cache_read_input_tokens: usage.cacheRead } : {};
    const message = { id: "msg_scripted", type: "message", role: "assistant", content: [], usage: counts };
    const textBlock = text ? block(0, { type: "text", text: "" }, { type: "text_delta", text }) : [];
    return [{ type: "message_start", message }, ...textBlock];
  },

  closing({ text, calls, usage, isCut, finishReason }) {
    const usualReason = calls.length > 0 ? "tool_use" : "end_turn";
    return [
      ...calls.flatMap(({ id, name, json }, index) =>
        block(
          text ? index + 1 : index,
          { type: "tool_use", id, name, input: {} },
          { type: "input_json_delta", partial_json: json },
        ),
      ),
      {
        type: "message_delta",
        delta: { stop_reason: finishReason ?? (isCut ? "max_tokens" : usualReason) },
        usage: usage ? { output_tokens: usage.output } : {},
      },
      { type: "message_stop" },
    ];
  },

  failure: (message) => [{ type: "error", error: { type: "api_error", message } }],
  errorBody: ({ status, message, fields }) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message, ...fields },
  }),
};
