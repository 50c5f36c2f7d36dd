// Puts a goal that another machine stored into this one's clone, so that a plain resume goes on with it.
// It stays the same goal: its start, baseline, protected files, steers and counts are those that it always had.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { GoalEvent } from "../../goal/events.ts";
import { because } from "../../goal/reasons.ts";
import { reduce, reduceAll } from "../../goal/reducer.ts";
import { spentBudget } from "../../goal/rules.ts";
import type { GoalState, Role } from "../../goal/state.ts";
import { begunTasks } from "../../goal/tasks/queue.ts";
import { folderOfSession } from "../../os/paths.ts";
import type { Reason, Usage } from "../../protocol/types.ts";
import { journalOf } from "../../store/archive.ts";
import type { Journal } from "../../store/journal.ts";
import { digest } from "../../text/strings.ts";
import { files } from "../../workspace/fingerprints.ts";
import { runGit } from "../../workspace/git/run.ts";
import { snapshots } from "../../workspace/snapshots/index.ts";
import { worktrees } from "../../workspace/worktrees/index.ts";
import type { Clone } from "./clone.ts";
import { type Parcel, unpackObjects, writeFiles } from "./parcel.ts";

/** An active goal that nobody works on here, as stopped at its last snapshot. */
export function stoppedFor(goal: GoalState, reason: Reason): GoalState {
  if (goal.reason) return goal;
  const at = goal.updatedAt;
  const outcome = { summary: goal.report || reason.message, baseCommit: goal.startCommit, changedFiles: null };
  return reduceAll(goal, [
    ...begunTasks(goal).map(([id]): GoalEvent => ({ type: "taskLeft", id, tree: undefined, at })),
    { type: "attemptClosed", at },
    { type: "stopped", reason, outcome, at },
  ]);
}

/** Adds what the last worker spent after it had last pushed its state. */
function withSpend(goal: GoalState, usage: Usage | undefined): GoalState {
  if (!usage) return goal;
  const spent = { ...goal.spent };
  for (const role of Object.keys(spent) as Role[]) {
    if (usage.byRole[role].tokens > spent[role].tokens) spent[role] = usage.byRole[role];
  }
  const isEstimated = goal.isEstimated || usage.estimated === true;
  return { ...goal, spent, isEstimated, turns: Math.max(goal.turns, usage.turns) };
}

/**
 * A resume takes whatever differs from the stop for the user's own edits, and trusts them. No user edits a worker's
 * files, so the new worktree is noted as the goal left it, with every change in it the goal's own.
 */
async function inNewWorktree(clone: Clone, journal: Journal, goal: GoalState): Promise<GoalState> {
  const { workspace, trees, startCommit, protection } = goal;
  if (!workspace || !trees || !startCommit) return goal;
  const request = { branch: workspace.branch, commit: startCommit, tree: trees.latest };
  const { worktree } = await worktrees.open(clone.checkout, request);
  const home = {
    ...clone.checkout,
    owner: { key: goal.key, folder: clone.privateFolderOf(goal) },
    coversRepository: true,
  };
  const place = { ...home, cwd: worktree.path };
  // Secrets that --include named are in the checkout, and in no snapshot.
  await snapshots.restoreSecrets(place, (await snapshots.take(home)).tree);
  const { tree } = await snapshots.take(place);
  const moved = reduceAll(goal, [
    { type: "worktreeOpened", workspace: worktree, isNew: true },
    { type: "treesNoted", trees: { ...trees, latest: tree, latestBy: "goal" } },
  ]);
  if (!protection) return moved;

  const paths = Object.keys(JSON.parse(journal.readFile(protection.baselineFile) ?? ""));
  const prints = JSON.stringify(await files.fingerprints(place, paths));
  const atStopFile = `${digest(prints)}-files.json`;
  journal.writeFile(atStopFile, prints);
  return reduce(moved, { type: "protectionNoted", protection: { ...protection, atStopFile } });
}

export async function relocate(
  clone: Clone,
  parcel: Parcel,
  { usage, isPaused }: { usage: Usage | undefined; isPaused: boolean },
): Promise<void> {
  await unpackObjects(clone.top, parcel);
  const input = parcel.refs.map(([name, object]) => `update ${name} ${object}\n`).join("");
  await runGit(clone.top, ["update-ref", "--stdin"], { input });
  writeFiles(folderOfSession(clone.sessionFile), parcel.session);
  const journal = journalOf(clone.sessionFile);
  const stored = journal.state.goal;
  if (!stored) return;
  mkdirSync(clone.privateFolderOf(stored), { recursive: true, mode: 0o700 });
  writeFiles(join(clone.privateFolderOf(stored), "integrity"), parcel.integrity);

  let goal = withSpend(await inNewWorktree(clone, journal, stored), usage);
  const wasWorking = !goal.reason || goal.reason.code === "interrupted";
  if (wasWorking) {
    const reason = spentBudget(goal, Date.now()) ?? because(isPaused ? "requested" : "interrupted");
    goal = { ...stoppedFor(goal, reason), reason, isHandedOver: reason.code === "interrupted" };
  }
  // Outside the snapshots, a resume takes what was written after the stop for the user's: here, the whole worktree.
  goal = { ...goal, statusChangedAt: Date.now() + 1 };
  journal.append({ ...journal.state, goal }, wasWorking ? { method: "goal/updated" } : undefined, false);
}
