// The commands that work with or without a running Pi.
import type { Command } from "commander";
import { CRITERION_OPTIONS, LIMIT_OPTIONS } from "../../text/option-table.ts";
import { afterDashes, FOLLOW_OPTIONS, PI_OPTIONS, wholeNumber, withOptions } from "./options.ts";
import type { WorkCommand } from "./work.ts";

const ID = "a goal's id, the start of one, or a session file (default: the folder's latest goal)";

export function addWorkCommands(program: Command): void {
  const onGoal = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument("[id]", ID)
      .option("--cwd <folder>", "find the goal of this folder")
      .option("--socket <path>", "use the goal of the Pi with this socket")
      .option("--json", "print JSON");

  const work = (name: WorkCommand, description: string): Command => {
    const command = onGoal(name, description);
    return command.action(async () =>
      (await import("./work.ts")).runWork(name, command.args, { ...command.opts(), paths: afterDashes }),
    );
  };

  const goOn = (name: "resume" | "reopen", description: string): Command => {
    const command = onGoal(name, description)
      .usage("[id] [message] [options] [-- <Pi's arguments>]")
      .argument("[message...]")
      .option("--message <text>", "the message, if it could be taken for an id");
    return withOptions(command, [...LIMIT_OPTIONS, ...PI_OPTIONS, ...FOLLOW_OPTIONS]).action(async () =>
      (await import("./go-on.ts")).goOn(name, command.args, { ...command.opts(), piArgs: afterDashes }),
    );
  };

  program.commandsGroup("On any goal, with or without a running Pi:");
  program
    .command("list")
    .description("list the Pis that serve a socket, or with --all this project's goals")
    .option("--all", "list this project's goals, running or not, newest first")
    .option("--everywhere", "list the goals of every project")
    .option("--limit <count>", "list at most this many goals", wholeNumber)
    .option("--cwd <folder>", "list the goals of this folder's project")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./list.ts")).runList(options));
  work("show", "show a goal, and what can be done next");
  work("log", "list a goal's attempts, with their times and costs");
  work("diff", "show what a goal changed")
    .usage("[id] [options] [-- <paths>]")
    .option("--from <attempt>", "an attempt's number, or a tree (default: 0, the start)")
    .option("--to <attempt>", "an attempt's number, or a tree (default: the end)")
    .option("--stat", "list the files only")
    .option("--raw", "leave control characters as they are, for git apply");
  work("rollback", "put the goal's files back as they were after an attempt")
    .usage("[id] <attempt> [options]")
    .argument("[attempt]", "an attempt's number, 0 for the start, or a tree")
    .option("--to <attempt>", "the same, as an option")
    .option("--force", "also overwrite files that you changed after the goal stopped");
  work("accept", "bring a worktree's result into your checkout").option(
    "--unverified",
    "accept a goal that is not complete",
  );
  work("discard", "remove a goal, with the worktree and the branch that it made");
  work("report", "write a goal's report").requiredOption("--out <file>", "a .json, .md or .html file");
  goOn("resume", "go on with a stopped goal").option("--allow-signal", "let the last verdict's integrity signal pass");
  withOptions(goOn("reopen", "give a complete goal more to do"), CRITERION_OPTIONS);
  program
    .command("prune")
    .description("remove old goals' folders, snapshots and merged worktrees")
    .argument("[id...]", "only these goals, whatever their age")
    .option("--older-than <duration>", "goals that last changed longer ago than this, or 0 for all", "30d")
    .option("--everywhere", "the goals of every project")
    .option("--yes", "remove them without asking")
    .option("--force", "also remove work that exists nowhere else")
    .option("--cwd <folder>", "prune this folder's project")
    .option("--json", "print JSON")
    .action(async (names, options) => (await import("./prune.ts")).prune(names, options));
}
