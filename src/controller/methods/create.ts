import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { because, statusOf } from "../../goal/reasons.ts";
import { reduce, reduceAll } from "../../goal/reducer.ts";
import { newSpec, type Spec } from "../../goal/spec.ts";
import { type GoalState, isActive, isComplete } from "../../goal/state.ts";
import { created } from "../../goal/transitions.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { CreateParams, GoalResult, GoalSpec } from "../../protocol/types.ts";
import { digest } from "../../text/strings.ts";
import { checkoutOf } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import { modeOf } from "../modes/index.ts";
import { attaching } from "../runs/images.ts";
import { stopEvent } from "../stopping.ts";
import { tidyUp } from "../work/worktree.ts";
import { assertAvailable, sessionModel } from "./availability.ts";
import { endWork, tellCleared } from "./clear.ts";
import { goalResult } from "./current-goal.ts";
import { allOrNothing, prepareWorkspace, validate } from "./preparation.ts";

/** The same for requests that differ only in the order of their keys. */
function digestOf(request: CreateParams): string {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digest(JSON.stringify(request, sorted));
}

async function specOf(context: RequestContext, request: GoalSpec): Promise<Spec> {
  const { ports } = context;
  const worktree =
    request.worktree ?? (request.mode === "pipeline" && !!(await ports.git.head(checkoutOf(context)))?.commit);
  const spec = newSpec({ ...request, worktree }, ports.settings());
  return worktree || !(await (await modeOf({ spec })).needsWorktree?.(context, { spec }))
    ? spec
    : { ...spec, worktree: true };
}

export async function create(context: RequestContext, params: CreateParams): Promise<GoalResult> {
  const { id, start = true, replace, images, ...request } = params;
  const { ledger, signal } = context;
  const old = ledger.goal;
  const requestDigest = digestOf(images?.length ? { ...request, images } : request);
  if (old && old.id === id && old.requestDigest === requestDigest) return goalResult(context);
  const spec = await specOf(context, request);
  if (old && old.id === id && !images?.length && isDeepStrictEqual(old.spec, spec)) return goalResult(context);
  if (old && !isComplete(old) && !replace) {
    throw new GoalError("goal_exists", `Goal ${old.id} is ${statusOf(old.reason)}. Clear it first, or set replace.`);
  }

  const uuid = randomUUID();
  const identity = { id: id ?? uuid, key: uuid.slice(0, 8), requestDigest, sessionModel: sessionModel(context) };
  const blank = created({ ...identity, spec }, Date.now());
  const draft = reduceAll(blank, attaching(ledger, blank, images));
  await assertAvailable(context, draft);
  await validate(context, draft);
  await endWork(context);

  const store = async (prepared: GoalState, isStarted: boolean): Promise<void> => {
    // Preparing is not active time, and files that it wrote must not look like the work's.
    const goal = { ...prepared, statusChangedAt: Date.now() + 1 };
    const pause = !isStarted && (await stopEvent(context, goal, because("requested"), { at: goal.statusChangedAt }));
    ledger.replace(pause ? reduce(goal, pause) : goal);
  };
  try {
    await allOrNothing(async (onFailure) =>
      store(reduceAll(draft, await prepareWorkspace(context, draft, onFailure)), start),
    );
  } catch (error) {
    if (!signal.aborted) throw error;
    // A pause ended the preparation. The goal is kept, and a resume prepares it.
    await store(draft, false);
  }
  if (isActive(old)) tellCleared(context, old);
  await tidyUp(context, old);
  return goalResult(context);
}
