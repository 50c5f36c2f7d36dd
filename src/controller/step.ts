import type { Fault } from "../goal/faults.ts";
import { deadlineOf } from "../goal/rules.ts";
import type { GoalState } from "../goal/state.ts";
import type { Reason } from "../protocol/types.ts";
import type { Ledger } from "./ledger.ts";
import type { Memory } from "./memory.ts";
import type { Ports } from "./ports.ts";
import type { Roster } from "./roster.ts";
import type { Supervision } from "./supervision.ts";

/** What all parts of one session's controller share. */
export interface Parts {
  ports: Ports;
  ledger: Ledger;
  roster: Roster;
}

export function workspaceOf(goal: GoalState, ports: Ports): string {
  return goal.workspace?.path ?? ports.cwd;
}

/** One pass of the loop: an attempt, a verification or a wait. Once aborted it can decide nothing more. */
export class Step implements Parts {
  readonly ports: Ports;
  readonly ledger: Ledger;
  readonly roster: Roster;
  readonly memory: Memory;
  /** The runs that are going. */
  readonly runs = new Set<Supervision>();
  readonly #abort = new AbortController();
  readonly #first: GoalState;

  constructor({ ports, ledger, roster }: Parts, memory: Memory, goal: GoalState) {
    this.ports = ports;
    this.ledger = ledger;
    this.roster = roster;
    this.memory = memory;
    this.#first = goal;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get goal(): GoalState {
    return this.#isCurrent() ? (this.ledger.goal ?? this.#first) : this.#first;
  }

  get cwd(): string {
    return workspaceOf(this.goal, this.ports);
  }

  abort(): void {
    this.#abort.abort();
    for (const run of this.runs) run.cancel();
  }

  /** Waits until the main agent is free, or the deadline has come. */
  mainAgentIdle(): Promise<void> {
    return this.ports.main.idle(this.signal, deadlineOf(this.goal) - Date.now());
  }

  decide(change: (goal: GoalState) => GoalState): void {
    this.signal.throwIfAborted();
    this.ledger.commit(change(this.goal));
  }

  /** For what has happened whether or not the step goes on. */
  record(change: (goal: GoalState) => GoalState): void {
    if (this.#isCurrent()) this.ledger.record(change(this.goal));
  }

  #isCurrent(): boolean {
    return this.ledger.goal?.key === this.#first.key;
  }
}

export type SetbackCause =
  /** The goal must stop. */
  | { kind: "stop"; reason: Reason }
  /** A limit refused a request. */
  | { kind: "limit"; reason: Reason }
  | { kind: "waiting"; seconds: number; note: string | null }
  | ({ kind: "fault" } & Fault)
  /** A worker crashed or stalled. */
  | { kind: "failed"; error: string }
  /** The stages changed, so the next step is another. */
  | { kind: "replanned" }
  /** The main agent stalled. */
  | { kind: "stalled" };

/** Thrown from anywhere in a step that cannot go on. The loop decides what follows. */
export class Setback extends Error {
  override readonly cause: SetbackCause;

  constructor(cause: SetbackCause) {
    super(cause.kind);
    this.cause = cause;
  }

  static stop(code: Reason["code"], message: string): Setback {
    return new Setback({ kind: "stop", reason: { code, message } });
  }
}
