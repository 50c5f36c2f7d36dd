// A shift's tie to the server: it heartbeats, reads the goal's commands, and notices when the goal is another's.
import type { Context } from "@temporalio/activity";
import { WorkflowNotFoundError } from "@temporalio/common";
import { Condition } from "../../async/condition.ts";
import { type Beat, type GoalCommand, HEARTBEAT_SEC, type Notice } from "./contract.ts";

const LONGEST_TICK_MS = 2000;
const TICKS_IN_A_TIMEOUT = 5;

export class Pulse {
  inbox: GoalCommand[] = [];
  /** Starts as the last worker left it, so that a worker which dies at once loses nothing of it. */
  beat: Beat;
  readonly changes = new Condition();
  readonly timeoutMs: number;
  /** Called each time that the server says that the goal is still this worker's. */
  onConfirmed = (): void => {};
  readonly #context: Context;
  readonly #lost = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #confirmedAt = Date.now();
  #isLooking = false;

  constructor(context: Context) {
    this.#context = context;
    this.beat = context.info.heartbeatDetails ?? {};
    const timeoutMs = context.info.heartbeatTimeoutMs || HEARTBEAT_SEC * 1000;
    this.timeoutMs = timeoutMs;
    const tick = (): void => {
      // This machine was frozen, or cut off, for so long that the server has given the goal to another.
      if (Date.now() - this.#confirmedAt > timeoutMs) this.#lose("This worker was out of touch with the server.");
      else this.note({});
      if (!this.#isLooking) this.look().catch(() => {});
    };
    this.#timer = setInterval(tick, Math.min(LONGEST_TICK_MS, timeoutMs / TICKS_IN_A_TIMEOUT));
    context.cancellationSignal.addEventListener("abort", () => this.changes.notify());
  }

  /** Aborted once the goal is no longer this worker's. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  note(news: Beat): void {
    this.beat = { ...this.beat, ...news };
    if (!this.lost.aborted) this.#context.heartbeat(this.beat);
  }

  async look(): Promise<void> {
    const { client, info } = this.#context;
    const { workflowId = "", runId } = info.workflowExecution ?? {};
    this.#isLooking = true;
    try {
      const askedAt = Date.now();
      const { status, memo, raw } = await client.workflow.getHandle(workflowId, runId).describe();
      const pending = raw.pendingActivities?.find(({ activityId }) => activityId === info.activityId);
      if (status.name !== "RUNNING" || pending?.attempt !== info.attempt) return this.#lose("The goal has moved on.");
      this.#confirmedAt = askedAt;
      this.onConfirmed();
      this.inbox = (memo?.goal as Notice | undefined)?.inbox ?? [];
      this.changes.notify();
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) this.#lose("The goal's workflow is gone.");
      throw error;
    } finally {
      this.#isLooking = false;
    }
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #lose(why: string): void {
    this.stop();
    this.#lost.abort(new Error(why));
    this.changes.notify();
  }
}
