// What the goal has changed in its workspace.

import type { GoalState } from "../../goal/state.ts";
import type { Outcome, Reason } from "../../protocol/types.ts";
import type { ControllerContext } from "../context.ts";
import { workspaceOf } from "../context.ts";
import { orElse } from "../failures.ts";
import type { Fingerprints, Place } from "../ports/workspace.ts";

const FILES_LISTED = 5000;

export async function baseOf({ ports, ledger }: ControllerContext, place: Place): Promise<GoalState["base"]> {
  const head = await ports.git.head(place);
  if (!head) return null;
  const dirty = await ports.git.changedFrom(place, head.commit);
  const prints = JSON.stringify(await ports.files.fingerprints(place, dirty));
  return { commit: head.commit, dirtyFile: dirty.length > 0 ? ledger.putBlob("files.json", prints) : null };
}

/** null outside git. The user's earlier uncommitted work is not the goal's. */
export async function changedFiles(context: ControllerContext, goal: GoalState): Promise<string[] | null> {
  const { ports, ledger } = context;
  if (!goal.base) return null;
  const place = workspaceOf(context, goal);
  const before: Fingerprints = goal.base.dirtyFile ? JSON.parse(ledger.getBlob(goal.base.dirtyFile)) : {};
  const now = await ports.files.fingerprints(place, Object.keys(before), before);
  const candidates = new Set([...(await ports.git.changedFrom(place, goal.base.commit)), ...Object.keys(before)]);
  return [...candidates]
    .filter((path) => !Object.hasOwn(before, path) || before[path]?.content !== now[path]?.content)
    .sort();
}

/** Never rejects: a goal must be able to stop even where its workspace is gone. */
export async function outcomeOf(context: ControllerContext, goal: GoalState, reason: Reason): Promise<Outcome> {
  const files = await orElse(context.ports, changedFiles(context, goal), null);
  return {
    summary: goal.report || reason.message,
    baseCommit: goal.base?.commit ?? null,
    changedFiles: files?.slice(0, FILES_LISTED) ?? null,
  };
}
