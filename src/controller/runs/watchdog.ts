import { DEADLINE_GRACE_MS, deadlineOf, idleMsOf, requestBarrier } from "../../goal/rules.ts";
import type { GoalState, Role } from "../../goal/state.ts";
import type { Running } from "../../protocol/types.ts";
import type { AgentEvent } from "../ports/agents.ts";

/** However short `idleSec` is, a Pi gets this long to start. */
const START_MS = 30_000;

export interface CutOff {
  by: "silence" | "timeout" | "limit";
  during: "tool" | "request";
}

/** Knows what one run is doing and since when, and says when it must be ended. */
export class Watchdog {
  inDialog = false;
  readonly #role: Role;
  readonly #endAt: number;
  readonly #tools = new Map<string, { name: string; running: Running }>();
  #lastOutputAt = Date.now();
  #hasAskedToRequest = false;

  constructor(role: Role, timeoutSec = Infinity) {
    this.#role = role;
    this.#endAt = Date.now() + timeoutSec * 1000;
  }

  get currentTool(): string | null {
    return [...this.#tools.values()].at(-1)?.name ?? null;
  }

  /** Of the calls that run side by side, the one that began first. */
  get running(): Running | undefined {
    return [...this.#tools.values()][0]?.running;
  }

  askedToRequest(): void {
    this.#lastOutputAt = Date.now();
    this.#hasAskedToRequest = true;
  }

  observe(event: AgentEvent): void {
    this.#lastOutputAt = Date.now();
    if (event.type === "dialog") this.inDialog = event.open;
    if (event.type === "toolStart") {
      const running: Running = { kind: "tool", text: event.text, since: new Date().toISOString() };
      this.#tools.set(event.id, { name: event.name, running });
    }
    if (event.type === "toolEnd") this.#tools.delete(event.id);
  }

  cutOffAt(goal: GoalState, now: number): CutOff | undefined {
    const during = this.currentTool ? "tool" : "request";
    const isOverdue = now >= deadlineOf(goal) + DEADLINE_GRACE_MS && (this.currentTool || this.inDialog);
    // A subagent that the main agent waits for makes requests that no gate sees.
    const hostsSubagent = this.#role === "main" && this.currentTool === "subagent";
    if (isOverdue || (hostsSubagent && requestBarrier(goal, now))) return { by: "limit", during };
    if (now >= this.#endAt) return { by: "timeout", during };
    const idleMs = Math.max(idleMsOf(goal), this.#hasAskedToRequest ? 0 : START_MS);
    return !this.inDialog && now - this.#lastOutputAt >= idleMs ? { by: "silence", during } : undefined;
  }
}
