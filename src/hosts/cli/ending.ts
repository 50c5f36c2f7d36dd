// What goalctl says of a goal at the end: its verdict, the model's summary, and the commands that come next.
import type { Goal, ReasonCode, Session } from "../../protocol/types.ts";
import { describeGoal } from "../../text/describe.ts";
import { isAwaitingApproval, tasksOf } from "../../text/describe-tasks.ts";
import { shortId } from "../../text/describe-work.ts";
import { stripControls, truncate } from "../../text/strings.ts";
import { baseOf } from "../stored/queues.ts";
import { shellWords } from "./output.ts";

const SUMMARY_CHARS = 2000;

/** What a resume needs for each reason, beyond the goal's id. */
const TO_RESUME: Partial<Record<ReasonCode, string>> = {
  cost: "--cost DOLLARS",
  tokens: "--tokens COUNT",
  deadline: "--for TIME",
  needs_input: '"YOUR ANSWER"',
};

export interface Ending {
  session: Session;
  /** The options with which the goal's Pi was started, as shell words. */
  piOptions?: string;
  mostTasks?: number;
}

export function commandOn({ id }: Goal, command: string): string {
  return shellWords(["goalctl", command, shortId(id)]);
}

function nextCommands(goal: Goal, { session, piOptions }: Ending): [command: string, purpose: string][] {
  const { status, reason, outcome, verdict } = goal;
  // A linked worktree that Pi runs in is the user's own checkout.
  const workspace = goal.workspace && goal.workspace.path !== session.cwd;
  const on = (command: string, ...more: (string | number | undefined)[]): string =>
    [commandOn(goal, command), ...more].filter(Boolean).join(" ");
  if (!reason) return [[on("diff"), "see the changes so far"]];
  if (isAwaitingApproval(goal))
    return [
      [on("resume", piOptions), "carry out the plan"],
      [on("resume", '"WHAT TO CHANGE"', piOptions), "send it back to the planner"],
      [on("discard"), "drop it"],
    ];
  const isComplete = status === "complete";
  const hasLanded = goal.mode === "backlog" && tasksOf(goal).some(({ commit }) => commit);
  const hasChanges = Boolean(outcome?.changedFiles?.length);
  const awaitsAccept = workspace && hasChanges && !outcome?.accepted;
  const hasSignal = verdict?.criteria.some(({ id, state }) => id === "integrity" && state !== "met");
  const all: [unknown, string, string][] = [
    [hasChanges, on("diff"), "see the changes"],
    [awaitsAccept && baseOf(goal), `goalctl diff ${baseOf(goal)}`, "see the earlier queue's, which accept brings too"],
    [awaitsAccept && isComplete, on("accept"), "bring them into your checkout"],
    [awaitsAccept && !isComplete && hasLanded, on("accept", "--unverified"), "take the tasks that have landed"],
    [outcome?.bestAttempt, on("rollback", outcome?.bestAttempt), "go back to the best attempt"],
    [!isComplete, on("resume", TO_RESUME[reason.code], piOptions), "go on"],
    [!isComplete && hasSignal, on("resume", "--allow-signal", piOptions), "go on, and let the integrity signal pass"],
    [isComplete, on("reopen", '"WHAT ELSE"', piOptions), "ask for more"],
    [goal.usage.attempts > 0, on("report", "--out report.html"), "write a report"],
    [workspace && !outcome?.accepted, on("discard"), "remove the goal and its worktree"],
  ];
  return all.flatMap(([applies, command, purpose]) => (applies ? [[command, purpose]] : []));
}

function describeNext(goal: Goal, ending: Ending): string {
  const commands = nextCommands(goal, ending);
  const width = Math.max(...commands.map(([command]) => command.length).filter((length) => length <= 50), 0);
  return ["Next:", ...commands.map(([command, purpose]) => `  ${command.padEnd(width)}  # ${purpose}`)].join("\n");
}

export function describeEnding(goal: Goal | null, ending: Ending): string {
  if (!goal) return describeGoal(goal);
  const summary = goal.outcome?.summary !== goal.reason?.message && goal.outcome?.summary.trim();
  const parts = [
    describeGoal(goal, ending.mostTasks),
    summary && `The model's summary:\n${truncate(summary, SUMMARY_CHARS).replace(/^(?=.)/gm, "  ")}`,
    // Under --no-session the goal ends with its Pi.
    ending.session.file && describeNext(goal, ending),
  ];
  return stripControls(parts.filter(Boolean).join("\n\n"));
}
