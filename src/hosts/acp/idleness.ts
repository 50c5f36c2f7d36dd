// Whether Pi has done all that a prompt set off. Pi 0.73.1 has no event for that, and looks idle before a retry.
import type { PiConnection, PiRecord } from "../../../clients/typescript/index.ts";
import { Condition } from "../../async/condition.ts";

/** Pi 0.73.1 starts the retry after a compaction from a timer. */
const RETRY_START_MS = 2000;
const LOOK_AGAIN_MS = 500;
const TURNING_POINTS = /^(agent_(start|end|settled)|auto_retry_(start|end)|compaction_(start|end))$/;

export class Idleness {
  /** How many runs have begun. */
  runs = 0;
  readonly #pi: PiConnection;
  readonly #changes = new Condition();
  #events = 0;
  #isBusy = false;
  #runDueBy = 0;

  constructor(pi: PiConnection) {
    this.#pi = pi;
    pi.onEvent((record) => TURNING_POINTS.test(record.type) && this.#note(record));
  }

  get isBusy(): boolean {
    return this.#isBusy;
  }

  /** Counts Pi as busy until a run begins, for at most `ms`. */
  expectRun(ms: number): void {
    this.#runDueBy = Date.now() + ms;
  }

  /** Rejects if Pi exits. */
  async reached(): Promise<void> {
    for (;;) {
      const events = this.#events;
      const state = await this.#pi.request<{ isStreaming: boolean; isCompacting: boolean }>({ type: "get_state" });
      const dueInMs = this.#runDueBy - Date.now();
      const isQuiet = !state.isStreaming && !state.isCompacting && !this.#isBusy && this.#events === events;
      if (isQuiet && dueInMs <= 0) return;
      await this.#changes.until(() => this.#events !== events, isQuiet ? dueInMs : LOOK_AGAIN_MS);
    }
  }

  #note({ type, willRetry }: PiRecord): void {
    if (type === "agent_start") {
      this.runs++;
      this.#runDueBy = 0;
    }
    if (type === "compaction_end" && willRetry) this.expectRun(RETRY_START_MS);
    // What ends within a run leaves Pi streaming, which its state tells.
    this.#isBusy = type.endsWith("_start");
    this.#events++;
    this.#changes.notify();
  }
}
