import { randomUUID } from "node:crypto";
import {
  type AcceptParams,
  type AttemptsParams,
  type CreateParams,
  type DiffParams,
  type EnqueueParams,
  type GoalClient,
  GoalError,
  type GoalResult,
  type LimitsSpec,
  type LogParams,
  type ReopenParams,
  type ResumeParams,
  type RollbackParams,
  type SteerParams,
  type UpdateParams,
} from "../../../clients/typescript/index.ts";
import { createQueue } from "../../async/queue.ts";
import { listGoals } from "../stored/list.ts";
import { changesFolder, isWithin } from "../stored/rivals.ts";
import { briefArtifacts, briefAttempts, briefDiff, briefLog, goalInList } from "./brief.ts";
import type { Budget } from "./budget.ts";
import type { Fleet } from "./fleet.ts";
import { hasCheck, type Policy, workFolder } from "./policy.ts";
import type { GoalRecord } from "./records.ts";
import { DEFAULT_ITEMS, type ToolName } from "./tools.ts";
import { type CallContext, type WaitArguments, wait } from "./wait.ts";

const MOST_ROWS = 50;

type ById<P = object> = P & { goalId: string };

function keptIfStopped(result: GoalResult, what: string): object {
  const note = `The goal has stopped, so nobody sees ${what} until goal_resume.`;
  return result.goal.status === "active" ? result : { ...result, note };
}

