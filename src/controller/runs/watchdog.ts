import { DEADLINE_GRACE_MS, deadlineOf, idleMsOf, requestBarrier, toolMsOf } from "../../goal/rules.ts";
import type { GoalState, Role } from "../../goal/state.ts";
import type { Running } from "../../protocol/types.ts";
import type { AgentEvent } from "../ports/agents.ts";
import { AwakeClock } from "./awake-clock.ts";

/** However short `idleSec` is, a Pi gets this long to start. */
const START_MS = 30_000;

export interface CutOff {
  by: "silence" | "toolTime" | "timeout" | "limit";
  /** The call that was running, on one line. Without one, a request was. */
  call: string | undefined;
  /** What happened, as a sentence for people. */
  message: string;
}

interface Call {
  name: string;
  running: Running;
  startedAt: number;
}

/** Knows what one run is doing and since when, and says when it must be ended. */
export class Watchdog {
  inDialog = false;
  readonly #role: Role;
  readonly #timeoutSec: number;
  readonly #calls = new Map<string, Call>();
  readonly #clock = new AwakeClock();
  /** The run's own time, in which the other times here are given. It stands still during sleep and dialogs. */
  #elapsedMs = 0;
  #lastOutputAt = 0;
  #hasAskedToRequest = false;

  constructor(role: Role, timeoutSec = Infinity) {
    this.#role = role;
    this.#timeoutSec = timeoutSec;
  }

  get callIds(): string[] {
    return [...this.#calls.keys()];
  }

  get currentTool(): string | null {
    return [...this.#calls.values()].at(-1)?.name ?? null;
  }

  get running(): Running | undefined {
    return this.#oldestCall?.running;
  }

  get #oldestCall(): Call | undefined {
    return [...this.#calls.values()][0];
  }

  askedToRequest(): void {
    this.#lastOutputAt = this.#advance();
    this.#hasAskedToRequest = true;
  }

  observe(event: AgentEvent): void {
    this.#lastOutputAt = this.#advance();
    if (event.type === "dialog") this.inDialog = event.open;
    if (event.type === "toolStart") {
      const running: Running = { kind: "tool", text: event.text, since: new Date().toISOString() };
      this.#calls.set(event.id, { name: event.name, running, startedAt: this.#elapsedMs });
    }
    if (event.type === "toolEnd") this.#calls.delete(event.id);
  }

  cutOffAt(goal: GoalState, now: number): CutOff | undefined {
    const elapsedMs = this.#advance(now);
    const { idleSec, toolSec } = goal.spec.limits;
    const oldest = this.#oldestCall;
    const call = oldest?.running.text;

    const isOverdue = now >= deadlineOf(goal) + DEADLINE_GRACE_MS && (oldest || this.inDialog);
    // A subagent that the main agent waits for makes requests that no gate sees.
    const hostsSubagent = this.#role === "main" && this.currentTool === "subagent";
    if (isOverdue || (hostsSubagent && requestBarrier(goal, now))) {
      return { by: "limit", call, message: "It reached a limit of the goal." };
    }
    if (elapsedMs >= this.#timeoutSec * 1000) {
      const message = `It timed out, with no answer after ${this.#timeoutSec} seconds. A slow model needs a higher evaluator.timeoutSec.`;
      return { by: "timeout", call, message };
    }
    if (oldest && elapsedMs - oldest.startedAt >= toolMsOf(goal)) {
      return { by: "toolTime", call, message: `A tool call ran for ${toolSec} seconds, which is the limit: ${call}` };
    }
    const idleMs = Math.max(idleMsOf(goal), this.#hasAskedToRequest ? 0 : START_MS);
    if (elapsedMs - this.#lastOutputAt < idleMs) return undefined;
    return { by: "silence", call, message: `It gave no output for ${idleSec} seconds.` };
  }

  #advance(now = Date.now()): number {
    const { awakeMs } = this.#clock.read(now);
    if (!this.inDialog) this.#elapsedMs += awakeMs;
    return this.#elapsedMs;
  }
}
