// goalctl prune: says what it will remove, asks, and removes it.
import { createInterface } from "node:readline/promises";
import { messageOf } from "../../protocol/errors.ts";
import { EXIT } from "../../protocol/exit-codes.ts";
import { shortId } from "../../text/describe-work.ts";
import { plural } from "../../text/figures.ts";
import { durationMs, UsageError } from "../../text/options.ts";
import { oneLine, stripControls } from "../../text/strings.ts";
import { folderOf } from "../folders.ts";
import { goalNamed, noSuchGoal, type StoredRow } from "../stored/find.ts";
import { goalsOlderThan, type PrunePlan, planPrune } from "../stored/prune.ts";
import { printJson } from "./output.ts";

interface PruneOptions {
  olderThan: string;
  everywhere?: boolean;
  yes?: boolean;
  force?: boolean;
  cwd?: string;
  json?: boolean;
}

function chosen(names: string[], { olderThan, everywhere, cwd }: PruneOptions): StoredRow[] {
  const here = folderOf(cwd);
  const ageMs = olderThan === "0" ? 0 : durationMs(olderThan);
  if (ageMs === undefined)
    throw new UsageError(`--older-than needs a duration such as 7d, or 0, not ${JSON.stringify(olderThan)}.`);
  if (names.length === 0) return goalsOlderThan(Date.now() - ageMs, everywhere ? undefined : here);
  return names.map((name) => {
    const row = goalNamed(name, here, { withDiscarded: true });
    if (!row) throw noSuchGoal(name);
    return row;
  });
}

function describePlan({ goal, folder, worktree, isInUse, losses }: PrunePlan, goes: boolean): string {
  const details = goes
    ? [
        `its snapshots, and ${folder}`,
        ...(worktree ? [`its worktree ${worktree.path} (${worktree.branch})`] : []),
        ...losses.map((loss) => `LOST: ${loss}`),
      ]
    : [...(isInUse ? ["a Pi has it open"] : []), ...losses];
  const title = `${shortId(goal.id)} (${goal.status.replace("_", " ")}): ${oneLine(goal.objective, 60)}`;
  return stripControls([`${goes ? "Remove" : "Keep"} ${title}`, ...details].join("\n  "));
}

async function isConfirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout, terminal: false });
  const answer = await terminal.question(`${question} [y/N] `);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function prune(names: string[], options: PruneOptions): Promise<void> {
  const { yes, force = false, json } = options;
  const say = (text: string): void => void (json || console.log(text));
  const goes = ({ isInUse, losses }: PrunePlan): boolean => !isInUse && (force || losses.length === 0);
  const plans: PrunePlan[] = [];
  for (const row of chosen(names, options)) {
    const plan = await planPrune(row);
    say(describePlan(plan, goes(plan)));
    plans.push(plan);
  }
  if (plans.length === 0) say(`No goal is older than ${options.olderThan}. --older-than sets another age.`);
  if (plans.some((plan) => !plan.isInUse && !goes(plan)))
    say("--force also removes goals that hold work which exists nowhere else.");

  const going = plans.filter(goes);
  const removed = new Set<PrunePlan>();
  if (going.length > 0 && (yes || (!json && (await isConfirmed(`Remove ${plural(going.length, "goal")}?`))))) {
    for (const plan of going) {
      try {
        await plan.remove(force);
        removed.add(plan);
      } catch (error) {
        console.error(stripControls(`goalctl: goal ${shortId(plan.goal.id)} was not removed: ${messageOf(error)}`));
        process.exitCode = EXIT.failed;
      }
    }
    say(`Removed ${plural(removed.size, "goal")}.`);
  } else if (going.length > 0) say("Nothing was removed. --yes removes them without asking.");
  if (json) printJson({ goals: plans.map((plan) => ({ ...plan, removable: goes(plan), removed: removed.has(plan) })) });
}
