// The goal that a command acts on.
import { runningIn } from "../../../clients/typescript/attach.ts";
import { GoalError } from "../../protocol/errors.ts";
import { UsageError } from "../../text/options.ts";
import { folderOf } from "../folders.ts";
import { goalNamed, latestGoal, noSuchGoal, type StoredRow } from "../stored/find.ts";

export interface TargetOptions {
  cwd?: string;
  socket?: string;
}

/** Under --no-session a goal is not stored, and only its Pi's socket leads to it. */
export type Target = { row: StoredRow } | { socket: string };

export async function targetOf(name: string | undefined, { cwd: given, socket }: TargetOptions): Promise<Target> {
  if (socket !== undefined && name !== undefined) throw new UsageError("Give an id or --socket, not both.");
  if (socket !== undefined) return { socket };
  const cwd = folderOf(given);
  const row = name === undefined ? latestGoal(cwd) : goalNamed(name, cwd);
  if (row && name !== undefined) return { row };
  const unstored = (await runningIn({ cwd })).find(
    ({ session, goal }) =>
      !session.file && goal?.id.startsWith(name ?? "") && goal.createdAt > (row?.shown.createdAt ?? ""),
  );
  if (unstored) return { socket: unstored.socket };
  if (row) return { row };
  throw name === undefined ? new GoalError("no_goal", `The project in ${cwd} has no goals.`) : noSuchGoal(name);
}
