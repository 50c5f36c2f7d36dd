// What the goal has changed in its workspace.

import type { GoalState } from "../../goal/state.ts";
import type { Outcome, Reason } from "../../protocol/types.ts";
import type { Fingerprints } from "../ports/workspace.ts";
import { uncancellable } from "../ports/workspace.ts";
import { type ControllerContext, workspaceOf } from "../step.ts";

const FILES_LISTED = 5000;

export async function baseOf({ ports, ledger }: ControllerContext, cwd: string): Promise<GoalState["base"]> {
  const head = await ports.git.head(uncancellable(cwd));
  if (!head) return null;
  const dirty = await ports.git.changedFrom(uncancellable(cwd), head.commit);
  const prints = JSON.stringify(await ports.files.fingerprints(uncancellable(cwd), dirty));
  return { commit: head.commit, dirtyFile: dirty.length > 0 ? ledger.putBlob("files.json", prints) : null };
}

/** null outside git. The user's earlier uncommitted work is not the goal's. */
export async function changedFiles({ ports, ledger }: ControllerContext, goal: GoalState): Promise<string[] | null> {
  if (!goal.base) return null;
  const cwd = workspaceOf(goal, ports);
  const before: Fingerprints = goal.base.dirtyFile ? JSON.parse(ledger.getBlob(goal.base.dirtyFile)) : {};
  const now = await ports.files.fingerprints(uncancellable(cwd), Object.keys(before), before);
  const candidates = new Set([
    ...(await ports.git.changedFrom(uncancellable(cwd), goal.base.commit)),
    ...Object.keys(before),
  ]);
  return [...candidates]
    .filter((path) => !Object.hasOwn(before, path) || before[path]?.content !== now[path]?.content)
    .sort();
}

/** Never rejects: a goal must be able to stop even where its workspace is gone. */
export async function outcomeOf(context: ControllerContext, goal: GoalState, reason: Reason): Promise<Outcome> {
  const files = await changedFiles(context, goal).catch(() => null);
  return {
    summary: goal.report || reason.message,
    baseCommit: goal.base?.commit ?? null,
    changedFiles: files?.slice(0, FILES_LISTED) ?? null,
  };
}
