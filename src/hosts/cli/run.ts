import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { folderOfSession } from "../../os/paths.ts";
import { EXIT, exitCodeOf } from "../../protocol/exit-codes.ts";
import { UsageError } from "../../text/options.ts";
import { stripControls } from "../../text/strings.ts";
import { folderOf, type LaunchOptions, launch, onEndSignal, programOf } from "../launch.ts";
import { begin, type Order } from "./order.ts";
import { shellWords } from "./output.ts";
import { Progress } from "./progress.ts";
import { givenSpec, type SpecOptions, wholeSpec } from "./spec.ts";

interface RunOptions extends LaunchOptions, SpecOptions {
  resume?: string;
  message?: string;
  detach?: boolean;
  json?: boolean;
}

function orderOf(words: string[], options: RunOptions): Order {
  const { model, pi, piArgs, resume, message } = options;
  const launch = { model, pi, piArgs, cwd: folderOf(options.cwd) };
  if (!resume) {
    if (message) throw new UsageError("--message goes with --resume.");
    return { launch, first: { create: wholeSpec(words, options) } };
  }
  const { limits, ...others } = givenSpec(words, options);
  if (Object.keys(others).length > 0) throw new UsageError("--resume takes only --message and the limit options.");
  if (!existsSync(folderOfSession(resume))) throw new UsageError(`${resume} is not a session with a goal.`);
  return {
    launch: { ...launch, piArgs: [...piArgs, "--session", resolve(resume)] },
    first: { resume: { limits, message } },
  };
}

function resumeCommand(session: { file: string | null; cwd: string }, { model, pi, piArgs }: LaunchOptions): string {
  const own = [
    "--resume",
    session.file ?? "",
    "--cwd",
    session.cwd,
    ...(model ? ["--model", model] : []),
    ...(pi ? ["--pi", programOf(pi)] : []),
  ];
  // It may end up in a log.
  const args = piArgs.map((arg, index) =>
    piArgs[index - 1] === "--api-key" ? "YOUR_KEY" : arg.replace(/^(--api-key=).*/s, "$1YOUR_KEY"),
  );
  return stripControls(shellWords(["goalctl", "run", ...own, ...(args.length > 0 ? ["--", ...args] : [])]));
}

export async function run(words: string[], options: RunOptions): Promise<void> {
  const order = orderOf(words, options);
  if (options.detach) return (await import("./detach.ts")).detach(order, options.json);
  const progress = new Progress(options.json);
  const interrupted = new AbortController();
  onEndSignal(() => interrupted.abort(new Error("Interrupted before the goal began.")));
  process.stdout.on("error", () => interrupted.abort());
  const client = await launch(order.launch, progress.onDialog, interrupted.signal);
  try {
    const after = client.seq;
    const beginning = begin(client, order);
    // It may have stopped by itself meanwhile.
    interrupted.signal.addEventListener("abort", () => void client.pause().catch(() => {}));
    await beginning;
    process.exitCode = EXIT.failed;
    const goal = await progress.follow(client, after);
    progress.conclude(goal);
    process.exitCode = exitCodeOf(goal);
  } finally {
    const { session } = client.info;
    if (process.exitCode && session.file) console.error(`To resume: ${resumeCommand(session, options)}`);
    await client.close();
  }
}
