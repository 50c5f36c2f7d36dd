import type { WaitResult } from "../../../clients/typescript/index.ts";
import { invalidParams } from "../../protocol/errors.ts";
import { budgetOf, stateOf } from "../../text/describe.ts";
import type { Fleet } from "./fleet.ts";
import type { GoalRecord } from "./records.ts";
import { DEFAULT_WAIT_MS } from "./tools.ts";

const PROGRESS_MS = 1000;

export interface CallContext {
  signal: AbortSignal;
  progress(message: string): void;
}

export interface WaitArguments {
  goalId?: string;
  goalIds?: string[];
  timeoutMs?: number;
}

const isActive = ({ goal }: GoalRecord): boolean => goal.status === "active";

async function firstToStop(fleet: Fleet, ids: string[], timeoutMs: number, context: CallContext): Promise<WaitResult> {
  const records = (): Promise<GoalRecord[]> => Promise.all(ids.map((id) => fleet.current(id)));
  const stopped = (await records()).find((record) => !isActive(record));
  if (stopped) return { goal: stopped.goal, timedOut: false, seq: stopped.seq };
  const answered = new AbortController();
  const tell = async (): Promise<void> => {
    const lines = (await records()).map(({ goal }) => `${goal.id}: ${stateOf(goal)} · ${budgetOf(goal)}`);
    if (!answered.signal.aborted) context.progress(lines.join("\n"));
  };
  const timer = setInterval(() => void tell().catch(() => {}), PROGRESS_MS);
  const options = { signal: AbortSignal.any([context.signal, answered.signal]) };
  try {
    return await Promise.race(
      ids.map((id) => fleet.use(id, (client) => client.wait({ goalId: id, timeoutMs }, options))),
    );
  } finally {
    clearInterval(timer);
    answered.abort();
  }
}

export async function wait(fleet: Fleet, args: WaitArguments, context: CallContext): Promise<object> {
  const { goalId, goalIds, timeoutMs = DEFAULT_WAIT_MS } = args;
  const ids = goalIds ?? (goalId === undefined ? [] : [goalId]);
  if (ids.length === 0 || (goalId !== undefined && goalIds))
    throw invalidParams("/goalId", "give either goalId or goalIds");
  const result = await firstToStop(fleet, ids, timeoutMs, context);
  if (!goalIds || result.timedOut) return result;
  const remaining = (await fleet.all()).filter(({ goal }) => ids.includes(goal.id));
  const idsOf = (records: GoalRecord[]): string[] => records.map(({ goal }) => goal.id);
  const stillActive = idsOf(remaining.filter(isActive));
  const note = "A goal that has stopped ends every wait at once. Give only stillActive as the next goalIds.";
  const stopped = idsOf(remaining.filter((record) => !isActive(record)));
  return { ...result, stopped, stillActive, ...(stillActive.length > 0 && { note }) };
}