/** Each gets arguments that its tool's schema has accepted. */
export function createHandlers(
  fleet: Fleet,
  policy: Policy,
  budget: Budget | undefined,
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
    policy.assertNoCommands(spec);
    const known = fleet.records.has(id) ? await fleet.current(id) : undefined;
    if (known && known.cwd !== cwd) throw new GoalError("goal_exists", `Goal ${id} works in ${known.cwd}.`);
    const rest = await others(id);
    const starts = spec.start !== false;
    const needsRoom = starts && !known;
    const folder = (await changesFolder(spec, cwd)) ? cwd : undefined;
    // Even a paused backlog switches its folder's branch.
    if (needsRoom || (folder && spec.mode === "backlog")) policy.assertRoom(id, rest, folder, spec.mode);
    if (spec.limits?.costUsd !== undefined && !known) budget?.capped(rest, spec.limits);
    const begin = async (client: GoalClient): Promise<GoalResult> => {
      // Only Pi knows what the goal's default cost limit is, and whether this is a retry.
      const looksFirst = budget || known;
      const created = await client.create({ ...spec, id, start: starts && !looksFirst });
      fleet.records.noteTasks(id, hasCheck(spec.backlog));
      fleet.records.noteOnStop(id, spec.onStop);
      if (!looksFirst || created.goal.createdAt === known?.goal.createdAt) return created;
      if (known) fleet.records.noteCleared(known.goal);
      try {
        if (starts) policy.assertRoom(id, rest, workFolder({ goal: created.goal, cwd }), spec.mode);
        const limits = budget?.capped(rest, spec.limits, created.goal, true) ?? spec.limits;
        return await (starts ? client.resume({ limits }) : client.update({ limits }));
      } catch (error) {
        await client.clear();
        throw error;
      }
    };
    return fleet.use(id, begin, cwd);
  }

  /** Refuses what may not go on, and returns the limits that it may go on with. */
  async function admit({ goalId, limits }: ById<{ limits?: LimitsSpec }>): Promise<LimitsSpec | undefined> {
    const record = await fleet.current(goalId);
    const rest = await others(goalId);
    policy.assertRunsNoCommands(record);
    if (record.goal.status !== "active") policy.assertRoom(goalId, rest, workFolder(record), record.goal.mode);
    const allowed = budget?.capped(rest, limits, record.goal) ?? limits;
    fleet.dialogs.forget(goalId);
    return allowed;
  }

  async function resume(params: ById<ResumeParams>): Promise<GoalResult> {
    const limits = await admit(params);
    return fleet.use(params.goalId, (client) => client.resume({ ...params, limits }));
  }

  async function reopen(params: ById<ReopenParams>): Promise<GoalResult> {
    policy.assertNoCommands(params);
    const limits = await admit(params);
    return fleet.use(params.goalId, (client) => client.reopen({ ...params, limits }));
  }

  async function accept(params: ById<AcceptParams>): Promise<object> {
    // If the checkout has moved, the goal's checks run on the merged files.
    policy.assertRunsNoCommands(await fleet.current(params.goalId));
    return fleet.useStored(params.goalId, true, (client) => client.accept(params));
  }

  async function enqueue(params: ById<EnqueueParams>): Promise<object> {
    policy.assertNoCommands(params);
    fleet.records.noteTasks(params.goalId, hasCheck(params));
    return keptIfStopped(await fleet.use(params.goalId, (client) => client.enqueue(params)), "the tasks");
  }

  const drop = (method: "goal/clear" | "goal/discard"): ((params: ById) => Promise<object>) =>
    inTurn(({ goalId }: ById) =>
      fleet.useStored(goalId, true, async (client) => {
        // Paused first, so that its spending is final. A complete goal refuses that, and needs none.
        await client.pause().catch(() => {});
        return client.request(method, { goalId });
      }),
    );

  async function list({ project }: { project?: boolean }): Promise<object> {
    if (!project) return { goals: (await fleet.all()).map(({ goal }) => goalInList(goal)) };
    const rows = listGoals(policy.root).filter(({ cwd }) => isWithin(cwd, policy.root));
    return { goals: rows.slice(0, MOST_ROWS).map(({ session: _, ...row }) => row) };
  }

  async function update(params: ById<UpdateParams>): Promise<GoalResult> {
    policy.assertNoCommands(params);
    if (params.limits?.costUsd !== undefined) budget?.capped(await others(params.goalId), params.limits);
    const updated = await fleet.use(params.goalId, (client) => client.update(params));
    fleet.records.noteOnStop(params.goalId, params.onStop);
    return updated;
  }

  const passedOn =
    (method: "goal/pause" | "goal/skip" | "worker/stop") =>
    (params: ById): Promise<object> =>
      fleet.use(params.goalId, (client) => client.request(method, params));

  return {
    goal_create: inTurn(create),
    goal_resume: inTurn(resume),
    goal_update: inTurn(update),
    goal_wait: (args: WaitArguments, context) => wait(fleet, args, context),
    goal_steer: async (params: ById<SteerParams>) =>
      keptIfStopped(await fleet.use(params.goalId, (client) => client.steer(params)), "the message"),
    goal_enqueue: enqueue,
    goal_skip: passedOn("goal/skip"),
    worker_stop: passedOn("worker/stop"),
    goal_log: (params: ById<LogParams>) =>
      fleet.useStored(params.goalId, false, (client) => client.log({ limit: DEFAULT_ITEMS, ...params }).then(briefLog)),
    goal_artifacts: async ({ goalId, name }: ById<{ name?: string }>) =>
      briefArtifacts(await fleet.useStored(goalId, false, (client) => client.artifacts({ goalId })), name),
    goal_pause: passedOn("goal/pause"),
    worker_status: (params: ById) => fleet.useStored(params.goalId, false, (client) => client.workers(params)),
    goal_get: ({ goalId }: ById) => fleet.current(goalId).then(({ goal, seq }) => ({ goal, seq })),
    goal_list: list,
    goal_clear: drop("goal/clear"),
    goal_attempts: (params: ById<AttemptsParams>) =>
      fleet.useStored(params.goalId, false, (client) =>
        client.attempts({ limit: DEFAULT_ITEMS, ...params }).then(briefAttempts),
      ),
    goal_diff: async ({ maxChars, ...params }: ById<DiffParams & { maxChars?: number }>) =>
      briefDiff(await fleet.useStored(params.goalId, false, (client) => client.diff(params)), maxChars),
    goal_rollback: (params: ById<RollbackParams>) =>
      fleet.useStored(params.goalId, true, (client) => client.rollback(params)),
    goal_reopen: inTurn(reopen),
    goal_accept: accept,
    goal_discard: drop("goal/discard"),
  };
}
