// A goal's past, read from its stored states: its attempts, and each change to its files.
import { type GoalState, roundCost, totalSpent } from "../../goal/state.ts";
import { begunTasks, type TaskWork, taskWork } from "../../goal/tasks/queue.ts";
import type { Trees } from "../../goal/work.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { Attempt, WorkerUsage } from "../../protocol/types.ts";
import type { ControllerContext } from "../context.ts";
import { homeOf } from "./places.ts";
import { treesOf } from "./trees.ts";

/** The files at one moment. */
export interface Point {
  tree: string;
  /** What the goal's changes were measured from then. */
  base: string;
  /** Whose changes led to it. */
  by: Trees["latestBy"];
}

export interface PastAttempt extends Omit<Attempt, "changedFiles" | "tree"> {
  /** The places in `points` of the files before it and after it. */
  before: number | undefined;
  after: number | undefined;
  /** A task's attempt works in a tree of its own, so it has these instead. */
  inTask?: { before: string | undefined; after?: string | undefined };
}

export interface Timeline {
  points: Point[];
  attempts: PastAttempt[];
}

const iso = (time: number): string => new Date(time).toISOString();

function addPoint(points: Point[], { start, base, latest, latestBy }: Trees): void {
  if (points.length === 0) points.push({ tree: start, base: start, by: "user" });
  if (points.at(-1)?.tree !== latest) points.push({ tree: latest, base, by: latestBy });
}

function attemptBegunIn(state: GoalState, before: number | undefined): PastAttempt {
  return {
    attempt: state.attempts,
    stage: state.stages?.find((stage) => stage.state === "active")?.id ?? null,
    startedAt: iso(state.updatedAt),
    endedAt: null,
    usage: { tokens: 0, costUsd: 0, turns: 0 },
    report: "",
    verdict: null,
    before,
    after: undefined,
  };
}

function addUsed(attempt: PastAttempt, was: WorkerUsage, is: WorkerUsage): void {
  const { tokens, costUsd, turns } = attempt.usage;
  attempt.usage = {
    tokens: tokens + is.tokens - was.tokens,
    costUsd: roundCost(costUsd + is.costUsd - was.costUsd),
    turns: turns + is.turns - was.turns,
  };
}

/** Adds what one change of state says about the attempt that it came in or after. */
function follow(attempt: PastAttempt, last: GoalState, state: GoalState, point: number | undefined): void {
  addUsed(attempt, { ...totalSpent(last), turns: last.turns }, { ...totalSpent(state), turns: state.turns });
  if (attempt.endedAt === null && state.attemptEndedAt !== null) {
    Object.assign(attempt, { endedAt: iso(state.attemptEndedAt), report: state.report, after: point });
  }
  // A verdict that follows a rollback is about other files than the attempt's.
  const isRolledBack = state.rolledBack?.afterAttempt === attempt.attempt;
  if (state.verdict?.attempt === attempt.attempt && !isRolledBack) attempt.verdict = state.verdict;
}

/** The same for a task's attempt, from what the goal knows of that task alone. */
function followTask(attempt: PastAttempt, last: TaskWork, work: TaskWork): void {
  addUsed(attempt, last.usage, work.usage);
  if (attempt.inTask && attempt.endedAt === null && work.attemptEndedAt !== null) {
    Object.assign(attempt, { endedAt: iso(work.attemptEndedAt), report: work.report });
    attempt.inTask.after = work.trees?.latest;
  }
  if (work.verdict?.attempt === attempt.attempt) attempt.verdict = work.verdict;
}

/** Each page of attempts needs the whole timeline, which changes only with the goal. */
const known = new WeakMap<GoalState, { trees: Trees | null; timeline: Timeline }>();

export function timelineOf(context: ControllerContext, goal: GoalState, trees: Trees | null): Timeline {
  const last = known.get(goal);
  const timeline = last?.trees === trees ? last.timeline : readTimeline(context, goal, trees);
  known.set(goal, { trees, timeline });
  return timeline;
}

function readTimeline({ ports }: ControllerContext, goal: GoalState, trees: Trees | null): Timeline {
  let points: Point[] = [];
  const attempts: PastAttempt[] = [];
  const lastOfTask = new Map<string, PastAttempt>();
  let last: GoalState | undefined;
  const begin = (state: GoalState, point: number | undefined): void => {
    const attempt = attemptBegunIn(state, point);
    const [id, work] = begunTasks(state).find(([, work]) => work.attempt === state.attempts) ?? [];
    attempts.push(attempt);
    if (id === undefined || !work) return;
    lastOfTask.set(id, Object.assign(attempt, { stage: id || null, inTask: { before: work.trees?.latest } }));
  };
  const followTasks = (before: GoalState, state: GoalState): void => {
    for (const [id, work] of begunTasks(state)) {
      const [attempt, was] = [lastOfTask.get(id), taskWork(before, id)];
      if (attempt && was && was !== work) followTask(attempt, was, work);
    }
  };
  const add = (state: GoalState): void => {
    if (state.trees && state.trees.start !== (points[0]?.tree ?? state.trees.start)) {
      // The snapshots began again, and the earlier ones are gone.
      points = [];
      for (const attempt of attempts) attempt.before = attempt.after = undefined;
    }
    if (state.trees) addPoint(points, state.trees);
    const point = state.trees ? points.length - 1 : undefined;
    const current = attempts.at(-1);
    if (last && state.attempts > last.attempts) begin(state, point);
    else if (last && state.queue?.isDelivered === false) followTasks(last, state);
    else if (last && current && !current.inTask) follow(current, last, state, point);
    last = state;
  };
  for (const state of ports.store.statesOf(goal.key)) add(state);
  add(goal);
  if (trees) addPoint(points, trees);
  return { points, attempts };
}

/** The goal's trees, for a method that cannot do without them. */
export async function requiredTrees(context: ControllerContext, goal: GoalState): Promise<Trees> {
  const trees = await treesOf(context, goal);
  if (trees) return trees;
  const why = goal.isPrepared ? "its folder is not in a git repository, or is ignored by it" : "it has not begun";
  throw new GoalError("unavailable", `This goal has no snapshots: ${why}.`);
}

/** The tree that an attempt's number or a tree's id stands for, and its place in the timeline if it has one. */
export async function pointNamed(
  context: ControllerContext,
  goal: GoalState,
  { points, attempts }: Timeline,
  name: number | string,
): Promise<{ tree: string; index: number | undefined }> {
  const resolve = (id: string): Promise<string | undefined> =>
    context.ports.snapshots.resolve(homeOf(context, goal), id);
  if (typeof name === "string") {
    const tree = await resolve(name);
    if (!tree) throw new GoalError("not_found", `This repository has no tree ${name}. It may have been pruned.`);
    const index = points.findLastIndex((point) => point.tree === tree);
    return { tree, index: index < 0 ? undefined : index };
  }
  if (name > goal.attempts) {
    throw new GoalError("not_found", `This goal has no attempt ${name}. Its last is ${goal.attempts}.`);
  }
  const named = attempts.find(({ attempt }) => attempt === name);
  const index = name === 0 ? 0 : named?.after;
  const tree = index === undefined ? named?.inTask?.after : points[index]?.tree;
  if (!tree) throw new GoalError("not_found", `Attempt ${name} has no snapshot. It still runs, or none was taken.`);
  if (await resolve(tree)) return { tree, index };
  throw new GoalError(
    "not_found",
    `The snapshot of attempt ${name} is gone: it was pruned, or the repository replaced.`,
  );
}
