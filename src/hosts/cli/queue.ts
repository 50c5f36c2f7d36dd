// goalctl queue: adds one task to the folder's queue, and sees that the queue runs.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  attach,
  ConnectionError,
  type CreateParams,
  type Goal,
  type GoalClient,
  GoalError,
  type GoalResult,
  type LimitsSpec,
  type Task,
} from "../../../clients/typescript/index.ts";
import { messageOf } from "../../protocol/errors.ts";
import { EXIT } from "../../protocol/exit-codes.ts";
import { tallyOf } from "../../text/describe-tasks.ts";
import { shortId } from "../../text/describe-work.ts";
import { dollars, jobCount, limitsFrom, UsageError } from "../../text/options.ts";
import { stripControls } from "../../text/strings.ts";
import { folderOf } from "../folders.ts";
import type { LaunchOptions } from "../launch.ts";
import { takingTurns } from "../stored/background.ts";
import { findRow, type StoredRow } from "../stored/find.ts";
import { goalOf, isQueue, landedBefore, landedIn, newQueueId, queueIn } from "../stored/queues.ts";
import { sessionToResume, socketOf } from "../stored/reach.ts";
import { startHost } from "./background.ts";
import { commandOn } from "./ending.ts";
import { begin, launchOptionsOf } from "./order.ts";
import { printAnswer } from "./output.ts";
import { givenSpec, type SpecOptions } from "./spec.ts";

/** For so long, a complete queue that nobody has accepted is taken for the first part of the same night's work. */
const BUILD_ON_MS = 3_600_000;
const MOST_TRIES = 5;
const RETRY_MS = 1000;

interface QueueOptions extends LaunchOptions, SpecOptions {
  id?: string;
  after?: string[];
  taskCost?: string;
  json?: boolean;
}

interface Request {
  task: Task;
  /** These two are the whole queue's. */
  limits: LimitsSpec | undefined;
  maxParallel: number | undefined;
  launch: LaunchOptions & { cwd: string };
}

interface Queued extends GoalResult {
  note?: string;
}

function requestOf(words: string[], options: QueueOptions): Request {
  const { id = randomUUID().slice(0, 6), after, taskCost, check, hiddenCheck, criterion, attempts, jobs } = options;
  const { model, pi, piArgs } = options;
  const cwd = folderOf(options.cwd);
  const { objective: title, criteria, limits } = givenSpec(words, { check, hiddenCheck, criterion, attempts, cwd });
  if (!title?.trim()) throw new UsageError("Give the task's objective.");
  const share = taskCost === undefined ? limits : { ...limits, costUsd: dollars("--task-cost", taskCost) };
  return {
    task: { id, title, criteria, dependsOn: after, limits: share },
    limits: limitsFrom({ cost: options.cost, for: options.for }).limits,
    maxParallel: jobs === undefined ? undefined : jobCount(jobs),
    launch: { model, pi, piArgs, cwd },
  };
}

function needing(task: Task, isNeeded: (id: string) => boolean): Task {
  return { ...task, dependsOn: task.dependsOn?.filter(isNeeded) };
}

async function using<T>(opening: Promise<GoalClient>, action: (client: GoalClient) => Promise<T>): Promise<T> {
  const client = await opening;
  return action(client).finally(() => client.close());
}

/** A complete queue takes no task, so a new one follows it: in the same Pi, if that is still there. */
async function startQueue(request: Request, last?: { row: StoredRow; goal: Goal }): Promise<Queued> {
  const { task, limits, maxParallel, launch } = request;
  const landed = last ? [...landedIn(last.goal), ...(await landedBefore(last.goal, launch.cwd))] : [];
  const isRecent = last && isQueue(last.row) && Date.now() - Date.parse(last.goal.updatedAt) < BUILD_ON_MS;
  const isNeeded = task.dependsOn?.some((id) => landed.includes(id));
  const { workspace, outcome, id, backlog } = last?.goal ?? {};
  const awaitsAccept = workspace && workspace.path !== last?.row.shown.cwd && !outcome?.accepted;
  const base = awaitsAccept && (isRecent || isNeeded) ? id : undefined;
  const create: CreateParams = {
    id: newQueueId(),
    objective: "Finish every task in the queue.",
    mode: "backlog",
    backlog: {
      tasks: [needing(task, (other) => !landed.includes(other))],
      maxParallel: maxParallel ?? (base ? backlog?.maxParallel : undefined),
    },
    limits: base && last ? { ...whatIsLeft(last.goal), ...limits } : limits,
    ...(base && { worktree: { base } }),
  };
  const socket = last && isQueue(last.row) && (await socketOf(last.row));
  const started = socket
    ? await using(attach({ socket }), (client) => begin(client, { create }))
    : await startHost({ launch, first: { create } });
  return { ...started, note: `It is a new queue${base ? `, which builds on the work of ${shortId(base)}` : ""}.` };
}

