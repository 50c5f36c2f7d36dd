// What has happened to one run under a supervisor, and what follows once Pi is idle. Pure.
import type { RunEnd } from "../controller/ports/agents.ts";
import type { Message } from "../prompts/index.ts";
import type { Reply } from "./activity.ts";

export interface RunState {
  lastReply?: Reply;
  /** How the gate ended the run: by refusing a request, or so that it can start again with news. */
  gate?: { kind: "refused" } | { kind: "restart"; message: Message };
  /** A user's message broke into the work, so the model's next stop only answers that. */
  isAnsweringUser?: boolean;
}

export type RunEvent =
  | { type: "replied"; reply: Reply }
  | { type: "userBrokeIn" }
  | { type: "refused" }
  | { type: "restarting"; message: Message };

export function reduceRun(state: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case "replied":
      return { ...state, lastReply: event.reply, isAnsweringUser: state.isAnsweringUser && !event.reply.callsTools };
    case "userBrokeIn":
      return { ...state, isAnsweringUser: state.isAnsweringUser || isAtWork(state) };
    case "refused":
      return { ...state, gate: { kind: "refused" } };
    case "restarting":
      return {
        ...state,
        gate: state.gate?.kind === "refused" ? state.gate : { kind: "restart", message: event.message },
      };
  }
}

/** Whether another request follows without a new prompt. */
export function isAtWork({ lastReply }: RunState): boolean {
  return lastReply?.callsTools ?? true;
}

/** Who aborted Pi's run: the supervisor, the user, Pi itself to compact or to change the session, or nobody. */
export type Aborter = "supervisor" | "user" | "pi" | undefined;

/** How the run ended, or undefined if the work should go on in a new one. */
export function endOf(state: RunState, abortedBy: Aborter): RunEnd | undefined {
  const { lastReply, gate } = state;
  if (abortedBy === "supervisor" || gate?.kind === "refused") return { kind: "ended" };
  if (gate || abortedBy === "pi") return undefined;
  if (abortedBy === "user") return { kind: "aborted" };
  if (lastReply?.fault) return { kind: "fault", ...lastReply.fault };
  return state.isAnsweringUser ? undefined : { kind: "ended" };
}
