// What a scripted model says, and helpers to write it.
import type { Finding } from "../protocol/types.ts";

/**
 * `subagent` is a run on the model `scripted/subagent`. `control` is the evaluator, asked about an unrelated
 * objective to see whether it approves anything. It refuses, unless the script says otherwise.
 */
export type Role =
  | "main"
  | "worker"
  | "evaluator"
  | "planner"
  | "architect"
  | "critic"
  | "reviewer"
  | "compaction"
  | "subagent"
  | "control";

export interface Reply {
  text?: string;
  calls?: { name: string; args: object }[];
  /** Default: 100 input and 10 output tokens. With null, the provider reports none. */
  usage?: { input?: number; output?: number; cacheRead?: number } | null;
  /** The reply ends at the output limit, inside its last tool call if it has one. */
  isCut?: boolean;
  /** The provider's own word for why the reply ended, such as Gemini's `MALFORMED_FUNCTION_CALL`. */
  finishReason?: string;
  /** The stream begins, with `text`, and then fails with this message, or with this event as it is. */
  streamError?: string | object;
  delayMs?: number;
  /** The reply begins to stream, and ends only when this resolves. */
  until?: Promise<unknown>;
  /** `fields` are added to the error object in the response's body. */
  error?: { status: number; message: string; headers?: Record<string, string>; fields?: object };
}

export interface RecordedRequest {
  role: Role;
  /** How many requests this role made before. */
  index: number;
  /** The request as the provider got it. The type is that of the default format, `openai-completions`. */
  body: { model: string; messages: { role: string; content?: unknown }[]; tools?: { function: { name: string } }[] };
  headers: Record<string, string | string[] | undefined>;
  bytes: number;
  /** The text of all its messages, and of those after the last reply. */
  text: string;
  fresh: string;
  tools: string[];
  /** performance.now() when it arrived, and when its reply ended or its connection closed. */
  receivedAt: number;
  endedAt?: number;
}

export type Responder = (request: RecordedRequest) => string | Reply | Promise<string | Reply>;

/** For each role, its replies in order, or one function for them all. A string is a reply of text. */
export type Script = Partial<Record<Role, (string | Reply | Responder)[] | Responder>>;

export const call = (name: string, args: object = {}): Reply => ({ calls: [{ name, args }] });
export const bash = (command: string): Reply => call("bash", { command });
export const write = (path: string, content: string): Reply => call("write", { path, content });

export function report(
  status: "complete" | "blocked" | "waiting",
  extra: { note?: string; seconds?: number } = {},
): Reply {
  return call("update_goal", { status, ...extra });
}

/** Several replies' tool calls in one batch. */
export function together(...replies: Reply[]): Reply {
  return { calls: replies.flatMap(({ calls = [] }) => calls) };
}

/** By id, a state, or a state and its evidence. */
export function verdict(
  states: Record<string, Finding["state"] | [Finding["state"], string]>,
  blocker?: string,
): Reply {
  const criteria = Object.entries(states).map(([id, given]) => {
    const [state, evidence] = typeof given === "string" ? [given, `Scripted: ${given}.`] : given;
    return { id, state, evidence };
  });
  return call("submit_verdict", { criteria, blocker });
}

function everyId(state: Finding["state"]): Responder {
  return ({ text }) => {
    const list = [...text.matchAll(/(?:these ids:|with the id) ((?:"(?:\\.|[^"\\])*"(?:, )?)+)/g)].at(-1)?.[1] ?? "";
    return verdict(Object.fromEntries(JSON.parse(`[${list}]`).map((id: string) => [id, state])));
  };
}

/** A verdict that finds every id that was asked for met. */
export const approve: Responder = everyId("met");

/** A verdict that finds every id that was asked for unmet. */
export const reject: Responder = everyId("unmet");

/** A planner's answer. Without arguments it has one task. */
export function plan(
  tasks: { id: string; text: string; dependsOn?: string[] }[] = [{ id: "t1", text: "Do the work" }],
  documents: { spec?: string; plan?: string; testSpec?: string; preMortem?: string } = {},
): Reply {
  return call("submit_plan", { spec: "The spec", plan: "The plan", testSpec: "The tests", ...documents, tasks });
}

export function httpError(
  status: number,
  message = "Scripted failure",
  headers?: Record<string, string>,
  fields?: object,
): Reply {
  return { error: { status, message, ...(headers && { headers }), ...(fields && { fields }) } };
}

/** The same reply, cut short at the model's output limit. */
export function cut(reply: string | Reply): Reply {
  return { ...(typeof reply === "string" ? { text: reply } : reply), isCut: true };
}

/** A reply that begins and never ends. */
export const hang = (): Reply => ({ until: new Promise(() => {}) });
