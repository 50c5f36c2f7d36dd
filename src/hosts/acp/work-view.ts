// What a goal does outside the conversation: its checks, its workers and the evaluator.
import type { Activity, Goal, Worker } from "../../protocol/types.ts";
import { oneLine } from "../../text/strings.ts";
import { AgentView } from "./agent-view.ts";
import type { Editor } from "./editor.ts";
import { outputOf, TITLE_CHARS, ToolCalls } from "./tool-calls.ts";

/** It is no worker, so nothing announces its start or its end. */
const EVALUATOR = "evaluator";

const titleOf = (role: string, attempt: number): string =>
  `${role.charAt(0).toUpperCase()}${role.slice(1)}${attempt > 0 ? `, attempt ${attempt}` : ""}`;

function purposeOf({ role, attempt }: Activity): string {
  if (role === "integrity") return "Integrity check, on a copy";
  return attempt === 0 ? "Baseline" : "Check";
}

export class WorkView {
  readonly #editor: Editor;
  readonly #sessionCwd: string;
  readonly #checks: ToolCalls;
  readonly #agents = new Map<string, AgentView>();
  #cwd: string;

  constructor(editor: Editor, cwd: string) {
    this.#editor = editor;
    this.#sessionCwd = cwd;
    this.#cwd = cwd;
    this.#checks = new ToolCalls(editor);
  }

  goalChanged(goal: Goal | null): void {
    this.#cwd = goal?.workspace?.path ?? this.#sessionCwd;
    if (goal?.status !== "active") this.#end(EVALUATOR, "cancelled");
  }

  workerStarted({ id, role, attempt }: Worker): void {
    if (this.#agents.has(id)) return;
    this.#agents.set(
      id,
      new AgentView(this.#editor, { title: titleOf(role, attempt), cwd: this.#cwd, canBeStopped: true }),
    );
  }

  workerEnded({ id, state, output, error }: Worker): void {
    if (state === "completed") this.#end(id, "end_turn", output ?? "");
    else this.#end(id, state === "stopped" ? "cancelled" : "error", error ?? state);
  }

  show(item: Activity): void {
    const { kind, id, role, workerId } = item;
    if (kind === "check_start") {
      const title = oneLine(`${purposeOf(item)} · ${item.command}`, TITLE_CHARS);
      this.#checks.begin(id, { title, kind: "execute", rawInput: { command: item.command } });
    } else if (kind === "check_end") this.#checks.end(id, item.ok === true, outputOf(item.result));
    else if (kind === "lost") this.#editor.say(`${item.count} steps of the goal came too fast to be shown.`);
    else if (workerId) this.#agents.get(workerId)?.show(item);
    else if (role === EVALUATOR) this.#showEvaluator(item);
  }

  /** The worker that the editor knows as this subagent. */
  workerOf(sessionId: string): string | undefined {
    return [...this.#agents].find(([, agent]) => agent.sessionId === sessionId)?.[0];
  }

  /** Pi has gone, and its work with it. */
  cutOff(): void {
    this.#checks.failAll();
    for (const key of this.#agents.keys()) this.#end(key, "cancelled");
  }

  #showEvaluator(item: Activity): void {
    const known = this.#agents.get(EVALUATOR);
    // The end of a call that was cut off with the goal.
    if (!known && item.kind === "tool_end") return;
    const agent =
      known ??
      new AgentView(this.#editor, { title: titleOf(EVALUATOR, item.attempt), cwd: this.#cwd, canBeStopped: false });
    this.#agents.set(EVALUATOR, agent);
    agent.show(item);
    if (item.kind === "tool_end" && item.name === "submit_verdict" && item.ok) this.#end(EVALUATOR, "end_turn");
  }

  #end(key: string, ...how: Parameters<AgentView["end"]>): void {
    this.#agents.get(key)?.end(...how);
    this.#agents.delete(key);
  }
}
