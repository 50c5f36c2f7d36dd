// /goal and its subcommands.
import { withoutHidden } from "../goal/hidden.ts";
import { GoalError } from "../protocol/errors.ts";
import type { Goal } from "../protocol/types.ts";
import { describeGoal, describeWorker } from "../text/describe.ts";
import { describeRows } from "../text/describe-work.ts";
import { givenSpec } from "../text/given-spec.ts";
import { CRITERION_OPTIONS, LIMIT_OPTIONS } from "../text/option-table.ts";
import { limitsFrom, specFrom, UsageError } from "../text/options.ts";
import { oneLine } from "../text/strings.ts";
import type { CommandContext } from "./context.ts";
import { confirm, isTerminal } from "./dialogs.ts";
import { editGoal } from "./edit-goal.ts";
import { helpText, USAGE } from "./help.ts";
import { OWN_OPTIONS, type Subcommand } from "./names.ts";
import { ownWords } from "./own-words.ts";
import * as work from "./review-work.ts";
import { settingsCommand } from "./settings-command.ts";
import { withSkill } from "./skills.ts";
import { placeOf, startGoal } from "./start-goal.ts";
import { type Arguments, parseArguments } from "./typing/arguments.ts";
import { doubtAbout, type Standing, splitSubcommand } from "./typing/subcommands.ts";

const TAKES_NOTHING: Subcommand[] = ["status", "pause", "complete", "clear", "log", "discard", "list", "help"];

const MOST_TASKS = 100;

function standingOf(goal: Goal | null): Standing {
  if (!goal) return "none";
  return goal.status === "complete" ? "complete" : "unfinished";
}

function start(context: CommandContext, { text, options }: Arguments): Promise<string> {
  const { objective, ...spec } = givenSpec(withSkill(context.pi, text), options, placeOf(context));
  if (!objective) throw new UsageError("Give an objective, or --file.");
  return startGoal(context, { ...spec, objective }, { offersCheck: options.file === undefined });
}

/** For text that began with no subcommand, and may be a slip for one. */
async function startUnlessSlip(context: CommandContext, typed: Arguments, standing: Standing): Promise<string> {
  const doubt = typed.text && doubtAbout(typed.text, standing);
  if (!doubt) return start(context, typed);
  const shown = oneLine(typed.text, 200);
  if (!isTerminal(context) || standing === "unfinished")
    throw new UsageError(`There is no /goal ${shown}. ${doubt} To make that the objective, use /goal start ${shown}`);
  const isMeant = await confirm(context, `Start a goal with the objective "${shown}"?`, doubt);
  return isMeant ? start(context, typed) : "Nothing was started.";
}

async function resume({ call, pi }: CommandContext, rest: string, goal: Goal): Promise<string> {
  const { text, options } = parseArguments(rest, [...LIMIT_OPTIONS, ...OWN_OPTIONS.resume]);
  await call("goal/resume", {
    goalId: goal.id,
    ...limitsFrom(options),
    ...(text && { message: withSkill(pi, text) }),
    ...(options.allowSignal && { allowSignal: true }),
  });
  return text ? "Goal resumed, with your message." : "Goal resumed.";
}

async function steer({ call, pi }: CommandContext, message: string, goal: Goal): Promise<string> {
  if (!message) throw new UsageError("Give a message for whoever works on the goal.");
  const { status } = (await call("goal/steer", { goalId: goal.id, message: withSkill(pi, message) })).goal;
  return status === "active"
    ? "Message sent."
    : "Message saved. The goal has stopped, and reads it after /goal resume.";
}

async function reopen(context: CommandContext, rest: string, goal: Goal): Promise<string> {
  const { text, options } = parseArguments(rest, [...CRITERION_OPTIONS, ...LIMIT_OPTIONS]);
  if (!text) throw new UsageError("Say what else must be done: /goal reopen <message>.");
  const { criteria, limits } = specFrom("", options, placeOf(context).findTestCommand);
  const message = withSkill(context.pi, text);
  await context.call("goal/reopen", {
    goalId: goal.id,
    message,
    ...(criteria && { criteria }),
    ...(limits && { limits }),
  });
  return "Goal reopened.";
}

function status({ engine, hasUI }: CommandContext, goal: Goal | null): string {
  // A model may be what reads print mode's output.
  const shown = goal && { ...(hasUI ? goal : withoutHidden(goal)), objective: ownWords(goal.objective) };
  return [describeGoal(shown, MOST_TASKS), ...engine.workers.live().map(describeWorker)].join("\n");
}

async function run(context: CommandContext, text: string): Promise<string> {
  const { call } = context;
  // Reading is left out, since this is the way out of a damaged journal.
  const { goal } = text === "clear" ? { goal: null } : await call("goal/get", {});
  const { subcommand, rest } = splitSubcommand(text, standingOf(goal));
  if (!subcommand) return startUnlessSlip(context, parseArguments(rest), standingOf(goal));
  if (rest && TAKES_NOTHING.includes(subcommand)) throw new UsageError(`${subcommand} takes no options.`);
  const current = (): Goal => {
    if (goal) return goal;
    throw new GoalError("no_goal", "This session has no goal. /goal list shows those of other sessions.");
  };
  switch (subcommand) {
    case "start":
      return start(context, parseArguments(rest));
    case "status":
      return status(context, goal);
    case "edit":
      return editGoal(context, rest, current());
    case "steer":
      return steer(context, rest, current());
    case "resume":
      return resume(context, rest, current());
    case "reopen":
      return reopen(context, rest, current());
    case "pause":
    case "complete":
      return `Goal ${(await call(`goal/${subcommand}`, {})).goal.status.replace("_", " ")}.`;
    case "clear":
      return (await call("goal/clear", {})).cleared ? "Goal cleared." : "No goal.";
    case "log":
      return goal ? work.log(context, goal) : "No goal.";
    case "diff":
      return work.diff(context, rest, current());
    case "rollback":
      return work.rollback(context, rest, current());
    case "accept":
      return work.accept(context, rest, current());
    case "discard":
      return goal ? work.discard(context, goal) : "No goal.";
    case "list":
      return describeRows((await call("goal/list", {})).goals);
    case "settings":
      return settingsCommand(context, rest);
    case "help":
      return helpText();
  }
}

export function goalCommand(context: CommandContext, text: string): Promise<string> {
  return run(context, text).catch((error: unknown) => {
    throw error instanceof UsageError ? new UsageError(`${error.message}\n${USAGE}`) : error;
  });
}
