import type { GoalEvent } from "../../goal/events.ts";
import { because } from "../../goal/reasons.ts";
import { reduceAll } from "../../goal/reducer.ts";
import { type GoalState, isActive, isComplete } from "../../goal/state.ts";
import { queueOf, worksInTasks } from "../../goal/tasks/queue.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { LeftOut, Reason, RollbackParams, RollbackResult } from "../../protocol/types.ts";
import { withoutCancelling } from "../context.ts";
import type { RequestContext } from "../engine.ts";
import type { SnapshotPlace } from "../ports/snapshots.ts";
import { stopEvent } from "../stopping.ts";
import { protectionAtResume, protectionAtStop } from "../verification/protection.ts";
import { listOf } from "../verification/signals/signal.ts";
import { FILES_LISTED } from "../work/outcome.ts";
import { filesOf } from "../work/places.ts";
import { type Point, pointNamed, requiredTrees, type Timeline, timelineOf } from "../work/timeline.ts";
import { afterCutRollback, changedPaths, restored, treesNoted, userEditEvents, withUserEdits } from "../work/trees.ts";
import { existingWorktree } from "../work/worktree.ts";
import { currentGoal, goalResult } from "./current-goal.ts";
import { inSequence } from "./preparation.ts";
import { rollBackQueue } from "./rollback-queue.ts";

/** The stretches between the user's own edits, each as the trees at its two ends. */
function spansOfGoal(points: Point[]): [from: string, to: string][] {
  const spans: [string, string][] = [];
  points.forEach(({ tree, by }, index) => {
    const [previous, open] = [points[index - 1], spans.at(-1)];
    if (!previous || by === "user") return;
    if (open && previous.by === "goal" && index > 1) open[1] = tree;
    else spans.push([previous.tree, tree]);
  });
  return spans;
}

/** `now`, with each path that the goal changed after `to` as it was before the goal first did. */
async function targetOf(
  { ports: { snapshots } }: RequestContext,
  place: SnapshotPlace,
  { points, now, to }: { points: Point[]; now: string; to: { tree: string; index: number | undefined } },
): Promise<string> {
  const spans = spansOfGoal(points.slice(to.index ?? 0));
  const changes = spans.length > 0 ? await snapshots.changesOfEach(place, spans) : [];
  let target = now;
  for (const [index, [from]] of [...spans.entries()].reverse()) {
    target = await snapshots.overlay(place, target, to.index === undefined ? to.tree : from, changes[index] ?? []);
  }
  return target;
}

/** A secret is in no tree, so only its time tells whose edit it holds. One that no attempt wrote is left as it is. */
async function usersSecrets(
  { ports }: RequestContext,
  place: SnapshotPlace,
  leftOut: LeftOut[],
  { attempts }: Timeline,
): Promise<string[]> {
  const secrets = leftOut.filter(({ why }) => why === "secret").map(({ path }) => path);
  const prints = await ports.files.fingerprints(place, secrets);
  const isInAttempt = (time: number): boolean =>
    attempts.some(({ startedAt, endedAt }) => time >= Date.parse(startedAt) && time <= Date.parse(endedAt ?? ""));
  return secrets.filter((path) => !isInAttempt(prints[path]?.changedAt ?? 0));
}

/** The user's edits since the last attempt that an earlier rollback took note of, and that `now` alone still holds. */
async function editsOnRecord(
  { ports: { snapshots } }: RequestContext,
  place: SnapshotPlace,
  { points, attempts }: Timeline,
  now: string,
): Promise<string[]> {
  const last = attempts.at(-1)?.after ?? points.length;
  const edits = points.flatMap(({ tree, by }, index): [string, string][] =>
    index > last && by === "user" ? [[points[index - 1]?.tree ?? tree, tree]] : [],
  );
  if (edits.length === 0) return [];
  const ofAttempts = [...new Set([0, ...attempts.map(({ after }) => after ?? 0)])];
  const pairs = ofAttempts.map((index): [string, string] => [points[index]?.tree ?? now, now]);
  const differing = (await snapshots.changesOfEach(place, pairs)).map((paths) => new Set(paths));
  return (await snapshots.changesOfEach(place, edits))
    .flat()
    .filter((path) => differing.every((paths) => paths.has(path)));
}

