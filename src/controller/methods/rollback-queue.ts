// Rolls back a backlog, or a team at work: later landings leave the branch, and their tasks are pending again.
import type { GoalEvent } from "../../goal/events.ts";
import { reduceAll } from "../../goal/reducer.ts";
import type { GoalState } from "../../goal/state.ts";
import { begunTasks, queueOf, tasksThatAre, taskWork } from "../../goal/tasks/queue.ts";
import { GoalError } from "../../protocol/errors.ts";
import { oneLine } from "../../text/strings.ts";
import { type ControllerContext, withoutCancelling } from "../context.ts";
import { markOnDisk, ownFiles } from "../modes/tasks/backlog-marks.ts";
import { isOnBranch, landingBranch, usersCommits } from "../work/branch.ts";
import { FILES_LISTED } from "../work/outcome.ts";
import { filesOf } from "../work/places.ts";
import { changedPaths } from "../work/trees.ts";

/** Whether this change of state is what attempt `number` came to: its end, its verdict or its landing. */
function concludes(number: number, last: GoalState, state: GoalState): boolean {
  const [id, was] = begunTasks(last).find(([, work]) => work.attempt === number && number > 0) ?? [];
  if (id === undefined || !was) return false;
  const work = taskWork(state, id);
  const hasLanded = state.queue?.tasks !== last.queue?.tasks || state.queue?.tip !== last.queue?.tip;
  if (!work || work.from.commit === state.queue?.tip.commit) {
    if (hasLanded && was.verdict?.met) return true;
  }
  const isFirstVerdict = work?.verdict?.attempt === number && was.verdict?.attempt !== number;
  return work?.attempt === number && (isFirstVerdict || (was.attemptEndedAt === null && work.attemptEndedAt !== null));
}

/** The stored state to go back to, and whether the user has committed on the branch since. */
function stateAt(
  { ports }: ControllerContext,
  goal: GoalState,
  to: number | string,
): { past?: GoalState; hasUsersCommits: boolean } {
  let found: ReturnType<typeof stateAt> = { hasUsersCommits: false };
  let last: GoalState | undefined;
  for (const state of ports.store.statesOf(goal.key)) {
    if (!state.queue) continue;
    const isMatch =
      typeof to === "string"
        ? [state.queue.tip.tree, state.queue.withEdits].includes(to)
        : last
          ? concludes(to, last, state)
          : to <= state.attempts;
    if (isMatch) found = { past: state, hasUsersCommits: false };
    else if (last?.queue?.tip.commit !== state.queue.tip.commit && state.trees?.latestBy === "user")
      found.hasUsersCommits = true;
    last = state;
  }
  return found;
}

/** Moves the branch, and returns the events that say so. */
export async function rollBackQueue(
  context: ControllerContext,
  goal: GoalState,
  to: number | string,
  force = false,
): Promise<{ events: GoalEvent[]; previous: string; files: string[] }> {
  const { branches, snapshots } = context.ports;
  const place = filesOf(withoutCancelling(context), goal);
  const refuse = (why: string): GoalError => new GoalError("invalid_state", `Nothing was rolled back. ${why}`);
  if (!goal.queue) throw refuse("An earlier release stored this backlog. Resume it first.");
  const named = typeof to === "string" ? ((await snapshots.resolve(place, to)) ?? to) : to;
  const { past, hasUsersCommits } = stateAt(context, goal, named);
  const target = past?.queue?.tip;
  if (!past || !target || !(await snapshots.resolve(place, target.commit))) {
    throw new GoalError("not_found", "Tasks can go back only to an attempt, or to a tree that has landed.");
  }
  const sinceStop = await usersCommits(context, goal, { afterStop: true });
  const { branch, followed, tip } = queueOf(reduceAll(goal, sinceStop));
  if ((hasUsersCommits || sinceStop.length > 0) && !force)
    throw refuse(`You have committed on ${branch} since. Set force (--force) to drop that too.`);

  const isHere = await isOnBranch(context, goal);
  const now = force && isHere ? (await snapshots.take(place)).tree : followed.tree;
  const moving = new Set(await changedPaths(context, place, followed.tree, target.tree));
  const own = ownFiles(context, goal);
  const edited = (await changedPaths(context, place, followed.tree, now)).filter(
    (path) => moving.has(path) && !own.includes(path),
  );
  const previous = await snapshots.overlay(place, tip.tree, now, edited);
  // Stored first, so that `previous` leads back to the user's commits and edits even if the process dies.
  context.ledger.commit([...sinceStop, { type: "editsKept", tree: previous }], { durable: true });
  let isMoved = false;
  try {
    await snapshots.restore(place, followed.tree, edited);
    const whyNot = await branches.move(place, { branch, to: target.commit, backFrom: followed.commit, ownFiles: own });
    if (whyNot)
      throw refuse(
        `${branch} cannot move: ${oneLine(whyNot, 300)}${force ? "" : " Set force (--force) to overwrite your edits."}`,
      );
    isMoved = true;
  } finally {
    if (!isMoved) await snapshots.restore(place, now, edited);
  }
  if (typeof named === "string" && isHere)
    await snapshots.restore(place, named, await changedPaths(context, place, target.tree, named));
  await branches.set(place, landingBranch(goal), undefined);

  const events: GoalEvent[] = [{ type: "queueRewound", past }];
  const rewound = reduceAll(goal, events);
  await markOnDisk(context, rewound, tasksThatAre(rewound, "pending"), false);
  return {
    events,
    previous,
    files: (await changedPaths(context, place, previous, target.tree)).slice(0, FILES_LISTED),
  };
}
