import type { Branch } from "../store/journal.ts";
import type { ExtensionContext } from "./api.ts";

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
