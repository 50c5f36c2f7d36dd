import { Condition } from "../../async/condition.ts";
import { isActive } from "../../goal/state.ts";
import type { WaitParams, WaitResult } from "../../protocol/types.ts";
import { type Engine, sessionGone } from "../engine.ts";
import { SLOW_MS } from "../request-queue.ts";
import { currentGoal } from "./current-goal.ts";

/** Another process gives no sign when it writes. */
const READER_POLL_MS = 200;

/** Waits for `turn`, but no longer than this, since a slow change may be ahead of it in the queue. */
async function inTime(turn: Promise<void>, timeoutMs: number): Promise<void> {
  const over = new AbortController();
  const timeUp = new Condition().until(() => false, timeoutMs, over.signal);
  await Promise.race([turn, timeUp]).finally(() => over.abort());
}

/** Takes its place in the queue only to look, so that it holds up nothing. */
export async function wait(
  engine: Engine,
  { goalId, timeoutMs = Infinity }: WaitParams,
  signal?: AbortSignal,
): Promise<WaitResult> {
  const { ledger } = engine;
  const end = Date.now() + timeoutMs;
  let result: WaitResult | undefined;
  let look = (): void => {};
  // At each change, so that a stop is seen even if a resume follows at once.
  const unsubscribe = ledger.subscribe(() => look());
  const isDone = (): boolean => result !== undefined || engine.isClosed;
  const timedOut = (): WaitResult => ({ goal: ledger.view(), timedOut: true, seq: ledger.seq });
  try {
    const began = engine.enqueue("readInTurn", () => {
      const { key } = currentGoal(engine, goalId);
      look = () => {
        const isGone = ledger.goal?.key !== key;
        if (isDone() || (!isGone && isActive(ledger.goal))) return;
        result = { goal: isGone ? null : ledger.view(), timedOut: false, seq: ledger.seq };
      };
      look();
    });
    await inTime(began, Math.max(timeoutMs, SLOW_MS));
    while (!result) {
      const pause = Math.min(end - Date.now(), engine.isReader ? READER_POLL_MS : Infinity);
      await ledger.changes.until(isDone, pause, signal);
      if (!result) signal?.throwIfAborted();
      if (!result && engine.isClosed) throw sessionGone();
      if (!result && engine.isReader) await engine.enqueue("read", look);
      if (Date.now() >= end) result ??= timedOut();
    }
    return result;
  } finally {
    unsubscribe();
  }
}
