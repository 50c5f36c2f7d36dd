import { textIn, type WireFormat } from "./format.ts";

interface Content {
  role?: string;
  parts: { text?: string; functionResponse?: { response: { output?: string; error?: string } } }[];
}

interface Body {
  systemInstruction?: Content;
  contents: Content[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const ERROR_STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

function messageOf({ role, parts }: Content): { isReply: boolean; text: string } {
  const texts = parts.map(
    ({ text, functionResponse: result }) => text ?? result?.response.output ?? result?.response.error,
  );
  return { isReply: role === "model", text: textIn(texts) };
}

export const gemini: WireFormat<Body> = {
  read: ({ systemInstruction = { parts: [] }, contents, tools = [] }, path) => ({
    model: /\/models\/([^:]+)/.exec(path)?.[1] ?? "",
    messages: [systemInstruction, ...contents].map(messageOf),
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  }),

  opening: ({ text }) => [{ candidates: [{ content: { role: "model", parts: text ? [{ text }] : [] } }] }],

  closing({ calls, usage, isCut, finishReason }) {
    // Gemini sends a call whole or not at all, so a reply that is cut loses its last one.
    const parts = (isCut ? calls.slice(0, -1) : calls).map(({ name, args }) => ({ functionCall: { name, args } }));
    const counts = usage && {
      promptTokenCount: usage.input + usage.cacheRead,
      cachedContentTokenCount: usage.cacheRead,
      candidatesTokenCount: usage.output,
      totalTokenCount: usage.input + usage.cacheRead + usage.output,
    };
    const candidate = {
      content: { role: "model", parts },
      finishReason: finishReason ?? (isCut ? "MAX_TOKENS" : "STOP"),
    };
    return [{ candidates: [candidate], usageMetadata: counts ?? undefined }];
  },

  failure: (message) => [{ candidates: [{ finishReason: "OTHER", finishMessage: message }] }],
  errorBody: ({ status, message, fields }) => ({
    error: { code: status, message, status: ERROR_STATUSES[status] ?? "INTERNAL", ...fields },
  }),
};
