import type { GoalEvent } from "../goal/events.ts";
import { addUsage, isActive } from "../goal/state.ts";
import { MAX_PAYLOAD_BYTES, type RoleUsage, type Worker } from "../protocol/types.ts";
import { jsonBytes, OUTPUT_CHARS, truncate } from "../text/strings.ts";
import type { Ledger } from "./ledger.ts";
import type { Ending } from "./ports/agents.ts";
import type { Ports } from "./ports/index.ts";

export interface Tracked {
  /** `worker`: the controller started it. `goal`: the model did, during an attempt. */
  owner: "worker" | "goal" | "user";
  /** For runs that the controller does not drive itself. */
  stop?: () => Promise<void>;
  stopping?: Promise<void> | undefined;
  lastActivityAt: number;
  currentTool: string | null;
  /** When its tool or its turn last changed. */
  toolSince?: number;
}

/** The session's workers. Each gets one subagent:started and one subagent:complete. */
export class WorkerRegistry {
  readonly running = new Map<string, Tracked>();
  readonly #ledger: Ledger;
  readonly #ports: Ports;

  constructor(ledger: Ledger, ports: Ports) {
    this.#ledger = ledger;
    this.#ports = ports;
  }

  started(
    identity: Pick<Worker, "id" | "role" | "runner" | "model" | "pid" | "sessionFile">,
    control: Pick<Tracked, "owner" | "stop">,
  ): void {
    const { goal, state } = this.#ledger;
    const now = new Date();
    const worker: Worker = {
      ...identity,
      goalId: isActive(goal) ? goal.id : null,
      attempt: isActive(goal) ? goal.attempts : 0,
      state: "running",
      startedAt: now.toISOString(),
      endedAt: null,
      lastActivityAt: now.toISOString(),
      currentTool: null,
      usage: { tokens: 0, costUsd: 0, turns: 0 },
      output: null,
      error: null,
    };
    this.running.set(worker.id, { ...control, lastActivityAt: now.getTime(), currentTool: null });
    this.#ledger.record([], { ...state.workers, [worker.id]: worker }, { method: "subagent:started", worker });
  }

  touch(id: string, currentTool: string | null, time = Date.now()): void {
    const tracked = this.running.get(id);
    if (!tracked) return;
    if (currentTool !== tracked.currentTool) tracked.toolSince = Date.now();
    tracked.currentTool = currentTool;
    tracked.lastActivityAt = Math.max(tracked.lastActivityAt, time);
  }

  /** The machine slept for this long, which is no run's silence or tool time. */
  excuseSleep(ms: number): void {
    const later = (time: number): number => Math.min(time + ms, Date.now());
    for (const tracked of this.running.values()) {
      tracked.lastActivityAt = later(tracked.lastActivityAt);
      if (tracked.toolSince) tracked.toolSince = later(tracked.toolSince);
    }
  }

  /** Adds to the worker's usage, and to the active goal's. */
  charge(id: string, usage: RoleUsage, turns: number, isEstimated = false): void {
    const { goal, state } = this.#ledger;
    const worker = state.workers[id];
    if (!worker) return;
    const total = { ...addUsage(worker.usage, usage), turns: worker.usage.turns + turns };
    // The controller's own workers had their turns counted when they were admitted.
    const tracked = this.running.get(id);
    const newTurns = tracked?.owner === "worker" ? 0 : turns;
    if (tracked && turns > 0) tracked.toolSince = Date.now();
    const events: GoalEvent[] = [
      { type: "turnsBegan", count: newTurns },
      { type: "spent", role: "worker", usage },
    ];
    if (isEstimated) events.push({ type: "spendEstimated" });
    this.#ledger.record(isActive(goal) ? events : [], { ...state.workers, [id]: { ...worker, usage: total } });
  }

  ended(id: string, { state, output, error }: Ending, sessionFile?: string): void {
    const { [id]: stored, ...others } = this.#ledger.state.workers;
    if (!stored) return;
    const worker: Worker = {
      ...this.#withActivity(stored),
      state,
      endedAt: new Date().toISOString(),
      currentTool: null,
      output: output ? truncate(output, OUTPUT_CHARS) : null,
      error: error && truncate(error, OUTPUT_CHARS),
      sessionFile: sessionFile ?? stored.sessionFile,
    };
    this.running.delete(id);
    this.#ledger.record([], others, { method: "subagent:complete", worker });
  }

  /** Whether a worker that the controller started is running. */
  get hasOwnWorker(): boolean {
    return [...this.running.values()].some(({ owner }) => owner === "worker");
  }

  /** Runs that the model or the user started. */
  subagents(): [string, Tracked][] {
    return [...this.running].filter(([, { owner }]) => owner !== "worker");
  }

  async stopSubagent(id: string, state: "stopped" | "stalled", error: string | null = null): Promise<void> {
    const tracked = this.running.get(id);
    if (tracked) tracked.stopping ??= tracked.stop?.();
    if (state === "stalled") this.ended(id, { state, output: null, error });
    await tracked?.stopping;
    this.ended(id, { state, output: null, error });
  }

  live(): Worker[] {
    return Object.values(this.#ledger.state.workers).map((worker) => this.#withActivity(worker));
  }

  all(): Worker[] {
    return [...this.#ports.store.endedWorkers(), ...this.live()].sort(
      (a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt),
    );
  }

  #withActivity(worker: Worker): Worker {
    const tracked = this.running.get(worker.id);
    if (!tracked) return worker;
    return {
      ...worker,
      currentTool: tracked.currentTool,
      lastActivityAt: new Date(tracked.lastActivityAt).toISOString(),
    };
  }
}

/** The newest workers that fit a message. Old outputs are cut first. */
export function fitToMessage(workers: Worker[]): Worker[] {
  const sizes = workers.map(jsonBytes);
  let excess = sizes.reduce((sum, size) => sum + size, 0) - MAX_PAYLOAD_BYTES;
  const shortened = workers.map((worker, index) => {
    if (excess <= 0) return worker;
    const short = { ...worker, output: worker.output && truncate(worker.output, 100) };
    excess -= (sizes[index] ?? 0) - jsonBytes(short);
    return short;
  });
  return shortened.filter((worker) => {
    if (excess <= 0) return true;
    excess -= jsonBytes(worker);
    return false;
  });
}
