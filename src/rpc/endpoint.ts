import {
  createJSONRPCErrorResponse,
  type JSONRPCID,
  type JSONRPCRequest,
  type JSONRPCResponse,
  JSONRPCServer,
} from "json-rpc-2.0";
import { type ErrorKind, GoalError, messageOf } from "../protocol/errors.ts";
import { readDefinitions } from "../protocol/schema.ts";
import { CANCEL, type Call, MAX_MESSAGE_BYTES, MAX_PAYLOAD_BYTES, type MethodName } from "../protocol/types.ts";
import { findIssue } from "../protocol/validate.ts";
import { Caller } from "./caller.ts";

const MOST_IN_A_BATCH = 1000;

/** Answers one JSON-RPC message. Resolves with undefined if no answer is due, and never rejects. */
export type Endpoint = (text: string, caller?: Caller) => Promise<string | undefined>;

function failure(id: JSONRPCID, error: unknown): JSONRPCResponse {
  const { code, message, data } =
    error instanceof GoalError ? error : new GoalError("internal_error", messageOf(error));
  return createJSONRPCErrorResponse(id, code, message, data);
}

const refusal = (id: JSONRPCID, kind: ErrorKind, message: string): JSONRPCResponse =>
  failure(id, new GoalError(kind, message));
const isId = (id: unknown): id is JSONRPCID => id === null || typeof id === "string" || typeof id === "number";

/** The id of a message that is too large to parse, where it stands at either end. */
function idAtEdge(text: string): JSONRPCID {
  const id = String.raw`"id"\s*:\s*(-?\d{1,15}|"[\w.:-]{0,200}")`;
  const atStart = new RegExp(String.raw`^\s*\{(?:\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,)*\s*${id}`).exec(
    text.slice(0, 500),
  );
  const found = atStart ?? new RegExp(String.raw`${id}\s*\}\s*$`).exec(text.slice(-300));
  return found?.[1] ? (found[1].startsWith('"') ? found[1].slice(1, -1) : Number(found[1])) : null;
}

/** Results past the size of a message give way to errors, which are small. */
function batchText(responses: JSONRPCResponse[]): string {
  let room = MAX_PAYLOAD_BYTES;
  const texts = responses.map((response) => {
    const text = room > 0 || response.error ? JSON.stringify(response) : "";
    room -= Buffer.byteLength(text);
    if (room > 0 || response.error) return text;
    return JSON.stringify(
      refusal(response.id, "internal_error", "This was carried out, but its result does not fit the batch's answer."),
    );
  });
  return `[${texts.join(",")}]`;
}

export function createEndpoint(call: Call): Endpoint {
  const server = new JSONRPCServer<{ caller: Caller; signal?: AbortSignal }>({ errorListener: () => {} });
  server.mapErrorToJSONRPCErrorResponse = failure as JSONRPCServer["mapErrorToJSONRPCErrorResponse"];
  for (const name of Object.keys(readDefinitions().Methods?.properties ?? {})) {
    server.addMethod(name, (params, { signal }) => call(name as MethodName, params ?? {}, { signal }));
  }
  server.addMethod("initialize", (params, { caller }) => {
    // At once, so that the caller misses nothing of a goal/create that it has sent right behind.
    if (!findIssue("initialize", params)) caller.wantsActivity = params.activity ?? caller.wantsActivity;
    return call("initialize", params ?? {});
  });
  server.addMethod(CANCEL, (params, { caller }) => caller.cancel(params?.id));

  // The library takes any id and any method, throws on null, and unwraps a batch that has one answer.
  const answerOne = async (message: unknown, caller: Caller): Promise<JSONRPCResponse | null> => {
    const { jsonrpc, id, method, params } = Object(message) as Record<string, unknown>;
    const isRequest = jsonrpc === "2.0" && typeof method === "string" && (id === undefined || isId(id));
    if (!isRequest) return refusal(isId(id) ? id : null, "invalid_request", "Not a JSON-RPC 2.0 request.");
    const request = { jsonrpc, id, method, params } as JSONRPCRequest;
    if (method !== "goal/wait") return server.receive(request, { caller });
    return caller.cancellable(request.id, (signal) => server.receive(request, { caller, signal }));
  };
  const answer = async (text: string, caller: Caller): Promise<JSONRPCResponse | JSONRPCResponse[] | null> => {
    if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) {
      return refusal(idAtEdge(text), "invalid_request", "The message is over the limit of 4 MiB.");
    }
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch (error) {
      return refusal(null, "parse_error", `Not JSON: ${messageOf(error)}`);
    }
    if (!Array.isArray(message)) return answerOne(message, caller);
    if (message.length === 0 || message.length > MOST_IN_A_BATCH) {
      return refusal(null, "invalid_request", "A batch holds 1 to 1,000 requests.");
    }
    const outcomes = await Promise.all(message.map((one) => answerOne(one, caller)));
    const responses = outcomes.filter((response) => response !== null);
    return responses.length > 0 ? responses : null;
  };
  return async (text, caller = new Caller()) => {
    const response = await answer(text, caller);
    return Array.isArray(response) ? batchText(response) : response ? JSON.stringify(response) : undefined;
  };
}
