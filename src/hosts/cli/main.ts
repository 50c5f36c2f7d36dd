// goalctl: the commands and their options. Each command's code loads when it runs.
import { Command, CommanderError, Option } from "commander";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { EXIT } from "../../protocol/exit-codes.ts";
import { PACKAGE } from "../../protocol/package.ts";
import { CRITERION_OPTIONS, SPEC_OPTIONS, START_OPTIONS } from "../../text/option-table.ts";
import { UsageError } from "../../text/options.ts";
import { stripControls } from "../../text/strings.ts";
import { addTemporalCommands } from "../temporal/commands.ts";
import { afterDashes, FOLLOW_OPTIONS, ownArgs, PI_OPTIONS, wholeNumber, withOptions } from "./options.ts";
import type { RemoteCommand } from "./remote.ts";
import { addWorkCommands } from "./work-commands.ts";

const withSpec = (command: Command): Command => withOptions(command.argument("[objective...]"), SPEC_OPTIONS);

const withMode = (command: Command): Command =>
  withOptions(command.argument("[objective...]"), START_OPTIONS)
    .option("--pipeline", "plan, execute, verify and QA in stages")
    .option("--approve-plan", "with --pipeline: stop with the plan, and wait for `goalctl resume`");

const withPi = (command: Command): Command =>
  withOptions(command, PI_OPTIONS)
    .usage("[options] [-- <Pi's arguments>]")
    .option("--cwd <folder>", "the folder to work in");

const program = new Command("goalctl")
  .description("Give the Pi coding agent a goal, and get an outcome that was verified.")
  .version(PACKAGE.version)
  .exitOverride()
  .configureOutput({ writeErr: (text) => process.stderr.write(stripControls(text)) })
  .hook("preAction", (_, { args, registeredArguments }) => {
    // Most likely `--check make test`, or a glob that the shell has expanded.
    const stray =
      args.length > 1 &&
      registeredArguments[0]?.name() === "objective" &&
      args.find((word, index) => word !== ownArgs[index + 3]);
    if (stray)
      throw new UsageError(
        `${JSON.stringify(stray)} stands apart from the objective. Put the objective and each option's value in quotes.`,
      );
  })
  .showHelpAfterError("Run goalctl --help for usage.")
  .addHelpText("after", "\nExit codes: 0 complete, 4 stopped short, 1 failed, 2 bad usage.");

program.commandsGroup("Starting Pi:");
const run = program.command("run").description("start Pi and work on a goal until it stops");
withOptions(withPi(withMode(run)), FOLLOW_OPTIONS)
  .usage("[objective] [options] [-- <Pi's arguments>]")
  .option("--resume <session>", "resume the goal of this session file")
  .option("--message <text>", "with --resume: an answer or a hint for the model")
  .option("--json", "print one event a line")
  .action(async (words, options) => (await import("./run.ts")).run(words, { ...options, piArgs: afterDashes }));

const queue = program
  .command("queue")
  .description("add a task to this folder's queue, and start that in the background if none runs")
  .argument("[objective...]")
  .option("--id <id>", "the task's id (default: a random one)");
withOptions(withPi(queue), [
  { name: "after", value: "id", repeats: true, help: "a task that must land first" },
  ...CRITERION_OPTIONS,
  { name: "task-cost", value: "dollars", help: "set the task aside once it has cost this much" },
  { name: "attempts", value: "count", help: "set the task aside after this many attempts (default 10)" },
  { name: "cost", value: "dollars", help: "the whole queue's cost limit, or none (default 25)" },
  { name: "for", value: "time", help: "the whole queue's deadline, such as 2h or 7am" },
  { name: "jobs", value: "count", help: "the most tasks that the queue works at once, up to 16 (default 1)" },
  { name: "json", help: "print the result as JSON" },
])
  .usage("<objective> [options] [-- <Pi's arguments>]")
  .action(async (words, options) => (await import("./queue.ts")).queue(words, { ...options, piArgs: afterDashes }));

const serve = program.command("serve").description("speak the contract as JSON-RPC on stdio");
const framing = new Option("--framing <kind>", "how messages are parted (default: as the host's first one is)");
serve.addOption(framing.choices(["lines", "content-length"]));
withOptions(withPi(serve), [
  { name: "pi-arg", value: "word", repeats: true, help: "a word for a --pi wrapper, ahead of Pi's arguments" },
  { name: "background", help: "start or find the folder's background Pi, print its socket as JSON, and exit" },
]).action(async ({ background, ...options }) => {
  const launch = { ...options, piArgs: afterDashes };
  if (background) await (await import("./background.ts")).serveInBackground(launch);
  else await (await import("./serve.ts")).serve(launch);
});

withPi(program.command("mcp").description("let a parent agent supervise goals over MCP on stdio"))
  .option("--allow-checks", "accept checks: shell commands that bypass Pi's permission extensions")
  .option("--max-cost <dollars>", "cap the sum of what its goals may spend")
  .option("--cost-window <duration>", "let a goal's cost stop counting this long after it last changed, such as 24h")
  .option("--max-goals <count>", "the most goals that are active at once", wholeNumber, 4)
  .action(async (options) => (await import("../mcp/server.ts")).serveMcp({ ...options, piArgs: afterDashes }));

withOptions(program.command("acp").description("be an editor's agent, over ACP on stdio"), PI_OPTIONS)
  .usage("[options] [-- <Pi's arguments>]")
  .option("--login", "open Pi in this terminal to sign in")
  .action(async (options) => (await import("../acp/server.ts")).serveAcp({ ...options, piArgs: afterDashes }));

program.command("detached-host", { hidden: true }).action(async () => (await import("./detach.ts")).host());

addWorkCommands(program);

function remote(name: RemoteCommand, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .option("--json", "print the result as JSON")
    .option("--cwd <folder>", "find the Pi of this folder")
    .option("--socket <path>", "use this socket");
  return command.action(async () =>
    (await import("./remote.ts")).runRemote(name, [...command.args, ...afterDashes], command.opts()),
  );
}

program.commandsGroup("On a Pi that serves a socket:");
remote("status", "show the goal");
remote("watch", "follow the goal until it stops").option(
  "--after <seq>",
  "begin with the events after this one",
  wholeNumber,
);
withMode(remote("create", "create a goal")).option("--replace", "end an unfinished goal first");
withSpec(remote("update", "change the goal"));
remote("steer", "send a message to whoever works on the goal").argument("[message...]");
remote("pause", "pause the goal");
remote("complete", "mark the goal complete, unverified");
remote("clear", "drop the goal");
remote("skip", "skip the active stage, or a task").argument("[task]");
remote("artifacts", "show a pipeline's plan, and list the documents of a staged goal");
remote("wait", "wait until the goal stops").option("--timeout <duration>", "give up after this long, such as 30s");
remote("workers", "list the workers").option("--stop", "stop those that run");

addTemporalCommands(program);

program.parseAsync(ownArgs).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    return;
  }
  console.error(`goalctl: ${stripControls(messageOf(error))}`);
  const isUsage = error instanceof UsageError || (error instanceof GoalError && error.kind === "invalid_params");
  process.exitCode = isUsage ? EXIT.usage : EXIT.failed;
});
