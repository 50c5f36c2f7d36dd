// The commands with which to review a goal's work, undo it, and bring it home. None starts a Pi.
import { attach, type DiffResult, type Goal, type GoalClient, GoalError } from "../../../clients/typescript/index.ts";
import {
  describeAccept,
  describeAttempts,
  describeChangedFiles,
  describeDiscard,
  describePatch,
  describeRollback,
  shortId,
} from "../../text/describe-work.ts";
import { UsageError } from "../../text/options.ts";
import { oneLine, stripControls } from "../../text/strings.ts";
import { visible } from "../../text/visible.ts";
import { onEndSignal } from "../launch.ts";
import { allAttempts, reportFileOf, writeReport } from "../report/write.ts";
import { findRow, placed } from "../stored/find.ts";
import { queuesBefore } from "../stored/queues.ts";
import { reach } from "../stored/reach.ts";
import { commandOn, describeEnding } from "./ending.ts";
import { type Answer, printAnswer } from "./output.ts";
import { type TargetOptions, targetOf } from "./target.ts";

interface WorkOptions extends TargetOptions {
  json?: boolean;
  from?: string;
  to?: string;
  paths: string[];
  stat?: boolean;
  raw?: boolean;
  force?: boolean;
  unverified?: boolean;
  out?: string;
}

/** Reads its options first, so that a mistake in them is reported before any goal is opened. */
type Action = (options: WorkOptions) => (client: GoalClient, goal: Goal) => Promise<Answer>;

/** A tree's shortened id may be all digits too, but is longer than any attempt's number. */
function snapshotNamed(text: string): number | string {
  if (/^\d{1,6}$/.test(text)) return Number(text);
  if (/^[\da-f]{7,64}$/i.test(text)) return text;
  throw new UsageError(
    `${JSON.stringify(text)} is neither an attempt's number nor a tree. \`goalctl log\` lists the attempts.`,
  );
}

/** Says which goal it was, since the command may not have named one. */
function about({ id, objective }: Goal, text: string): string {
  return `Goal ${shortId(id)}: ${oneLine(objective, 100)}\n${text}`;
}

/** A program may apply what is piped to it, so line ends stay, and any other change is pointed out. */
function patchForPipe({ patch, truncated }: DiffResult, isRaw: boolean): string {
  const text = isRaw ? patch : patch.split("\r\n").map(visible).join("\r\n");
  if (text !== patch) console.error("goalctl: control characters are shown by name. --raw gives the exact patch.");
  if (truncated) console.error("goalctl: the diff is too large, and some was left out. Name files after --.");
  return text.replace(/\n$/, "");
}

/** A goal's accept brings only its own changes, and a queue may stand on those of others. */
async function acceptEarlierQueues(goal: Goal, cwd: string): Promise<void> {
  for (const { row, goal: earlier } of await queuesBefore(goal, cwd)) {
    if (earlier.outcome?.accepted) continue;
    const client = await reach(findRow(earlier) ?? row, true);
    const result = await client.accept({ goalId: earlier.id }).finally(() => client.close());
    console.error(about(earlier, describeAccept(result)));
  }
}

export const ACTIONS = {
  show: () => async (client, goal) => [
    { goal, seq: client.seq },
    describeEnding(goal, { ...client.info, mostTasks: Infinity }),
  ],
  log: () => async (client, goal) => {
    const result = await allAttempts(client, goal.id);
    return [result, about(goal, describeAttempts(result.attempts, goal.usage.estimated))];
  },
  diff({ from, to, paths, stat, raw = false, json }) {
    const params = {
      ...(from !== undefined && { from: snapshotNamed(from) }),
      ...(to !== undefined && { to: snapshotNamed(to) }),
      ...(paths.length > 0 && { paths }),
    };
    return async (client, goal) => {
      const result = await client.diff({ goalId: goal.id, ...params });
      if (stat || json) return [result, describeChangedFiles(result.files)];
      return [result, process.stdout.isTTY && !raw ? describePatch(result) : patchForPipe(result, raw)];
    };
  },
  rollback({ to, force }) {
    if (to === undefined) throw new UsageError("Give the attempt to go back to, or 0 for the start.");
    const params = { to: snapshotNamed(to), force };
    return async (client, goal) => {
      const result = await client.rollback({ goalId: goal.id, ...params });
      return [result, about(goal, describeRollback(result, commandOn(goal, "rollback")))];
    };
  },
  accept:
    ({ unverified }) =>
    async (client, goal) => {
      if (goal.status === "complete" || unverified) await acceptEarlierQueues(goal, client.info.session.cwd);
      const result = await client.accept({ goalId: goal.id, unverified });
      return [result, about(goal, describeAccept(result))];
    },
  discard: () => async (client, goal) => {
    const result = await client.discard({ goalId: goal.id });
    return [result, about(goal, describeDiscard(result))];
  },
  report({ out = "" }) {
    const file = reportFileOf(out);
    return async (client, goal) => {
      await writeReport(client, goal, file);
      return [{ file }, about(goal, stripControls(`Report: ${file}`))];
    };
  },
} satisfies Record<string, Action>;

export type WorkCommand = keyof typeof ACTIONS;

const CHANGING: WorkCommand[] = ["rollback", "accept", "discard"];

export async function runWork(command: WorkCommand, words: string[], options: WorkOptions): Promise<void> {
  if (command !== "diff" && options.paths.length > 0) throw new UsageError(`${command} takes nothing after --.`);
  if (options.to !== undefined && words.length > 1) throw new UsageError("Give the attempt once.");
  const takesLastWord = command === "rollback" && options.to === undefined;
  const [name] = takesLastWord ? words.slice(0, -1) : words;
  const act = (ACTIONS[command] as Action)(takesLastWord ? { ...options, to: words.at(-1) } : options);

  const target = await targetOf(name, options);
  const client =
    "socket" in target
      ? await attach(target)
      : await reach(command === "show" ? target.row : placed(target.row, options.cwd), CHANGING.includes(command));
  // Closing ends the checks that an accept runs, and leaves the files whole.
  onEndSignal(() => void client.close());
  let answer: Answer;
  try {
    const { goal } = await client.get("row" in target ? { goalId: target.row.shown.id } : {});
    if (!goal) throw new GoalError("no_goal", "This session has no goal.");
    answer = await act(client, goal);
  } finally {
    // Before anything is printed, so that a pager does not keep the goal locked.
    await client.close();
  }
  printAnswer(answer, options.json);
}
