// goalctl's commands with --temporal.
import { spawn } from "node:child_process";
import type { Goal, GoalClient } from "../../../clients/typescript/index.ts";
import { GoalError } from "../../protocol/errors.ts";
import { exitCodeOf } from "../../protocol/exit-codes.ts";
import { describeRows, shortId } from "../../text/describe-work.ts";
import { UsageError } from "../../text/options.ts";
import { stripControls } from "../../text/strings.ts";
import { printAnswer, shellWords } from "../cli/output.ts";
import { Progress } from "../cli/progress.ts";
import { ACTIONS as ON_SOCKET } from "../cli/remote.ts";
import { givenSpec } from "../cli/spec.ts";
import { ACTIONS as ON_WORK } from "../cli/work.ts";
import { folderOf } from "../folders.ts";
import { onEndSignal } from "../launch.ts";
import { reportFileOf, writeReport } from "../report/write.ts";
import { findGoal, goalsOfProject, remotesOf } from "./find.ts";
import type { Mirror } from "./mirror.ts";
import { rowOf, Server } from "./server.ts";
import { type SubmitOptions, submit } from "./submit.ts";
import { connectToGoal } from "./transport.ts";

interface Options extends SubmitOptions {
  temporal: string;
  piArgs: string[];
  json?: boolean;
  detach?: boolean;
  report?: string;
  message?: string;
  allowSignal?: boolean;
  after?: number;
  limit?: number;
  everywhere?: boolean;
  pi?: string;
  socket?: string;
  resume?: string;
}

const CHANGING = ["steer", "pause", "resume", "clear", "accept"];

function commandOn({ id }: Goal, command: string, { temporal }: Options): string {
  return stripControls(shellWords(["goalctl", command, shortId(id), "--temporal", temporal]));
}

function describeNext(goal: Goal, options: Options): string {
  const commands = ["diff", goal.status === "complete" ? "accept" : "resume", "clear"];
  return ["\nNext:", ...commands.map((command) => `  ${commandOn(goal, command, options)}`)].join("\n");
}

async function follow(client: GoalClient, after: number, options: Options): Promise<void> {
  const progress = new Progress(options.json);
  const goal = await progress.follow(client, after);
  progress.conclude(goal, client.info);
  if (goal && !goal.outcome?.accepted && !options.json) console.log(describeNext(goal, options));
  if (goal && options.report) await writeReport(client, goal, options.report);
  process.exitCode = exitCodeOf(goal);
}

/** Follows work that has just been started, or leaves it. */
async function accompany(client: GoalClient, after: number, options: Options): Promise<void> {
  if (!options.detach) {
    onEndSignal(() => {
      console.error("goalctl: pausing the goal. Ctrl-C again leaves at once, and the goal still pauses.");
      // It may have stopped by itself meanwhile.
      client.pause().catch(() => {});
    });
    return follow(client, after, options);
  }
  const result = await client.get();
  if (!result.goal) throw new GoalError("no_goal", "The goal has ended already.");
  if (options.report) {
    const args = [
      process.argv[1] ?? "",
      "temporal",
      "report-on-stop",
      result.goal.id,
      options.temporal,
      options.report,
    ];
    spawn(process.execPath, args, { cwd: folderOf(options.cwd), detached: true, stdio: "ignore" }).unref();
  }
  const text = `Goal ${shortId(result.goal.id)} runs on Temporal.\nFollow it with: ${commandOn(result.goal, "watch", options)}`;
  printAnswer([result, text], options.json);
}

async function resume(client: GoalClient, words: string[], options: Options): Promise<void> {
  if (options.message !== undefined && words.length > 0) throw new UsageError("Give the message once.");
  const message = options.message ?? (words.join(" ") || undefined);
  const after = client.seq;
  await client.resume({ message, limits: givenSpec([], options).limits, allowSignal: options.allowSignal });
  return accompany(client, after, options);
}

async function act(name: string, client: GoalClient, words: string[], options: Options): Promise<void> {
  if (name === "run") return accompany(client, 0, options);
  if (name === "resume") return resume(client, words, options);
  if (name === "watch") return follow(client, options.after ?? Math.max(0, client.seq - 1), options);
  if (name === "status" || name === "pause" || name === "clear")
    return printAnswer(await ON_SOCKET[name]()(client), options.json);
  if (name === "steer") return printAnswer(await ON_SOCKET.steer([...words, ...options.piArgs])(client), options.json);
  const { goal } = await client.get();
  if (!goal) throw new GoalError("no_goal", "The goal has been accepted or cleared.");
  const action = ON_WORK[name as keyof typeof ON_WORK]({ ...options, paths: options.piArgs });
  printAnswer(await action(client, goal), options.json);
}

async function list(server: Server, { everywhere, limit, cwd, json }: Options): Promise<void> {
  const remotes = await remotesOf(folderOf(cwd));
  const isAll = everywhere || remotes.size === 0;
  const all = await server.goals();
  const listed = (isAll ? all : await goalsOfProject(all, folderOf(cwd), remotes)).slice(0, limit);
  const goals = [];
  for (const goal of listed)
    goals.push(rowOf(goal.status === "RUNNING" ? await server.standing(goal.workflowId) : goal));
  printAnswer([{ goals }, describeRows(goals, { withFolders: isAll })], json);
}

function assertFits(name: string, { pi, socket, resume: session, piArgs, model, message }: Options): void {
  const startsWork = name === "run" || name === "resume";
  if (pi !== undefined || (startsWork && piArgs.length > 0) || (name === "resume" && model !== undefined))
    throw new UsageError("The workers start Pi, so give its options to `goalctl temporal worker`.");
  if (socket !== undefined) throw new UsageError("Give --socket or --temporal, not both.");
  if (name === "run" && (session ?? message) !== undefined)
    throw new UsageError("Use `goalctl resume ID --temporal HOST:PORT`.");
}

async function onGoal(name: string, mirror: Mirror, words: string[], options: Options): Promise<void> {
  let client: GoalClient | undefined;
  try {
    client = await connectToGoal(mirror, folderOf(options.cwd));
    await act(name, client, words, options);
  } finally {
    await client?.close();
    // No worker could create the goal, so nothing needs its start.
    if (mirror.standing.status === "FAILED" && !mirror.parcel) await mirror.forget("The goal was refused.");
  }
}

export async function runOnTemporal(name: string, words: string[], given: Options): Promise<void> {
  assertFits(name, given);
  const options = { ...given, ...(given.report !== undefined && { report: reportFileOf(given.report) }) };
  process.stdout.on("error", () => process.exit());
  const server = await Server.connect(options.temporal);
  try {
    if (name === "list") return await list(server, options);
    if (name === "run") return await onGoal(name, await submit(server, words, options), [], options);
    const takesMessage = name === "steer" || name === "resume";
    const { mirror, rest } = await findGoal(server, words, {
      cwd: folderOf(options.cwd),
      takesMessage,
      changes: CHANGING.includes(name),
    });
    await onGoal(name, mirror, rest, options);
  } finally {
    await server.close();
  }
}
