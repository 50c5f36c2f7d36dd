// Keeps the goal in step with Pi's session tree: forks, and moves within one session.
import type { Engine } from "../controller/engine.ts";
import { folderOfSession } from "../os/paths.ts";
import type { ExtensionAPI, ExtensionContext } from "../pi/api.ts";
import { currentBranch } from "../pi/session-tree.ts";
import type { Session } from "../protocol/types.ts";
import { forkGoal } from "../store/fork.ts";
import type { Journal } from "../store/journal.ts";

/** A fork starts with the goal as it stood at the point that it was made from. */
export async function inheritGoal(
  engine: Engine,
  ctx: ExtensionContext,
  folder: string,
  isFork: boolean,
): Promise<void> {
  const header = ctx.sessionManager.getHeader();
  if (!header?.parentSession || engine.ports.store.exists()) return;
  const branch = currentBranch(ctx, Date.parse(header.timestamp), isFork);
  const past = forkGoal(folderOfSession(header.parentSession), folder, branch);
  if (past) await engine.moveTo(past);
}

export function followSessionTree(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  { engine, store, session }: { engine: Engine; store: Journal; session: Session },
): void {
  const { ledger } = engine;
  pi.on("session_tree", async () => {
    // Looked up first: stopping the goal writes a record at the new point.
    const past = store.exists() && !engine.isReader ? store.goalOn(currentBranch(ctx, Date.now(), true)) : undefined;
    if (past !== undefined) await engine.moveTo(past);
    ledger.announce({ method: "session/changed", params: { session, goal: ledger.view(), seq: ledger.seq } });
  });
}
