// The contract's methods that change a goal.

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { because, statusOf } from "../../goal/reasons.ts";
import { spentBudget } from "../../goal/rules.ts";
import { newSpec, revisedSpec } from "../../goal/spec.ts";
import { activeStage, keepingBegunOptions, stageEnded, withPipelineStages } from "../../goal/stages.ts";
import { type GoalState, isActive, viewOf } from "../../goal/state.ts";
import { created, resumed, revised, steered, stopped } from "../../goal/transitions.ts";
import { prompt } from "../../prompts/index.ts";
import { GoalError } from "../../protocol/errors.ts";
import {
  type ClearResult,
  type CreateParams,
  type GoalParams,
  type GoalResult,
  type GoalSpec,
  MAX_PAYLOAD_BYTES,
  type ResumeParams,
  type SteerParams,
  type UpdateParams,
} from "../../protocol/types.ts";
import { digest, jsonBytes } from "../../text/strings.ts";
import type { Engine } from "../engine.ts";
import { stagedMode } from "../modes/index.ts";
import { uncancellable } from "../ports/workspace.ts";
import { outcomeOf } from "../verification/changes.ts";
import { protect } from "../verification/protection.ts";
import { assertAvailable, orUnavailable, reopened, sessionModel, tidyUp, validate } from "./preparation.ts";

export function assertCurrent({ ledger: { goal } }: Engine, goalId: string | undefined): void {
  if (goalId !== undefined && goal && goal.id !== goalId) {
    throw new GoalError("stale", `The current goal is ${goal.id}, not ${goalId}.`);
  }
}

export function currentGoal(engine: Engine, goalId?: string): GoalState {
  assertCurrent(engine, goalId);
  if (!engine.ledger.goal) throw new GoalError("no_goal", "This session has no goal.");
  return engine.ledger.goal;
}

const isComplete = (goal: GoalState): boolean => statusOf(goal.reason) === "complete";

function unfinishedGoal(engine: Engine, goalId: string | undefined): GoalState {
  const goal = currentGoal(engine, goalId);
  if (isComplete(goal)) throw new GoalError("invalid_state", "The goal is complete. Create a new one.");
  return goal;
}

function answer(engine: Engine): GoalResult {
  return { goal: viewOf(currentGoal(engine), Date.now()), seq: engine.ledger.seq };
}

/** The same for requests that differ only in the order of their keys. */
function digestOf(request: GoalSpec): string {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digest(JSON.stringify(request, sorted));
}

export async function create(
  engine: Engine,
  { id, start = true, replace, ...request }: CreateParams,
): Promise<GoalResult> {
  const { ledger, ports } = engine;
  const old = ledger.goal;
  const requestDigest = digestOf(request);
  if (old && old.id === id && old.requestDigest === requestDigest) return answer(engine);
  const worktree =
    request.worktree ??
    (request.mode === "pipeline" && !!(await orUnavailable(() => ports.git.head(uncancellable(ports.cwd))))?.commit);
  const spec = newSpec({ ...request, worktree }, ports.settings());
  if (old && old.id === id && isDeepStrictEqual(old.spec, spec)) return answer(engine);
  if (old && !isComplete(old) && !replace) {
    throw new GoalError("goal_exists", `Goal ${old.id} is ${statusOf(old.reason)}. Clear it first, or set replace.`);
  }
  const uuid = randomUUID();
  const draft = created(
    {
      id: id ?? uuid,
      key: uuid.slice(0, 8),
      requestDigest,
      spec,
      sessionModel: sessionModel(engine),
      needsPrices: !!request.limits?.costUsd,
    },
    Date.now(),
  );
  await assertAvailable(engine, draft);
  const establish = await orUnavailable(() => validate(engine, draft));
  await engine.halt();
  const goal = { ...(await orUnavailable(establish)), since: Date.now() + 1 };
  const reason = because("requested");
  ledger.commit(start ? goal : stopped(goal, reason, await outcomeOf(engine, goal, reason), goal.since), true);
  if (old?.spec.mode === "solo" && isActive(old) && old.attempts > 0) ports.main.post(prompt("cleared"));
  await tidyUp(engine, old);
  return answer(engine);
}

