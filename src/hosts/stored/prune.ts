// Removes what old goals have left behind: their folders, their snapshots and their worktrees.
import { existsSync, rmSync } from "node:fs";
import { uncancellable } from "../../controller/ports/workspace.ts";
import type { RemoveOptions } from "../../controller/ports/worktrees.ts";
import type { GoalState } from "../../goal/state.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import type { GoalRow, Worktree } from "../../protocol/types.ts";
import { journalOf } from "../../store/archive.ts";
import { isWithin, projectOf } from "../../store/project.ts";
import { allRows, folderOfRow, holderOfRow, type StoredRow } from "../../store/rows.ts";
import { somePaths } from "../../text/describe-work.ts";
import { snapshots } from "../../workspace/snapshots/index.ts";
import { onlyCopies, type WorkInSnapshots } from "../../workspace/snapshots/only-copies.ts";
import { worktrees } from "../../workspace/worktrees/index.ts";

export interface PrunePlan {
  goal: GoalRow;
  folder: string;
  /** Set if the goal made one, and it is still there. */
  worktree: Worktree | null;
  /** Whether a Pi has the goal open. Nothing removes such a goal. */
  isInUse: boolean;
  /** In words, what would be lost with it. */
  losses: string[];
  /** Throws if the goal has come into use since. */
  remove(force: boolean): Promise<void>;
}

/** The goals that last changed before `time`, discarded ones too. Without `cwd`, those of every project. */
export function goalsOlderThan(time: number, cwd: string | undefined): StoredRow[] {
  const rows = [...allRows(cwd === undefined ? undefined : projectOf(cwd))];
  return rows.filter(({ shown }) => Date.parse(shown.updatedAt) <= time);
}

function isInUse(row: StoredRow): boolean {
  return holderOfRow(row) !== undefined && journalOf(row.shown.session).state.goal?.key === row.key;
}

/** The goal's last state, and the work that matters: the user's at the start and after each stop, and the result. */
function readPast(row: StoredRow): { goal: GoalState | undefined; steps: WorkInSnapshots["steps"] } {
  const steps: WorkInSnapshots["steps"] = [];
  let goal: GoalState | undefined;
  for (const next of journalOf(row.shown.session).statesOf(row.key)) {
    const [before, now] = [goal?.trees, next.trees];
    if (now && now.start !== before?.start) steps.push({ from: next.startCommit, to: now.start });
    else if (now?.latestBy === "user" && before && now.latest !== before.latest)
      steps.push({ from: before.latest, to: now.latest });
    goal = next;
  }
  // To discard a goal is to say that its result may go.
  if (goal?.trees && !row.isDiscarded) steps.push({ from: goal.trees.base, to: goal.trees.latest });
  return { goal, steps };
}

/** The worktree that the goal made, unless a later goal works in it. */
function ownWorktree(row: StoredRow, goal: GoalState | undefined): Worktree | null {
  const worktree = goal?.ownsWorkspace && !row.isDiscarded ? goal.workspace : null;
  if (!worktree) return null;
  const usesIt = ({ key, shown, workFolder }: StoredRow): boolean =>
    key !== row.key && shown.createdAt > row.shown.createdAt && isWithin(workFolder, worktree.path);
  return [...allRows(row.project)].some(usesIt) ? null : worktree;
}

function removeOptionsOf({ key, outcome, trees, result, ownsBranch, workspace }: GoalState): RemoveOptions {
  return {
    accepted: outcome?.accepted && trees ? (result ?? { tree: trees.latest }) : undefined,
    // A branch that the user named, as a backlog's is, stays.
    deleteBranch: ownsBranch && workspace?.branch === `goal/${key}`,
  };
}

interface Holdings extends Pick<PrunePlan, "worktree" | "losses"> {
  options?: RemoveOptions;
}

async function holdingsOf(row: StoredRow): Promise<Holdings> {
  const { cwd } = row.shown;
  if (!existsSync(cwd)) throw new Error(`its folder, ${cwd}, is gone or has moved`);
  const { goal, steps } = readPast(row);
  if (!goal) throw new Error("its journal is gone");
  const checkout = uncancellable(cwd);
  if (!(await snapshots.isPossible(checkout))) return { worktree: null, losses: [] };

  const worktree = ownWorktree(row, goal);
  const options = removeOptionsOf(goal);
  const contents = worktree && (await worktrees.inspect(checkout, worktree, options.accepted));
  const loose = contents ? [...contents.uncommitted, ...contents.ignored] : [];
  const doomedBranch = options.deleteBranch ? worktree?.branch : undefined;
  const place = { ...checkout, owner: { key: row.key, folder: folderOfRow(row) }, coversRepository: true };
  const files = await onlyCopies(place, { steps, startCommit: goal.startCommit, doomedBranch });
  const saved = !row.isDiscarded && (await worktrees.savedFiles(folderOfRow(row)));
  const losses = [
    saved && `its tasks left ignored files in ${saved}`,
    contents?.hasUnmergedCommits && `branch ${worktree?.branch} is not merged`,
    loose.length > 0 && `its worktree has uncommitted files: ${somePaths(loose)}`,
    files.length > 0 && `your checkout and its commits lack work that it has in ${somePaths(files)}`,
  ];
  return { worktree, options, losses: losses.filter((loss) => typeof loss === "string") };
}

async function remove(row: StoredRow, { worktree, options }: Holdings, force: boolean): Promise<void> {
  if (isInUse(row)) throw new GoalError("locked", "a Pi has opened it");
  const checkout = uncancellable(row.shown.cwd);
  if (worktree && (await worktrees.remove(checkout, worktree, { ...options, force })).kept)
    throw new GoalError("invalid_state", "its worktree has changed");
  if (existsSync(checkout.cwd) && (await snapshots.isPossible(checkout))) await snapshots.forget(checkout, row.key);
  // Last, so that a prune which is cut short can be run again.
  rmSync(folderOfRow(row), { recursive: true, force: true });
}

/** Looks at what the goal holds, and changes nothing. */
export async function planPrune(row: StoredRow): Promise<PrunePlan> {
  const isUsed = isInUse(row);
  const holdings: Holdings = isUsed
    ? { worktree: null, losses: [] }
    : await holdingsOf(row).catch((error: unknown) => ({
        worktree: null,
        losses: [`what it holds cannot be checked: ${messageOf(error)}`],
      }));
  const { worktree, losses } = holdings;
  return {
    goal: row.shown,
    folder: folderOfRow(row),
    worktree,
    isInUse: isUsed,
    losses,
    remove: (force) => remove(row, holdings, force),
  };
}
