// The contract's methods that read, wait, or act on workers.
import { because } from "../../goal/reasons.ts";
import { isActive } from "../../goal/state.ts";
import { GoalError } from "../../protocol/errors.ts";
import {
  type ArtifactsResult,
  type EventsParams,
  type EventsResult,
  type GetResult,
  type GoalParams,
  MAX_PAYLOAD_BYTES,
  type NumberedEvent,
  type WaitParams,
  type WaitResult,
  type WorkerParams,
  type WorkersResult,
} from "../../protocol/types.ts";
import { jsonBytes, truncate } from "../../text/strings.ts";
import { type Engine, sessionGone } from "../engine.ts";
import { fitToMessage } from "../worker-registry.ts";
import { assertCurrent, currentGoal } from "./commands.ts";

const ARTIFACT_CHARS = 200_000;
/** Another process gives no sign when it writes. */
const READER_POLL_MS = 200;

export function get(engine: Engine, { goalId }: GoalParams): GetResult {
  assertCurrent(engine, goalId);
  return { goal: engine.ledger.view(), seq: engine.ledger.seq };
}

/** Takes its place in the queue only to look, so that it holds up nothing. */
export async function wait(engine: Engine, { goalId, timeoutMs = Infinity }: WaitParams): Promise<WaitResult> {
  const { ledger } = engine;
  const end = Date.now() + timeoutMs;
  let result: WaitResult | undefined;
  let unsubscribe = (): void => {};
  let look = (): void => {};
  await engine.enqueue("read", () => {
    const { key } = currentGoal(engine, goalId);
    look = () => {
      const isGone = ledger.goal?.key !== key;
      if (engine.isClosed || result || (!isGone && isActive(ledger.goal))) return;
      result = { goal: isGone ? null : ledger.view(), timedOut: false, seq: ledger.seq };
    };
    // At each change, so that a stop is seen even if a resume follows at once.
    unsubscribe = ledger.subscribe(look);
    look();
  });
  try {
    while (!result) {
      const pause = Math.min(end - Date.now(), engine.isReader ? READER_POLL_MS : Infinity);
      await ledger.changes.until(() => result !== undefined || engine.isClosed, pause);
      if (!result && engine.isClosed) throw sessionGone();
      if (!result && engine.isReader) await engine.enqueue("read", look);
      if (Date.now() >= end) result ??= { goal: ledger.view(), timedOut: true, seq: ledger.seq };
    }
    return result;
  } finally {
    unsubscribe();
  }
}

export function events({ ports, ledger }: Engine, { after, limit = 500 }: EventsParams): EventsResult {
  const found: NumberedEvent[] = [];
  let bytes = 0;
  for (const event of ports.store.events(after)) {
    bytes += jsonBytes(event);
    if (event.params.seq > ledger.seq || (found.length > 0 && bytes > MAX_PAYLOAD_BYTES)) break;
    if (found.push(event) === limit) break;
  }
  return { events: found, more: (found.at(-1)?.params.seq ?? after) < ledger.seq, seq: ledger.seq };
}

export function artifacts(engine: Engine, { goalId }: GoalParams): ArtifactsResult {
  const { ledger, ports } = engine;
  const found = Object.entries(currentGoal(engine, goalId).artifacts).map(([name, file]) => ({
    name,
    path: ports.store.pathOf(file),
    content: truncate(ledger.getBlob(file), ARTIFACT_CHARS, 1),
  }));
  return { artifacts: found, seq: ledger.seq };
}

export function workerStatus(engine: Engine, { workerId, goalId }: WorkerParams): WorkersResult {
  assertCurrent(engine, goalId);
  const workers = engine.workers.all().filter(({ id }) => workerId === undefined || id === workerId);
  if (workerId !== undefined && workers.length === 0)
    throw new GoalError("not_found", `This session has no worker ${workerId}.`);
  return { workers: fitToMessage(workers) };
}

export async function workerStop(engine: Engine, params: WorkerParams): Promise<WorkersResult> {
  const { workers } = engine;
  const named = workerStatus(engine, params).workers;
  const ids = new Set(
    named.filter(({ state }) => params.workerId !== undefined || state === "running").map(({ id }) => id),
  );
  if ([...ids].some((id) => workers.running.get(id)?.owner === "worker")) await engine.stop(because("worker_stopped"));
  await Promise.all([...ids].map((id) => workers.stopSubagent(id, "stopped")));
  return { workers: workers.all().filter(({ id }) => ids.has(id)) };
}
