import { randomUUID } from "node:crypto";
import type { Criterion, Finding } from "../../protocol/types.ts";
import { oneLine } from "../../text/strings.ts";
import type { AgentEvent } from "../ports/agents.ts";
import type { Step } from "../step.ts";
import type { Happening } from "./activity-log.ts";

const QUESTION_CHARS = 200;
const ENDED_EARLY = "It was ended before it finished.";

type Fields = Omit<Happening, "role" | "workerId">;

/** Tells the activity log what one agent, or one run of checks, does. Whatever it starts, it also ends. */
export class Narrator {
  readonly #step: Step;
  readonly #speaker: Pick<Happening, "role" | "workerId">;
  /** Providers repeat their ids for calls, so items have ids of our own. */
  readonly #prefix = randomUUID().slice(0, 8);
  /** What has started and not ended, by the call's or the criterion's id. `end` is what its last item repeats. */
  readonly #open = new Map<string, { end: Fields; startedAt: number }>();
  #starts = 0;
  #replies = 0;
  #isOver = false;

  constructor(step: Step, role: string, workerId: string | null = null) {
    this.#step = step;
    this.#speaker = { role, workerId };
  }

  observe(event: AgentEvent): void {
    switch (event.type) {
      case "said":
        this.#add({ kind: event.kind, id: `${this.#prefix}-${event.kind}-${this.#replies}`, text: event.text });
        break;
      case "reply":
        this.#replies++;
        break;
      case "toolStart":
        this.#start(event.id, "tool", { name: event.name, text: event.text }, { args: event.args ?? {} });
        break;
      case "toolRecord":
        this.#end(event.id, { ok: event.ok, result: event.result });
        break;
      case "declined":
        this.#add({ kind: "declined", id: this.#newId(), text: oneLine(event.text, QUESTION_CHARS) });
        break;
    }
  }

  checkStarted({ id, check = "" }: Criterion): void {
    this.#start(id, "check", { criterionId: id, command: check });
  }

  checkEnded({ id, state, evidence, durationMs }: Finding): void {
    this.#end(id, { ok: state === "met", state, result: evidence, ...(durationMs !== undefined && { durationMs }) });
  }

  finish(): void {
    for (const [key, { end }] of this.#open) {
      this.#end(key, { ok: false, result: ENDED_EARLY, ...(end.kind === "check_end" && { state: "unknown" }) });
    }
    this.#isOver = true;
  }

  #start(key: string, what: "tool" | "check", both: Partial<Fields>, startOnly: Partial<Fields> = {}): void {
    const id = this.#newId();
    this.#open.set(key, { end: { ...both, id, kind: `${what}_end` }, startedAt: Date.now() });
    this.#add({ ...both, ...startOnly, id, kind: `${what}_start` });
  }

  #end(key: string, outcome: Partial<Fields>): void {
    const open = this.#open.get(key);
    this.#open.delete(key);
    if (open) this.#add({ ...open.end, durationMs: Date.now() - open.startedAt, ...outcome });
  }

  #newId(): string {
    return `${this.#prefix}-${this.#starts++}`;
  }

  #add(fields: Fields): void {
    if (!this.#isOver) this.#step.ledger.activity.add(this.#step.goal, { ...this.#speaker, ...fields });
  }
}