/** The events that follow once the files have been written. */
async function afterwards(
  context: RequestContext,
  goal: GoalState,
  target: string,
  to: number | string,
): Promise<GoalEvent[]> {
  const steady = withoutCancelling(context);
  const label = to === 0 ? "the start" : typeof to === "number" ? `attempt ${to}` : `snapshot ${to.slice(0, 10)}`;
  const paused: Reason = { code: "requested", message: `Rolled back to ${label}. Resume to go on.` };
  // A question was about other files. A limit still stands.
  const reason =
    !goal.reason || isComplete(goal) || ["needs_input", "requested"].includes(goal.reason.code) ? paused : goal.reason;
  return inSequence(
    goal,
    async ({ trees }) => [treesNoted(trees && restored(trees, target)), { type: "rolledBack", to: label }],
    (rolled) => protectionAtStop(steady, rolled, Infinity),
    async (rolled) => [await stopEvent(steady, rolled, reason)],
  );
}

export async function rollback(
  context: RequestContext,
  { goalId, to, force }: RollbackParams,
): Promise<RollbackResult> {
  const { engine, ledger, ports } = context;
  const asked = currentGoal(context, goalId);
  // A request that is refused must not have paused the goal.
  const isRunning = isActive(asked) && to === asked.attempts;
  if (!isRunning) await pointNamed(context, asked, timelineOf(context, asked, await requiredTrees(context, asked)), to);
  else await requiredTrees(context, asked);
  if (isActive(asked)) await engine.stop(because("requested"));

  const found = await existingWorktree(context, currentGoal(context));
  ledger.commit(await afterCutRollback(context, reduceAll(currentGoal(context), found)));
  const goal = reduceAll(currentGoal(context), found);
  if (worksInTasks(goal)) {
    const { events, ...result } = await rollBackQueue(context, goal, to, force);
    const rewound = reduceAll(goal, events);
    ledger.commit([...found, ...events, ...(await afterwards(context, rewound, queueOf(rewound).tip.tree, to))], {
      durable: true,
    });
    return { ...goalResult(context), ...result };
  }
  const place = filesOf(context, goal);
  const trees = await requiredTrees(context, goal);
  const timeline = timelineOf(context, goal, trees);
  const point = await pointNamed(context, goal, timeline, to);
  const edits = await withUserEdits(context, goal, trees);
  const previous = edits.trees.latest;
  const target = await targetOf(context, place, { points: timeline.points, now: previous, to: point });
  const paths = await changedPaths(context, place, previous, target);

  const edited = new Set([...edits.paths, ...(await editsOnRecord(context, place, timeline, previous))]);
  const inTheWay = paths.filter((path) => edited.has(path));
  if (inTheWay.length > 0 && !force) {
    throw new GoalError(
      "invalid_state",
      `You changed ${listOf(inTheWay)} after the goal stopped. Set force (--force) to overwrite that too.`,
    );
  }

  // Stored first, so that `previous` is on record even if the process dies while files are written.
  const noted = [...found, ...userEditEvents(context, goal, edits), treesNoted({ ...edits.trees, restoring: target })];
  ledger.commit([...noted, ...(await protectionAtResume(context, reduceAll(goal, noted)))], { durable: true });
  const steady = filesOf(withoutCancelling(context), goal);
  await ports.snapshots.restore(steady, target, paths);
  try {
    const secrets = await ports.snapshots.restoreSecrets(
      steady,
      point.tree,
      await usersSecrets(context, steady, edits.leftOut, timeline),
    );
    ledger.commit(await afterwards(context, currentGoal(context), target, to), { durable: true });
    return { ...goalResult(context), previous, files: [...paths, ...secrets].slice(0, FILES_LISTED) };
  } catch (error) {
    await ports.snapshots.restore(steady, previous, paths);
    throw error;
  }
}
