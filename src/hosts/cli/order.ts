import {
  type CreateParams,
  type GoalClient,
  GoalError,
  type GoalResult,
  type ReopenParams,
  type ResumeParams,
} from "../../../clients/typescript/index.ts";
import { shortId } from "../../text/describe-work.ts";
import type { LaunchOptions } from "../launch.ts";
import { activeGoalIn, getsNewWorktree, startingAlone } from "../stored/rivals.ts";

export type FirstCall = { create: CreateParams } | { resume: ResumeParams } | { reopen: ReopenParams };

/** How to start Pi, the first call to make, and where the report goes. */
export interface Order {
  launch: LaunchOptions;
  /** The session to open. Without it, Pi begins a new one. */
  session?: string;
  first: FirstCall;
  report?: string | undefined;
}

export function launchOptionsOf({ launch, session }: Order): LaunchOptions {
  return session ? { ...launch, piArgs: [...launch.piArgs, "--session", session] } : launch;
}

function call(client: GoalClient, first: FirstCall): Promise<GoalResult> {
  if ("create" in first) return client.create(first.create);
  return "resume" in first ? client.resume(first.resume) : client.reopen(first.reopen);
}

/** The folder that the call would set a model to work in. undefined if that is a new worktree, or no news. */
async function folderTakenBy(client: GoalClient, first: FirstCall): Promise<string | undefined> {
  const { cwd } = client.info.session;
  if ("create" in first) return getsNewWorktree(first.create, cwd) ? undefined : cwd;
  const { goal } = await client.get();
  return goal && goal.status !== "active" ? (goal.workspace?.path ?? cwd) : undefined;
}

/** Makes the call, unless another goal is editing the same files. */
export async function begin(client: GoalClient, first: FirstCall, signal?: AbortSignal): Promise<GoalResult> {
  const folder = await folderTakenBy(client, first);
  const start = async (): Promise<GoalResult> => {
    const rival = folder && activeGoalIn(folder);
    if (rival) {
      const wayOut = "create" in first ? "Add --worktree to work beside it, or wait" : "Wait";
      throw new GoalError(
        "invalid_state",
        `Goal ${shortId(rival.shown.id)} is active in ${rival.workFolder}, and the two would edit the same files. ${wayOut} until it stops.`,
      );
    }
    signal?.throwIfAborted();
    return call(client, first);
  };
  return folder ? startingAlone(folder, start, signal) : start();
}
