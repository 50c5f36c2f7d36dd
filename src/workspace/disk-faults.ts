import { GoalError } from "../protocol/errors.ts";

/** A refusal by the operating system, such as a full disk, is no bug of ours. `what` says what failed. */
export async function reportingDiskFaults<T>(what: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new GoalError("unavailable", `${what}: ${error.message}`);
  }
}
