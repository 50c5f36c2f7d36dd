// What a model is told after the watchdog has ended its tool call or its request.
import type { GoalState } from "../../goal/state.ts";
import { fenced, type Message, prompt } from "../../prompts/index.ts";
import type { CutOff } from "./watchdog.ts";

export function toolTimeNote({ spec }: GoalState, call: string): Message {
  const text = prompt("tool-time", { seconds: spec.limits.toolSec ?? 0, call: fenced("call", call) });
  return { text, summary: "a tool call ran too long and was ended" };
}

export function cutOffNote(goal: GoalState, { by, call }: CutOff): Message {
  if (by === "toolTime") return toolTimeNote(goal, call ?? "");
  const what = call === undefined ? "request" : "tool";
  const text = prompt("stalled", { what, seconds: goal.spec.limits.idleSec ?? 0 });
  return { text, summary: `a silent ${what} was ended` };
}

export function noteForNextWorker(goal: GoalState, { by, call }: CutOff): string | undefined {
  if (call === undefined || by === "limit" || by === "timeout") return undefined;
  if (by === "toolTime") return toolTimeNote(goal, call).text;
  return prompt("worker-silent", { seconds: goal.spec.limits.idleSec ?? 0, call: fenced("call", call) });
}
