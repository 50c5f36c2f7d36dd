import type { Prompt } from "../controller/ports/agents.ts";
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

/** `message`, less the images that the context still holds. A copy at each restart would outgrow a request. */
export function withoutKnownImages({ sessionManager }: ExtensionContext, message: Prompt): Prompt {
  if (!message.images?.length) return message;
  const entries = sessionManager.getBranch();
  const compaction = entries.findLast((entry) => entry.type === "compaction");
  const firstKept = entries.findIndex(({ id }) => id === compaction?.firstKeptEntryId || id === compaction?.id);
  const known = entries
    .slice(Math.max(firstKept, 0))
    .flatMap((entry) => (entry.type === "custom_message" && Array.isArray(entry.content) ? entry.content : []))
    .flatMap((part) => (part.type === "image" ? [part.data] : []));
  return { ...message, images: message.images.filter(({ data }) => !known.includes(data)) };
}
