// What the goal has changed in its workspace.
import type { GoalState } from "../goal/state.ts";
import type { Outcome, Reason } from "../protocol/types.ts";
import type { Fingerprints } from "./ports.ts";
import { type Parts, workspaceOf } from "./step.ts";

const FILES_LISTED = 5000;

export async function baseOf({ ports, ledger }: Parts, cwd: string): Promise<GoalState["base"]> {
  const head = await ports.git.head(cwd);
  if (!head) return null;
  const dirty = await ports.git.changedFrom(cwd, head.commit);
  const prints = JSON.stringify(await ports.files.fingerprints(cwd, dirty));
  return { commit: head.commit, dirtyFile: dirty.length > 0 ? ledger.keep("files.json", prints) : null };
}

/** null outside git. The user's earlier uncommitted work is not the goal's. */
export async function changedFiles({ ports, ledger }: Parts, goal: GoalState): Promise<string[] | null> {
  if (!goal.base) return null;
  const cwd = workspaceOf(goal, ports);
  const before: Fingerprints = goal.base.dirtyFile ? JSON.parse(ledger.kept(goal.base.dirtyFile)) : {};
  const now = await ports.files.fingerprints(cwd, Object.keys(before), before);
  const candidates = new Set([...(await ports.git.changedFrom(cwd, goal.base.commit)), ...Object.keys(before)]);
  return [...candidates]
    .filter((path) => !Object.hasOwn(before, path) || before[path]?.content !== now[path]?.content)
    .sort();
}

/** Never rejects: a goal must be able to stop even where its workspace is gone. */
export async function outcomeOf(parts: Parts, goal: GoalState, reason: Reason): Promise<Outcome> {
  const files = await changedFiles(parts, goal).catch(() => null);
  return {
    summary: goal.report || reason.message,
    baseCommit: goal.base?.commit ?? null,
    changedFiles: files?.slice(0, FILES_LISTED) ?? null,
  };
}
