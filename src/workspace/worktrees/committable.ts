// Which changes between two snapshots belong in a commit.
import { basename } from "node:path";
import type { LeftOut } from "../../protocol/types.ts";
import type { TreeChange } from "../snapshots/changes.ts";
import { within } from "../snapshots/names.ts";
import { entriesOf, MODE, streamBlobs } from "../snapshots/objects.ts";
import { toCaller } from "../snapshots/repository.ts";
import { isHugeFile, looksLikeSecret, SECRET_HEAD_BYTES } from "../snapshots/rules.ts";
import { dependencyFolderOf } from "./dependencies.ts";
import type { Repository } from "./git.ts";
import { isWithin, stepsTo } from "./paths.ts";
import { declaredSubmodules } from "./submodules.ts";
import { byPath, differences } from "./trees.ts";

export interface SortedChanges {
  committable: TreeChange[];
  /** Changes to the files of submodules that `commit` has. */
  inSubmodules: TreeChange[];
  /** Paths are from the top of the repository. */
  leftOut: LeftOut[];
}

/** The size and the first bytes of each blob, by its id. */
async function blobsOf(repository: Repository, ids: string[]): Promise<Map<string, { size: number; head: Buffer }>> {
  const blobs = ids.map((id) => ({ id, size: 0, head: Buffer.alloc(0) }));
  await streamBlobs(repository, ids, (index, part) => {
    const blob = blobs[index];
    if (!blob) return;
    if (blob.size < SECRET_HEAD_BYTES) blob.head = Buffer.concat([blob.head, part.subarray(0, SECRET_HEAD_BYTES)]);
    blob.size += part.length;
  });
  return new Map(blobs.map((blob) => [blob.id, blob]));
}

/** What `commit` already tracks is never left out. A snapshot holds the rest only if someone has staged it. */
export async function sortChanges(
  repository: Repository,
  commit: string,
  from: string,
  to: string,
): Promise<SortedChanges> {
  const [changes, tracked, files, declaredBefore, declared] = await Promise.all([
    differences(repository, from, to),
    entriesOf(repository, commit),
    entriesOf(repository, to),
    declaredSubmodules(repository, commit),
    declaredSubmodules(repository, to),
  ]);
  const known = new Set([...tracked.keys()].flatMap(stepsTo));
  const gitlinks = [...tracked].filter(([, { mode }]) => mode === MODE.submodule).map(([path]) => path);
  const submodules = gitlinks.filter((path) => declared.includes(path) || !declaredBefore.includes(path));
  const newSubmodules = declared.filter((path) => !known.has(path));
  const isInSubmodule = within(submodules);
  const isEnvironment = (folder: string): boolean => files.has(`${folder}/pyvenv.cfg`) || basename(folder) === ".venv";
  const newBlobs = changes.flatMap(({ path, after }) =>
    after && after.mode !== MODE.submodule && !tracked.has(path) ? after.id : [],
  );
  const blobs = await blobsOf(repository, newBlobs);

  const reasonToLeave = ({ path, after }: TreeChange): LeftOut | undefined => {
    if (!after || tracked.has(path)) return undefined;
    const nested = after.mode === MODE.submodule ? path : newSubmodules.find((folder) => isWithin(path, folder));
    if (nested) return { path: nested, why: "repository" };
    const folder = dependencyFolderOf(path, isEnvironment);
    if (folder && !known.has(folder)) return { path: folder, why: "dependencies" };
    const blob = blobs.get(after.id);
    if (looksLikeSecret(path, blob?.head)) return { path, why: "secret" };
    return isHugeFile(blob?.size ?? 0) ? { path, why: "huge" } : undefined;
  };

  const sorted: SortedChanges = { committable: [], inSubmodules: [], leftOut: [] };
  // A snapshot has a submodule's files in place of its gitlink.
  for (const change of changes.filter(({ path }) => !submodules.includes(path))) {
    const leftOut = reasonToLeave(change);
    if (isInSubmodule(change.path)) sorted.inSubmodules.push(change);
    else if (leftOut) sorted.leftOut.push(leftOut);
    else sorted.committable.push(change);
  }
  return sorted;
}

/** Each path once, as seen from the caller's folder. */
export function named(repository: Repository, leftOut: LeftOut[]): LeftOut[] {
  return [...byPath(leftOut).values()].map(({ path, why }) => ({ path: toCaller(repository, path), why }));
}
