import type { Branch } from "../store/journal.ts";
import { type ExtensionContext, MESSAGE_TYPE, textOf } from "./api.ts";

/** The path to Pi's current leaf. Nothing after `until` counts, and the root only `withRoot`. */
export function currentBranch({ sessionManager }: ExtensionContext, until: number, withRoot: boolean): Branch {
  const entries = sessionManager.getBranch();
  const ids = [null, ...entries.map(({ id }) => id)];
  const branch: Branch = new Map(
    ids.map((id, index) => [id, Math.min(until, Date.parse(entries[index]?.timestamp ?? "") || Infinity)]),
  );
  if (!withRoot) branch.delete(null);
  return branch;
}

/** The text of what the goal has said on the current branch since this entry. */
export function goalMessagesFrom({ sessionManager }: ExtensionContext, firstId: string): string {
  const entries = sessionManager.getBranch();
  const first = entries.findIndex(({ id }) => id === firstId);
  return (first < 0 ? [] : entries.slice(first))
    .flatMap((entry) =>
      entry.type === "custom_message" && entry.customType === MESSAGE_TYPE ? [textOf(entry.content)] : [],
    )
    .join("\n");
}
