import { randomUUID } from "node:crypto";
import {
  type CreateParams,
  type GoalClient,
  GoalError,
  type GoalResult,
  type ResumeParams,
  type UpdateParams,
  type WaitResult,
} from "../../../clients/typescript/index.ts";
import { createQueue } from "../../async/queue.ts";
import { invalidParams } from "../../protocol/errors.ts";
import { budgetOf, stateOf } from "../../text/describe.ts";
import type { Fleet, GoalRecord } from "./fleet.ts";
import { type Policy, workFolder } from "./policy.ts";
import { DEFAULT_WAIT_MS, type ToolName } from "./tools.ts";

const PROGRESS_MS = 1000;

export interface CallContext {
  signal: AbortSignal;
  progress(message: string): void;
}

type ById<P = object> = P & { goalId: string };

/** Each gets arguments that its tool's schema has accepted. */
export function createHandlers(
  fleet: Fleet,
  policy: Policy,
): Record<ToolName, (args: never, context: CallContext) => Promise<object>> {
  // Whatever takes a folder or money sees the result of the one before it.
  const queue = createQueue();
  const inTurn =
    <A, R>(action: (args: A) => Promise<R>) =>
    (args: A): Promise<R> =>
      queue(() => action(args));
  const others = async (id: string): Promise<GoalRecord[]> => (await fleet.all()).filter(({ goal }) => goal.id !== id);

  async function create({ cwd: given, ...spec }: CreateParams & { cwd?: string }): Promise<GoalResult> {
    const cwd = policy.folder(given);
    const id = spec.id ?? randomUUID();
    policy.assertNoChecks(spec);
    const known = fleet.has(id) ? await fleet.current(id) : undefined;
    if (known && known.cwd !== cwd) throw new GoalError("goal_exists", `Goal ${id} works in ${known.cwd}.`);
    const rest = await others(id);
    const starts = spec.start !== false;
    const mayGetWorktree = spec.worktree ?? spec.mode === "pipeline";
    // Even a paused backlog switches its folder's branch.
    const needsRoom = spec.mode === "backlog" || (starts && !known);
    if (needsRoom) policy.assertRoom(rest, mayGetWorktree ? undefined : cwd);
    if (spec.limits?.costUsd !== undefined && !known) policy.capped(rest, spec.limits);
    const begin = async (client: GoalClient): Promise<GoalResult> => {
      // Only Pi knows where the goal will work, and what its default cost limit is, and whether this is a retry.
      const looksFirst = mayGetWorktree || policy.capsCost || known;
      const created = await client.create({ ...spec, id, start: starts && !looksFirst });
      if (!looksFirst || created.goal.createdAt === known?.goal.createdAt) return created;
      if (known) fleet.spentByCleared += known.goal.usage.costUsd;
      try {
        if (starts) policy.assertRoom(rest, workFolder({ goal: created.goal, cwd }));
        const limits = policy.capped(rest, spec.limits, created.goal, true);
        return await (starts ? client.resume({ limits }) : client.update({ limits }));
      } catch (error) {
        await client.clear();
        throw error;
      }
    };
    return fleet.use(id, begin, cwd);
  }

  async function resume(params: ById<ResumeParams>): Promise<GoalResult> {
    const record = await fleet.current(params.goalId);
    const rest = await others(params.goalId);
    policy.assertNoChecks(record.goal);
    if (record.goal.status !== "active") policy.assertRoom(rest, workFolder(record));
    const limits = policy.capped(rest, params.limits, record.goal);
    return fleet.use(params.goalId, (client) => client.resume({ ...params, limits }));
  }

  async function update(params: ById<UpdateParams>): Promise<GoalResult> {
    policy.assertNoChecks(params);
    const limits =
      params.limits?.costUsd === undefined ? params.limits : policy.capped(await others(params.goalId), params.limits);
    return fleet.use(params.goalId, (client) => client.update({ ...params, limits }));
  }

  async function wait(
    args: { goalId?: string; goalIds?: string[]; timeoutMs?: number },
    { signal, progress }: CallContext,
  ): Promise<WaitResult> {
    const { goalId, goalIds = goalId === undefined ? [] : [goalId], timeoutMs = DEFAULT_WAIT_MS } = args;
    if (goalIds.length === 0 || (goalId !== undefined && args.goalIds))
      throw invalidParams("/goalId", "give either goalId or goalIds");
    const stopped = (await Promise.all(goalIds.map((id) => fleet.current(id)))).find(
      ({ goal }) => goal.status !== "active",
    );
    if (stopped) return { goal: stopped.goal, timedOut: false, seq: stopped.seq };
    const answered = new AbortController();
    const tell = async (): Promise<void> => {
      const records = await Promise.all(goalIds.map((id) => fleet.current(id)));
      if (!answered.signal.aborted)
        progress(records.map(({ goal }) => `${goal.id}: ${stateOf(goal)} · ${budgetOf(goal)}`).join("\n"));
    };
    const timer = setInterval(() => void tell().catch(() => {}), PROGRESS_MS);
    const options = { signal: AbortSignal.any([signal, answered.signal]) };
    try {
      return await Promise.race(
        goalIds.map((id) => fleet.use(id, (client) => client.wait({ goalId: id, timeoutMs }, options))),
      );
    } finally {
      clearInterval(timer);
      answered.abort();
    }
  }

  const passedOn =
    (method: "goal/steer" | "goal/pause" | "worker/status") =>
    (params: ById<{ message: string }>): Promise<object> =>
      fleet.use(params.goalId, (client) => client.request(method, params));

  return {
    goal_create: inTurn(create),
    goal_resume: inTurn(resume),
    goal_update: inTurn(update),
    goal_wait: wait,
    goal_steer: passedOn("goal/steer"),
    goal_pause: passedOn("goal/pause"),
    worker_status: passedOn("worker/status"),
    goal_get: ({ goalId }: ById) => fleet.current(goalId).then(({ goal, seq }) => ({ goal, seq })),
    goal_list: async () => ({ goals: (await fleet.all()).map(({ goal }) => goal) }),
    goal_clear: inTurn(({ goalId }: ById) =>
      fleet.use(goalId, async (client) => {
        // Paused first, so that its spending is final. A complete goal refuses that, and needs none.
        const { goal } = await client.pause().catch(() => client.get());
        const result = await client.clear();
        fleet.spentByCleared += goal?.usage.costUsd ?? 0;
        return result;
      }),
    ),
  };
}
