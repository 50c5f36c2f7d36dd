// Tells a failure of the world, such as git's or the disk's, from a bug of ours.
import { GoalError, messageOf } from "../protocol/errors.ts";
import type { Reason } from "../protocol/types.ts";
import type { Ports } from "./ports/index.ts";

/** The repository that held the goal's snapshots is gone. */
export class SnapshotsLost extends GoalError {
  constructor(cwd: string) {
    const cause = `The folder ${cwd} or its git repository (.git) was deleted or replaced.`;
    super("unavailable", `${cause} Put it back if you can. A resume goes on from the files as they are then.`);
  }
}

/** Ports throw a GoalError, and Node's own errors name the system call that failed. */
export function isExpected(error: unknown): boolean {
  return error instanceof GoalError || (error instanceof Error && "syscall" in error);
}

/** The protocol's error for whatever was thrown. A bug is logged. */
export function refusalFor({ logBug }: Ports, error: unknown): GoalError {
  if (error instanceof GoalError) return error;
  if (isExpected(error)) return new GoalError("unavailable", messageOf(error));
  const message = `pi-goalctl hit a bug of its own: ${messageOf(error)}. The stack is in ${logBug(error)}`;
  return new GoalError("internal_error", message);
}

/** Why the goal stops after a step has thrown this. */
export function reasonFor(ports: Ports, error: unknown): Reason {
  const { kind, message } = refusalFor(ports, error);
  if (kind === "internal_error") return { code: "internal_error", message };
  if (error instanceof SnapshotsLost) return { code: "setup_error", message };
  const code = kind === "storage_failed" ? "storage_error" : "worker_error";
  return { code, message: `${message} Fix the cause, then resume.` };
}

/** For what a goal can do without: `fallback` if it fails. A bug is still logged. */
export function orElse<T, F>(ports: Ports, action: Promise<T>, fallback: F): Promise<T | F> {
  return action.catch((error: unknown) => {
    if (!isExpected(error) && !(error instanceof DOMException)) ports.logBug(error);
    return fallback;
  });
}