/** Whether a task comes just before the queue's end or just after must not change what the night may cost. */
function whatIsLeft({ limits: { costUsd, deadline }, usage }: Goal): LimitsSpec {
  const isUsedUp = (costUsd !== null && usage.costUsd >= costUsd) || (deadline && Date.parse(deadline) <= Date.now());
  return isUsedUp ? { costUsd } : { costUsd: costUsd && Number((costUsd - usage.costUsd).toFixed(6)), deadline };
}

/** Resolves with the goal as it is if that is complete, and so takes no task. */
async function addTo(client: GoalClient, goalId: string, request: Request): Promise<GoalResult> {
  const { task, limits, maxParallel, launch } = request;
  const current = async (): Promise<GoalResult> => (await client.get({ goalId })) as GoalResult;
  const { goal } = await current();
  const isOwn = (id: string): boolean => goal.stages?.some((stage) => stage.id === id) === true;
  const earlier = task.dependsOn?.every(isOwn) === false ? await landedBefore(goal, launch.cwd) : [];
  try {
    const added = await client.enqueue({ goalId, tasks: [needing(task, (id) => isOwn(id) || !earlier.includes(id))] });
    const backlog = maxParallel && maxParallel !== goal.backlog?.maxParallel ? { maxParallel } : undefined;
    return limits || backlog ? await client.update({ goalId, limits, backlog }) : added;
  } catch (error) {
    const latest = await current();
    if (error instanceof GoalError && latest.goal.status === "complete") return latest;
    throw error;
  }
}

async function resumed(client: GoalClient, added: GoalResult): Promise<Queued> {
  const waits = (why: string): Queued => ({ ...added, note: `${why}\nGo on with: ${commandOn(added.goal, "resume")}` });
  if (added.goal.reason?.code === "requested") return waits("The queue is paused, so the task waits.");
  try {
    const result = await begin(client, { resume: { goalId: added.goal.id } });
    return { ...result, note: "The queue had stopped, and goes on." };
  } catch (error) {
    return waits(`The task waits, since the queue cannot go on: ${messageOf(error)}`);
  }
}

/** The Pi that holds the queue, or else a new one in the background. */
async function piOf(row: StoredRow, { launch }: Request): Promise<{ socket: string }> {
  const socket = await socketOf(row);
  if (socket) return { socket };
  const { file, cwd, model } = sessionToResume(row);
  return startHost({
    launch: launchOptionsOf({ launch: { ...launch, cwd, model: launch.model ?? model }, session: file }),
  });
}

async function join(row: StoredRow, request: Request): Promise<Queued> {
  const complete = row.shown.status === "complete" && (await goalOf(row));
  if (complete) return startQueue(request, { row, goal: complete });
  const pi = await piOf(row, request);
  const result = await using(attach({ socket: pi.socket }), async (client) => {
    const added = await addTo(client, row.shown.id, request);
    return added.goal.status === "active" || added.goal.status === "complete" ? added : resumed(client, added);
  });
  return result.goal.status === "complete" ? startQueue(request, { row, goal: result.goal }) : { ...pi, ...result };
}

async function enqueue(request: Request): Promise<Queued> {
  const row = await queueIn(request.launch.cwd);
  if (!row) return startQueue(request);
  for (let tries = 1; ; tries++) {
    try {
      return await join(findRow(row.shown) ?? row, request);
    } catch (error) {
      // A Pi in the foreground ends with its queue. Sending the same task again adds nothing.
      const mayBeEnding = error instanceof ConnectionError || (error instanceof GoalError && error.kind === "locked");
      if (!mayBeEnding || tries === MOST_TRIES) throw error;
      await sleep(RETRY_MS);
    }
  }
}

export async function queue(words: string[], options: QueueOptions): Promise<void> {
  const request = requestOf(words, options);
  const taskId = request.task.id;
  // In turns, so that commands which come together make one queue.
  const { note, ...result } = await takingTurns(request.launch.cwd, () => enqueue(request));
  const { id, stages = [], status } = result.goal;
  const isRunning = status === "active";
  const lines = [
    `Task ${taskId} is in ${shortId(id)}: ${tallyOf(stages)}.`,
    note,
    isRunning && "Follow it with: goalctl watch",
  ];
  printAnswer([{ taskId, ...result }, stripControls(lines.filter(Boolean).join("\n"))], options.json);
  if (!isRunning) process.exitCode = EXIT.stoppedShort;
}
