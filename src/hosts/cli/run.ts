import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { folderOfSession } from "../../os/paths.ts";
import { EXIT, exitCodeOf } from "../../protocol/exit-codes.ts";
import { UsageError } from "../../text/options.ts";
import { stripControls } from "../../text/strings.ts";
import { folderOf } from "../folders.ts";
import { type LaunchOptions, launch, onEndSignal, programOf, withSocket } from "../launch.ts";
import { reportFileOf, writeReport } from "../report/write.ts";
import { rowOfSession } from "../stored/find.ts";
import { begin, launchOptionsOf, type Order } from "./order.ts";
import { shellWords } from "./output.ts";
import { Progress } from "./progress.ts";
import { givenSpec, type SpecOptions, wholeSpec } from "./spec.ts";

export interface FollowOptions extends LaunchOptions {
  detach?: boolean;
  report?: string;
  json?: boolean;
}

interface RunOptions extends FollowOptions, SpecOptions {
  resume?: string;
  message?: string;
}

function orderOf(words: string[], options: RunOptions): Order {
  const { model, pi, piArgs, resume, message } = options;
  const launch = { model, pi, piArgs, cwd: folderOf(options.cwd) };
  const report = options.report === undefined ? undefined : reportFileOf(options.report);
  if (!resume) {
    if (message) throw new UsageError("--message goes with --resume.");
    const create = wholeSpec(words, options);
    return { launch, first: { create }, report, isBacklog: create.mode === "backlog" };
  }
  const { limits, ...others } = givenSpec(words, options);
  if (Object.keys(others).length > 0) throw new UsageError("--resume takes only --message and the limit options.");
  if (!existsSync(folderOfSession(resume))) throw new UsageError(`${resume} is not a session with a goal.`);
  const session = resolve(resume);
  const isBacklog = rowOfSession(session, launch.cwd).shown.mode === "backlog";
  return { launch, session, first: { resume: { limits, message } }, report, isBacklog };
}

/** The options that start the same Pi again, as shell words. */
function piOptionsOf({ model, pi, piArgs }: LaunchOptions): string {
  // They may end up in a log.
  const args = piArgs.map((arg, index) =>
    piArgs[index - 1] === "--api-key" ? "YOUR_KEY" : arg.replace(/^(--api-key=).*/s, "$1YOUR_KEY"),
  );
  return shellWords([
    ...(model ? ["--model", model] : []),
    ...(pi ? ["--pi", programOf(pi)] : []),
    ...(args.length > 0 ? ["--", ...args] : []),
  ]);
}

/** Starts Pi, begins the work, and follows it to its end or leaves it in the background. */
export async function carryOut(order: Order, options: FollowOptions): Promise<void> {
  if (options.detach) return (await import("./detach.ts")).detach(order, options.json);
  const piOptions = piOptionsOf(options);
  const progress = new Progress(options.json);
  const interrupted = new AbortController();
  onEndSignal(() => interrupted.abort(new Error("Interrupted before the goal began.")));
  process.stdout.on("error", () => interrupted.abort());
  const launchOptions = launchOptionsOf(order);
  const client = await launch(
    order.isBacklog ? withSocket(launchOptions) : launchOptions,
    progress.onDialog,
    interrupted.signal,
  );
  let mayResume = false;
  try {
    const after = client.seq;
    // It may have stopped by itself meanwhile.
    interrupted.signal.addEventListener("abort", () => void client.pause().catch(() => {}));
    await begin(client, order.first, interrupted.signal);
    process.exitCode = EXIT.failed;
    mayResume = true;
    const goal = await progress.follow(client, after);
    mayResume = goal?.status !== "complete";
    progress.conclude(goal, { piOptions, session: client.info.session });
    if (goal && order.report) await writeReport(client, goal, order.report);
    process.exitCode = exitCodeOf(goal);
  } finally {
    const { file, cwd } = client.info.session;
    const command = file && `${shellWords(["goalctl", "run", "--resume", file, "--cwd", cwd])} ${piOptions}`;
    if (mayResume && command) console.error(stripControls(`To resume: ${command.trim()}`));
    await client.close();
  }
}

export function run(words: string[], options: RunOptions): Promise<void> {
  return carryOut(orderOf(words, options), options);
}
