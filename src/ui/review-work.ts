// The subcommands that show a goal's work, undo it, or take it.
import type { DiffParams, Goal } from "../protocol/types.ts";
import { budgetOf, stateOf } from "../text/describe.ts";
import {
  describeAccept,
  describeAttempts,
  describeChangedFiles,
  describeDiscard,
  describePatch,
  describeRollback,
} from "../text/describe-work.ts";
import { UsageError } from "../text/options.ts";
import { oneLine } from "../text/strings.ts";
import type { CommandContext } from "./context.ts";
import { confirmInTerminal, isTerminal } from "./dialogs.ts";
import { OWN_OPTIONS } from "./names.ts";
import { showPatchInOverlay } from "./overlay.ts";
import { ownWords } from "./own-words.ts";
import { parseArguments } from "./typing/arguments.ts";
import { insideQuotes, wordsOf } from "./typing/words.ts";

const LOG_ATTEMPTS = 30;
const FILES_IN_A_QUESTION = 10;
const UNCHANGED = "Nothing was changed.";

/** An attempt's number, or a tree, which has at least seven digits. */
function snapshotIn(word = ""): number | string | undefined {
  if (/^\d{1,6}$/.test(word)) return Number(word);
  return /^[\da-f]{7,64}$/.test(word) ? word : undefined;
}

export async function log({ call }: CommandContext, goal: Goal): Promise<string> {
  const after = Math.max(0, goal.usage.attempts - LOG_ATTEMPTS);
  const { attempts } = await call("goal/attempts", { goalId: goal.id, after });
  return [
    ...(after > 0 ? [`The last ${LOG_ATTEMPTS} attempts. goalctl log shows all.`] : []),
    describeAttempts(attempts, goal.usage.estimated),
    `Now: ${stateOf(goal)} · ${budgetOf(goal)}`,
  ].join("\n");
}

/** One number is that attempt's own changes. Two snapshots are the ends of a range. The rest are paths. */
export function diffParams(rest: string): DiffParams {
  const words = wordsOf(rest).map(({ text }) => insideQuotes(text) ?? text);
  const first = snapshotIn(words[0]);
  const second = first === undefined ? undefined : snapshotIn(words[1]);
  const others = words.slice([first, second].filter((given) => given !== undefined).length);
  if (others[0] !== "--" && others.some((word) => word.startsWith("--")))
    throw new UsageError("diff takes no options.");
  const paths = others.filter((word) => word !== "--");
  const isOneAttempt = typeof first === "number" && first > 0 && second === undefined;
  const [from, to] = isOneAttempt ? [first - 1, first] : [first, second];
  return { ...(from !== undefined && { from }), ...(to !== undefined && { to }), ...(paths.length > 0 && { paths }) };
}

export async function diff(context: CommandContext, rest: string, goal: Goal): Promise<string> {
  const result = await context.call("goal/diff", { goalId: goal.id, ...diffParams(rest) });
  const summary = describeChangedFiles(result.files, 50);
  if (result.files.length === 0) return summary;
  if (!isTerminal(context)) return `${summary}\n\n${describePatch(result)}`;
  await showPatchInOverlay(context.ui, summary.split("\n", 1).join(), describePatch(result));
  return summary;
}

export async function rollback(context: CommandContext, rest: string, goal: Goal): Promise<string> {
  const { text, options } = parseArguments(rest, OWN_OPTIONS.rollback);
  const to = snapshotIn(text.replace(/^(to )?(attempt )?/, ""));
  if (to === undefined) throw new UsageError("Give an attempt's number from /goal log, or 0 for the start.");
  const goalId = goal.id;
  if (isTerminal(context)) {
    const { files } = await context.call("goal/diff", { goalId, from: to });
    const point = to === 0 ? "at the start" : typeof to === "number" ? `after attempt ${to}` : `in ${to}`;
    const forced = options.force ? "\nYour own later changes to these files are overwritten too." : "";
    const details = `Since then: ${describeChangedFiles(files, FILES_IN_A_QUESTION)}${forced}`;
    if (!(await confirmInTerminal(context, `Put the files back as they were ${point}?`, details))) return UNCHANGED;
  }
  const result = await context.call("goal/rollback", { goalId, to, ...(options.force && { force: true }) });
  return describeRollback(result, "/goal rollback");
}

export async function accept(context: CommandContext, rest: string, goal: Goal): Promise<string> {
  const { text, options } = parseArguments(rest, OWN_OPTIONS.accept);
  if (text) throw new UsageError("accept takes only --unverified.");
  const { unverified = false } = options;
  if (!goal.workspace) throw new UsageError("This goal has no worktree. Its changes are in your checkout already.");
  if (goal.status !== "complete" && !unverified)
    throw new UsageError("The goal is not complete. To take its work as it is: /goal accept --unverified");
  const goalId = goal.id;
  if (isTerminal(context) && !goal.outcome?.accepted) {
    const details = describeChangedFiles((await context.call("goal/diff", { goalId })).files, FILES_IN_A_QUESTION);
    const question = `Commit the goal's ${unverified ? "unverified " : ""}work on your current branch?`;
    if (!(await confirmInTerminal(context, question, details))) return UNCHANGED;
  }
  return describeAccept(await context.call("goal/accept", { goalId, unverified }));
}

export async function discard(context: CommandContext, goal: Goal): Promise<string> {
  const { id, objective, workspace } = goal;
  const effect = workspace
    ? `If it made the worktree ${workspace.path} and the branch ${workspace.branch}, they are removed.`
    : "Its changes stay in your files. /goal rollback 0 would take them back first.";
  if (!(await confirmInTerminal(context, "Discard the goal?", `${oneLine(ownWords(objective), 300)}\n${effect}`)))
    return UNCHANGED;
  return describeDiscard(await context.call("goal/discard", { goalId: id }));
}
