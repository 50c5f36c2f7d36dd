import { GoalError } from "../../../protocol/errors.ts";
import { oneLine } from "../../../text/strings.ts";

/** Refuses a mode that commits while `files`, the user's own uncommitted work, would be swept along. */
export function assertNothingUncommitted(files: string[], cwd: string): void {
  if (files.length === 0) return;
  const names = oneLine(files.join(", "), 300);
  throw new GoalError(
    "invalid_state",
    `This goal makes commits, and ${cwd} holds uncommitted work of yours: ${names}. Commit or stash it first.`,
  );
}
