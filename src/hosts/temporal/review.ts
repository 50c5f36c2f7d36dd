// Reads and accepts a goal's work in the user's own repository, through a controller on a copy of its journal.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { openStoredSession } from "../../bootstrap/stored-controller.ts";
import { uncancellable } from "../../controller/ports/workspace.ts";
import { because } from "../../goal/reasons.ts";
import { folderOfSession } from "../../os/paths.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { MethodName, Params, Result } from "../../protocol/types.ts";
import { journalOf } from "../../store/archive.ts";
import { tryGit } from "../../workspace/git/run.ts";
import { snapshots } from "../../workspace/snapshots/index.ts";
import type { Mirror } from "./mirror.ts";
import { unpackObjects, writeFiles } from "./parcel.ts";
import { stoppedFor } from "./relocate.ts";
import { Remote, startRef } from "./remote.ts";

export async function review<M extends MethodName>(
  mirror: Mirror,
  cwd: string,
  method: M,
  params: Params<M>,
): Promise<Result<M>> {
  const { parcel, standing } = mirror;
  if (!parcel) {
    const why = mirror.receipt
      ? "The goal has been accepted, so its snapshots are gone. Its work is in your checkout."
      : "No worker has begun the goal yet.";
    throw new GoalError("unavailable", why);
  }
  const { ok, stdout } = await tryGit(uncancellable(cwd), ["rev-parse", "--show-toplevel"]);
  if (!ok) throw new GoalError("unavailable", `Run this in a clone of ${standing.notice.remote}.`);
  const top = uncancellable(stdout.replace(/\n$/, ""));
  await new Remote(top, mirror.url).fetch(startRef(standing.notice.id));
  await unpackObjects(top, parcel);

  const home = mkdtempSync(join(mirror.folder, "review-"));
  const file = join(home, "session.jsonl");
  writeFiles(folderOfSession(file), parcel.session);
  const journal = journalOf(file);
  const { goal } = journal.state;
  if (!goal) throw new GoalError("no_goal", "The goal is gone.");
  // The goal's worktree and its processes are another machine's.
  journal.append({ goal: stoppedFor(goal, because("interrupted")), workers: {} }, undefined, false);
  // So the copy never joins this machine's list of goals.
  process.env.PI_GOALCTL_HOME = home;
  const { folder = "" } = await mirror.server.orderOf(standing.workflowId);
  const controller = openStoredSession({
    cwd: join(top.cwd, join("/", folder)).replace(/\/$/, ""),
    file,
    isTrusted: false,
  });
  try {
    const { result, error } = JSON.parse(
      (await controller.endpoint(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }))) ?? "",
    );
    if (error) throw GoalError.fromJSON(error);
    return result;
  } finally {
    await controller.close();
    await snapshots.forget(top, goal.key);
  }
}
