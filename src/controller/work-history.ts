import type { GoalState } from "../goal/state.ts";
import { type AgentEvent, NO_SPEND } from "./ports/agents.ts";
import type { Ports } from "./ports/index.ts";
import type { Fingerprints, Place } from "./ports/workspace.ts";
import { Briefing } from "./runs/briefing.ts";
import { RecentSet } from "./runs/recent-set.ts";

const CALLS_KEPT = 200;
const SPELLS_KEPT = 1000;

export interface Trace {
  calls: string[];
  /** How many older calls were dropped. */
  dropped: number;
  reply: string;
}

/** What is known of one goal's work that is too bulky to store with every change. */
export class WorkHistory {
  /** The main agent's. */
  readonly briefing = new Briefing();
  readonly seenCalls = new RecentSet(10_000);
  readonly trace: Trace;
  /** What the main agent's last request cost. */
  lastSpend = NO_SPEND;
  /** Spans in which the goal only waited for a model, so that whatever wrote a file then was not its tools. */
  readonly quietSpells: [from: number, to: number][] = [];
  readonly goalKey: string;
  readonly #ports: Ports;
  #files: Fingerprints = {};

  constructor(goalKey: string, ports: Ports) {
    this.goalKey = goalKey;
    this.#ports = ports;
    try {
      this.trace = JSON.parse(ports.store.readFile(this.#traceFile) ?? "");
    } catch {
      // Without it, the evaluator is told that no calls were recorded.
      this.trace = { calls: [], dropped: 0, reply: "" };
    }
  }

  get #traceFile(): string {
    return `${this.goalKey}-trace.json`;
  }

  noteQuiet(from: number, to: number): void {
    if (to > from && this.quietSpells.push([from, to]) > SPELLS_KEPT) this.quietSpells.shift();
  }

  recordCall({ call, result, ok }: Extract<AgentEvent, { type: "toolRecord" }>): void {
    const text = `${call}\n${ok ? "Result" : "Failed"}: ${result}`;
    if (this.trace.calls.push(text) <= CALLS_KEPT) return;
    this.trace.calls.shift();
    this.trace.dropped++;
  }

  /** So that a verification after a restart still has its evidence. */
  saveTrace(): void {
    this.#ports.store.writeFile(this.#traceFile, JSON.stringify(this.trace));
  }

  /** Whether a file got new content since `time`. Writing the same bytes again is no change. */
  async changedAFile(place: Place & { goal: GoalState }, time: number): Promise<boolean> {
    const { files } = this.#ports;
    const paths = await files.writtenSince(place, time, place.goal.base?.commit);
    const written = await files.fingerprints(place, paths, this.#files);
    const changed = Object.entries(written).some(([path, { content }]) => this.#files[path]?.content !== content);
    this.#files = { ...this.#files, ...written };
    return changed;
  }
}
