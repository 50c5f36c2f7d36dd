// goalctl resume and reopen: through the Pi that holds the goal, or else in a new one.
import { describeRunning, runningIn } from "../../../clients/typescript/attach.ts";
import { attach } from "../../../clients/typescript/index.ts";
import { UsageError } from "../../text/options.ts";
import { folderOf } from "../folders.ts";
import { reportFileOf } from "../report/write.ts";
import { goalNamed, noSuchGoal, placed, type StoredRow } from "../stored/find.ts";
import { sessionToResume, socketOf } from "../stored/reach.ts";
import { begin, type FirstCall } from "./order.ts";
import { printAnswer } from "./output.ts";
import { briefly } from "./remote.ts";
import { carryOut, type FollowOptions } from "./run.ts";
import { givenSpec, type SpecOptions } from "./spec.ts";
import { type TargetOptions, targetOf } from "./target.ts";

type Verb = "resume" | "reopen";

interface GoOnOptions extends FollowOptions, SpecOptions, TargetOptions {
  message?: string;
  allowSignal?: boolean;
}

/** Shorter words of a message would match the start of an id by chance. */
const SHORTEST_ID = 4;
const LOOKS_LIKE_ID = /^(?=.*\d)[\da-f]{8}(-[\da-f-]+)?$|^\S+\.jsonl$/;

function firstCallOf(verb: Verb, words: string[], options: GoOnOptions, goalId?: string): FirstCall {
  if (options.message !== undefined && words.length > 0) throw new UsageError("Give the message once.");
  const message = options.message ?? (words.join(" ") || undefined);
  const { limits, criteria } = givenSpec([], options);
  if (verb === "resume") return { resume: { goalId, message, limits, allowSignal: options.allowSignal } };
  if (message === undefined) throw new UsageError("Say what else must be done.");
  return { reopen: { goalId, message, limits, criteria } };
}

async function inRunningPi(socket: string, first: FirstCall, options: GoOnOptions): Promise<void> {
  if (options.report !== undefined)
    throw new UsageError("The goal's Pi is running. Leave out --report, and use `goalctl report` once it has stopped.");
  const client = await attach({ socket });
  try {
    printAnswer(briefly(await begin(client, first)), options.json);
  } finally {
    await client.close();
  }
}

/** The socket of this folder's Pi, if that has a goal to resume. */
async function waitingPi(cwd: string): Promise<string | undefined> {
  const waiting = (await runningIn({ cwd })).filter(({ goal }) => goal && goal.status !== "complete");
  if (waiting.length <= 1) return waiting[0]?.socket;
  throw new Error(`Several Pis run here. Choose by id or by socket:\n${waiting.map(describeRunning).join("\n")}`);
}

async function goOnWith(stored: StoredRow, verb: Verb, words: string[], options: GoOnOptions): Promise<void> {
  const row = placed(stored, options.cwd);
  const first = firstCallOf(verb, words, { ...options, cwd: row.shown.cwd }, row.shown.id);
  const socket = await socketOf(row);
  if (socket) return inRunningPi(socket, first, options);
  const report = options.report === undefined ? undefined : reportFileOf(options.report);
  const { file, cwd, model } = sessionToResume(row);
  const launch = { pi: options.pi, piArgs: options.piArgs, cwd, model: options.model ?? model };
  return carryOut({ launch, session: file, first, report, isBacklog: row.shown.mode === "backlog" }, options);
}

export async function goOn(verb: Verb, words: string[], options: GoOnOptions): Promise<void> {
  const cwd = folderOf(options.cwd);
  // A mistake in the options is reported whether or not there is a goal.
  givenSpec([], { ...options, check: undefined, hiddenCheck: undefined });
  const [head, ...rest] = words;
  const mayBeId = head !== undefined && options.socket === undefined;
  const named = mayBeId ? goalNamed(head, cwd, { shortest: SHORTEST_ID }) : undefined;
  if (named) return goOnWith(named, verb, rest, options);

  const socket = options.socket ?? (verb === "resume" ? await waitingPi(cwd) : undefined);
  // No Pi is started here, so what follows `--` is more of the message.
  if (socket) return inRunningPi(socket, firstCallOf(verb, [...words, ...options.piArgs], options), options);
  // A mistyped id must not become a message, and set the latest goal to work.
  if (mayBeId && (LOOKS_LIKE_ID.test(head) || options.message !== undefined)) throw noSuchGoal(head);
  const target = await targetOf(undefined, options);
  if ("row" in target) return goOnWith(target.row, verb, words, options);
  return inRunningPi(target.socket, firstCallOf(verb, words, options), options);
}