/** Checks a change and does its slow parts. The function that it returns applies it to the goal as it stands then. */
async function prepareUpdate(
  engine: Engine,
  goal: GoalState,
  change: Partial<GoalSpec>,
): Promise<(goal: GoalState) => GoalState> {
  const pipeline = change.pipeline && goal.spec.pipeline && keepingBegunOptions(goal, change.pipeline);
  const spec = revisedSpec(goal.spec, { ...change, ...(pipeline && { pipeline }) }, engine.ports.settings());
  const needsPrices = change.limits?.costUsd === undefined ? goal.needsPrices : change.limits.costUsd !== null;
  const next = { ...goal, spec, needsPrices };
  if (change.evaluator || change.worker || change.limits?.costUsd) await assertAvailable(engine, next);
  if (isDeepStrictEqual(spec, goal.spec)) return (current) => ({ ...current, needsPrices });
  if (spec.pipeline?.execution !== goal.spec.pipeline?.execution)
    await orUnavailable(async () => (await stagedMode(next))?.validate(engine, next));
  const protectsOthers = !isDeepStrictEqual(spec.protect, goal.spec.protect);
  const protection = protectsOthers ? await orUnavailable(() => protect(engine, next)) : null;
  return (current) => {
    const changed = revised({ ...current, needsPrices, ...(protectsOthers && { protection }) }, spec);
    return pipeline && spec.pipeline ? withPipelineStages(changed, spec.pipeline) : changed;
  };
}

export async function update(engine: Engine, { goalId, ifRevision, ...change }: UpdateParams): Promise<GoalResult> {
  const goal = currentGoal(engine, goalId);
  if (ifRevision !== undefined && ifRevision !== goal.revision) {
    throw new GoalError("stale", `The goal is at revision ${goal.revision}, not ${ifRevision}.`);
  }
  const apply = await prepareUpdate(engine, unfinishedGoal(engine, goalId), change);
  commitChange(engine, apply(currentGoal(engine)));
  return answer(engine);
}

function commitChange(engine: Engine, goal: GoalState): void {
  const isRevised = goal.revision !== engine.ledger.goal?.revision;
  engine.ledger.commit(goal, true);
  if (isRevised) engine.loop?.reconsider();
}

function withSteer(goal: GoalState, message: string | undefined): GoalState {
  if (message === undefined) return goal;
  const next = steered(goal, message);
  if (jsonBytes(next.steers) <= MAX_PAYLOAD_BYTES) return next;
  throw new GoalError("invalid_state", "The goal's steers are over the limit of 3 MiB.");
}

export async function resume(engine: Engine, { goalId, limits, message }: ResumeParams): Promise<GoalResult> {
  const goal = unfinishedGoal(engine, goalId);
  const apply = await prepareUpdate(engine, goal, limits ? { limits } : {});
  if (isActive(goal)) {
    commitChange(engine, withSteer(apply(currentGoal(engine)), message));
    return answer(engine);
  }
  const changed = withSteer(apply(goal), message);
  const spent = spentBudget(changed, Date.now());
  if (spent) throw new GoalError("limit_reached", spent.message);
  const model = sessionModel(engine);
  await assertAvailable(engine, { ...changed, sessionModel: model });
  const history = engine.historyOf(goal);
  engine.ledger.commit(resumed(await orUnavailable(() => reopened(engine, changed)), model, Date.now()), true);
  if (goal.attempts > 0) history.briefing.note(prompt("resumed"));
  return answer(engine);
}

export function steer(engine: Engine, { goalId, message }: SteerParams): GoalResult {
  engine.ledger.commit(withSteer(unfinishedGoal(engine, goalId), message), true);
  return answer(engine);
}

export async function pause(engine: Engine, { goalId }: GoalParams): Promise<GoalResult> {
  const { reason } = unfinishedGoal(engine, goalId);
  // A goal that needs input would resume at the user's next message.
  if (!reason || reason.code === "needs_input") await engine.stop(because("requested"));
  return answer(engine);
}

export async function complete(engine: Engine, { goalId }: GoalParams): Promise<GoalResult> {
  if (!isComplete(currentGoal(engine, goalId))) await engine.stop(because("manual"));
  return answer(engine);
}

export async function clear(engine: Engine, { goalId }: GoalParams): Promise<ClearResult> {
  const { ledger, ports } = engine;
  const { goal } = ledger;
  assertCurrent(engine, goalId);
  if (!goal) return { cleared: false, seq: ledger.seq };
  await engine.halt();
  ledger.commit(null, true);
  if (goal.spec.mode === "solo" && goal.attempts > 0 && !isComplete(goal)) ports.main.post(prompt("cleared"));
  await tidyUp(engine, goal);
  return { cleared: true, seq: ledger.seq };
}

export async function skip(engine: Engine, { goalId }: GoalParams): Promise<GoalResult> {
  const stage = activeStage(unfinishedGoal(engine, goalId));
  if (!stage)
    throw new GoalError("invalid_state", "No stage is active, and the goal's own verification cannot be skipped.");
  await engine.halt();
  engine.ledger.commit(stageEnded(currentGoal(engine), "skipped"), true);
  return answer(engine);
}
