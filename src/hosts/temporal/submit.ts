// goalctl run --temporal: checks the goal, pushes its start, and starts its workflow.
import { randomUUID } from "node:crypto";
import { uncancellable } from "../../controller/ports/workspace.ts";
import type { Call, GoalSpec } from "../../protocol/types.ts";
import { validating } from "../../protocol/validate.ts";
import { UsageError } from "../../text/options.ts";
import { oneLine } from "../../text/strings.ts";
import { type SpecOptions, wholeSpec } from "../cli/spec.ts";
import { folderOf } from "../folders.ts";
import { HEARTBEAT_SEC, TASK_QUEUE } from "./contract.ts";
import { Mirror, queuedGoal } from "./mirror.ts";
import { Remote, startRef } from "./remote.ts";
import { placeInRepository, startingSnapshot, urlsOf } from "./send.ts";
import type { Server } from "./server.ts";

export interface SubmitOptions extends SpecOptions {
  model?: string;
  remote?: string;
  include?: string[];
  heartbeat?: string;
  taskQueue?: string;
}

const SHORTEST_HEARTBEAT_SEC = 2;
/** The order is in the history once for each shift, and the server refuses a payload of 2 MB. */
const MOST_SPEC_BYTES = 500_000;

/** The spec, and apart from it the revision to start from, which only this machine can resolve. */
async function specOf(words: string[], options: SubmitOptions): Promise<{ spec: GoalSpec; base: string | undefined }> {
  const spec = wholeSpec(words, options);
  await validating((async () => {}) as unknown as Call)("goal/create", spec);
  queuedGoal("", { spec }, 0);
  if (Buffer.byteLength(JSON.stringify(spec)) > MOST_SPEC_BYTES)
    throw new UsageError("A goal on Temporal may have at most 500 kB.");
  if (typeof spec.worktree !== "object") return { spec, base: undefined };
  const { base, copy, ...worktree } = spec.worktree;
  if (copy?.length)
    throw new UsageError("Ignored files never travel, so --copy does not go with --temporal. Use --setup.");
  return { spec: { ...spec, worktree }, base };
}

export async function submit(server: Server, words: string[], options: SubmitOptions): Promise<Mirror> {
  const { remote: name = "origin", include = [], model, taskQueue = TASK_QUEUE } = options;
  const heartbeatSec = Number(options.heartbeat ?? HEARTBEAT_SEC);
  if (!Number.isInteger(heartbeatSec) || heartbeatSec < SHORTEST_HEARTBEAT_SEC)
    throw new UsageError(`--heartbeat needs a whole number of seconds, at least ${SHORTEST_HEARTBEAT_SEC}.`);
  const { spec, base } = await specOf(words, options);
  const place = uncancellable(folderOf(options.cwd));
  const urls = await urlsOf(place, name);
  if (!urls)
    throw new UsageError(
      `--temporal needs a git repository with the remote ${JSON.stringify(name)}. Add it, or name another with --remote.`,
    );
  const { commit, leftOut, submodules } = await startingSnapshot(place, { include, base });

  const id = randomUUID();
  const remote = new Remote(place, urls.own);
  await remote.refsOf(id);
  await remote.push([{ ref: startRef(id), commit, expected: "" }]);
  try {
    await server.start(
      { id, spec, remote: urls.shared, model, heartbeatSec, ...(await placeInRepository(place)) },
      taskQueue,
    );
  } catch (error) {
    await remote.forget(id);
    throw error;
  }
  if (leftOut.length > 0)
    console.error(
      `goalctl: untracked files that were not sent (${leftOut.length}; see --include): ${oneLine(leftOut.join(", "), 1000)}`,
    );
  if (submodules.length > 0)
    console.error(
      `goalctl: uncommitted work was not sent from these submodules: ${oneLine(submodules.join(", "), 1000)}`,
    );
  return new Mirror(server, await server.standing(id), urls.own);
}
