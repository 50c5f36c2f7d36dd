import {
  type CreateParams,
  type GoalClient,
  GoalError,
  type GoalResult,
  type Mode,
  type ReopenParams,
  type ResumeParams,
} from "../../../clients/typescript/index.ts";
import type { LaunchOptions } from "../launch.ts";
import { activeGoalIn, changesFolder, describeClash, startingAlone } from "../stored/rivals.ts";

export type FirstCall = { create: CreateParams } | { resume: ResumeParams } | { reopen: ReopenParams };

/** How to start Pi, the first call to make, and where the report goes. */
export interface Order {
  launch: LaunchOptions;
  /** The session to open. Without it, Pi begins a new one. */
  session?: string;
  first: FirstCall;
  report?: string | undefined;
  /** A backlog serves a socket in the foreground too, for `goalctl queue` and `skip`. */
  isBacklog?: boolean;
}

export function launchOptionsOf({ launch, session }: Pick<Order, "launch" | "session">): LaunchOptions {
  return session ? { ...launch, piArgs: [...launch.piArgs, "--session", session] } : launch;
}

function call(client: GoalClient, first: FirstCall): Promise<GoalResult> {
  if ("create" in first) return client.create(first.create);
  return "resume" in first ? client.resume(first.resume) : client.reopen(first.reopen);
}

/** The folder whose files the call would have changed. undefined if that is a new worktree, or no news. */
async function claimOf(client: GoalClient, first: FirstCall): Promise<{ folder: string; mode?: Mode } | undefined> {
  const { cwd } = client.info.session;
  if ("create" in first)
    return (await changesFolder(first.create, cwd)) ? { folder: cwd, mode: first.create.mode } : undefined;
  const { goal } = await client.get();
  return goal && goal.status !== "active" ? { folder: goal.workspace?.path ?? cwd, mode: goal.mode } : undefined;
}

/** Makes the call, unless another goal is editing the same files. */
export async function begin(client: GoalClient, first: FirstCall, signal?: AbortSignal): Promise<GoalResult> {
  const { folder, mode } = (await claimOf(client, first)) ?? {};
  const start = async (): Promise<GoalResult> => {
    const rival = folder && activeGoalIn(folder);
    if (rival) {
      const wayOut = "create" in first ? "Add --worktree to work beside it, or wait" : "Wait";
      throw new GoalError("invalid_state", `${describeClash(rival, mode)} ${wayOut} until it stops.`);
    }
    signal?.throwIfAborted();
    return call(client, first);
  };
  return folder ? startingAlone(folder, start, signal) : start();
}
