import { createLog, describeGoal, describeWorker } from "../text/describe.ts";
import { addedTo, specFrom, UsageError } from "../text/options.ts";
import { oneLine, stripControls } from "../text/strings.ts";
import type { CommandContext } from "./context.ts";
import { type GoalArgs, parseGoalArgs, splitSubcommand, USAGE } from "./goal-args.ts";
import { settingsCommand } from "./settings-command.ts";
import { startGoal } from "./start-goal.ts";

const LOG_LINES = 60;
/** More than enough events for that many lines. */
const LOG_EVENTS = 200;

async function edit(context: CommandContext, { objective, options }: GoalArgs): Promise<string> {
  const { goal } = await context.call("goal/get", {});
  const { mode, worktree, ...change } = addedTo(goal ?? {}, specFrom(objective, options));
  if (mode) throw new UsageError("A goal's mode cannot change. Start a new goal.");
  if (goal && Object.keys(change).length === 0) {
    if (!context.hasUI) throw new UsageError("Give the new objective or an option.");
    const shown = stripControls(goal.objective);
    const edited = await context.ui.editor("Edit the objective", shown);
    if (edited === undefined || edited === shown) return "The goal is unchanged.";
    change.objective = edited;
  }
  await context.call("goal/update", { ...change, ...(goal && { goalId: goal.id, ifRevision: goal.revision }) });
  return change.objective && goal
    ? `Goal updated. Its objective was: ${oneLine(goal.objective, 1000)}`
    : "Goal updated.";
}

async function log({ call }: CommandContext): Promise<string> {
  const linesOf = createLog();
  const lines: string[] = [];
  const { seq } = await call("goal/get", {});
  for (let after = Math.max(0, seq - LOG_EVENTS); after < seq; ) {
    const { events } = await call("goal/events", { after });
    lines.push(...events.flatMap(linesOf));
    after = events.at(-1)?.params.seq ?? seq;
  }
  return lines.slice(-LOG_LINES).join("\n") || "Nothing has happened yet.";
}

async function run(context: CommandContext, text: string): Promise<string> {
  const { call } = context;
  // Before anything is read, since this is the way out of a damaged journal.
  if (text === "clear") return (await call("goal/clear", {})).cleared ? "Goal cleared." : "No goal.";
  const { goal } = await call("goal/get", {});
  const { subcommand, rest } = splitSubcommand(text, !!goal && goal.status !== "complete");
  if (subcommand === "settings") return settingsCommand(context, rest);
  const args = parseGoalArgs(rest);
  if (subcommand === "edit") return edit(context, args);
  if (subcommand === "start") {
    if (!args.objective) throw new UsageError("Give an objective.");
    return startGoal(context, { ...specFrom("", args.options), objective: args.objective });
  }
  if (subcommand === "resume") {
    const { limits, ...others } = specFrom("", args.options);
    if (Object.keys(others).length > 0)
      throw new UsageError("resume takes only --tokens, --cost, --for and --no-deadline.");
    await call("goal/resume", { ...(limits && { limits }), ...(args.objective && { message: args.objective }) });
    return "Goal resumed.";
  }
  if (rest) throw new UsageError(`${subcommand} takes no options.`);
  switch (subcommand) {
    case "pause":
    case "complete":
      return `Goal ${(await call(`goal/${subcommand}`, {})).goal.status.replace("_", " ")}.`;
    case "log":
      return log(context);
    default:
      return [describeGoal(goal), ...context.engine.workers.live().map(describeWorker)].join("\n");
  }
}

export function goalCommand(context: CommandContext, text: string): Promise<string> {
  return run(context, text).catch((error: unknown) => {
    throw error instanceof UsageError ? new UsageError(`${error.message}\n${USAGE}`) : error;
  });
}
