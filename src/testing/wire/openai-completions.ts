import { textIn, type WireFormat } from "./format.ts";

interface Body {
  model: string;
  messages: { role: string; content?: unknown }[];
  tools?: { function: { name: string } }[];
}

function chunk(delta: object, finishReason: string | null = null): object {
  const choices = [{ index: 0, delta, finish_reason: finishReason }];
  return { id: "scripted", object: "chat.completion.chunk", choices };
}

export const openaiCompletions: WireFormat<Body> = {
  read: ({ model, messages, tools = [] }) => ({
    model,
    messages: messages.map(({ role, content }) => ({ isReply: role === "assistant", text: textIn(content) })),
    tools: tools.map((tool) => tool.function.name),
  }),

  opening: ({ text }) => [chunk({ role: "assistant", content: text })],

  closing({ calls, usage, isCut, finishReason }) {
    const toolCalls = calls.map(({ id, name, json }, index) =>
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: json } }] }),
    );
    const counts = usage && {
      prompt_tokens: usage.input + usage.cacheRead,
      completion_tokens: usage.output,
      prompt_tokens_details: { cached_tokens: usage.cacheRead },
    };
    const usualReason = calls.length > 0 ? "tool_calls" : "stop";
    const last = chunk({}, finishReason ?? (isCut ? "length" : usualReason));
    return [...toolCalls, { ...last, usage: counts ?? undefined }];
  },

  failure: (message) => [{ error: { message } }],
  errorBody: ({ message, fields }) => ({ error: { message, ...fields } }),
  trailer: "data: [DONE]\n\n",
};
