// The unified diff between two trees, with a fair share of the room for each file.
import { isUtf8 } from "node:buffer";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { DiffOptions, FileDiff } from "../../controller/ports/snapshots.ts";
import type { GitOptions } from "../git/run.ts";
import { DIFF_TREE, existingTree, parseChanges, RAW, statusOf, type TreeChange, withoutIndex } from "./changes.ts";
import { narrowedTo, records, within } from "./names.ts";
import { type GoalRepository, git } from "./repository.ts";
import { PRIVATE_FOLDER } from "./state.ts";

const PATCH = ["--patch", "--binary", "--unified=3", "--no-color", "--no-ext-diff", "--no-textconv"];
/** No line of a file's content can look like this, since each begins with a sign or a space. */
const NEXT_FILE = Buffer.from("\ndiff --git ");

interface Patch {
  /** Its start, as far as it may be shown. */
  parts: Buffer[];
  size: number;
}

/** The most bytes that each may have, so that the small ones are whole and all fit. */
function fairShare(patches: Patch[], { maxBytes, maxFileBytes }: DiffOptions): number {
  const sizes = patches.map(({ size }) => Math.min(size, maxFileBytes)).sort((one, other) => one - other);
  let room = maxBytes;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(room / (sizes.length - index));
    if (size > share) return share;
    room -= size;
  }
  return maxFileBytes;
}

/** Splits git's output into `sections`, and holds about twice `maxBytes` at most. An undefined section is dropped. */
function patchCollector(sections: (Patch | undefined)[], patches: Patch[], options: DiffOptions) {
  let share = Math.min(options.maxFileBytes, options.maxBytes);
  let held = 0;
  let section = 0;
  let carried: Buffer = Buffer.alloc(0);

  const add = (bytes: Buffer): void => {
    const patch = sections[section];
    if (!patch) return;
    const kept = Buffer.from(bytes.subarray(0, Math.max(0, share - patch.size)));
    patch.size += bytes.length;
    if (kept.length > 0) patch.parts.push(kept);
    held += kept.length;
    if (held <= 2 * options.maxBytes) return;
    // More output can only make the share smaller.
    share = Math.min(share, fairShare(patches, options));
    for (const each of patches) each.parts = [Buffer.concat(each.parts, Math.min(each.size, share))];
    held = options.maxBytes;
  };
  const onOutput = (chunk: Buffer): void => {
    let rest = Buffer.concat([carried, chunk]);
    for (let end = rest.indexOf(NEXT_FILE); end >= 0; end = rest.indexOf(NEXT_FILE)) {
      add(rest.subarray(0, end + 1));
      section++;
      rest = rest.subarray(end + 1);
    }
    // The next header may begin at the end of this chunk.
    add(rest.subarray(0, -NEXT_FILE.length));
    carried = rest.subarray(-NEXT_FILE.length);
  };
  return { onOutput, finish: (): void => add(carried) };
}

function shown({ parts, size }: Patch, share: number): Pick<FileDiff, "patch" | "isCut"> {
  let bytes = Buffer.concat(parts).subarray(0, share);
  if (bytes.length < size) {
    // A part of a binary patch is of no use, and nor is a part of a line.
    const binary = bytes.indexOf("\nGIT binary patch\n");
    bytes = bytes.subarray(0, (binary >= 0 ? binary : bytes.lastIndexOf("\n")) + 1);
  }
  // Text in another encoding can be read here, but not applied.
  const patch = isUtf8(bytes) ? bytes.toString() : bytes.toString().replaceAll("\ufffd", "?");
  return { patch, isCut: bytes.length < size || !isUtf8(bytes) };
}

/** Git shows a file that became a link, or the reverse, as one removal and one addition. */
function sectionCount({ before, after }: TreeChange): number {
  return before && after && before.mode.slice(0, 2) !== after.mode.slice(0, 2) ? 2 : 1;
}

/** Git runs in an empty work tree, where no .gitattributes can hide a file's text by calling it binary. */
function plainGit(repository: GoalRepository): (args: string[], options?: GitOptions) => Promise<Buffer> {
  const cwd = join(repository.store, "empty");
  mkdirSync(cwd, PRIVATE_FOLDER);
  const env = { ...withoutIndex(repository).env, GIT_DIR: repository.gitDir, GIT_WORK_TREE: cwd };
  const config = ["core.attributesFile=/dev/null", "core.quotePath=false", "diff.suppressBlankEmpty=false"];
  return (args, options) => git({ cwd, signal: repository.signal }, args, { ...options, env, config });
}

/** The paths in a patch start at the root, which is what `git apply` expects in any folder. */
export async function diff(
  repository: GoalRepository,
  from: string,
  to: string,
  options: DiffOptions,
): Promise<FileDiff[]> {
  const { paths = [repository.scope] } = options;
  const trees = [await existingTree(repository, from), await existingTree(repository, to)];
  if (trees[0] === trees[1] || paths.length === 0) return [];
  const [isAsked, isInScope] = [within(paths), within([repository.scope])];
  const run = plainGit(repository);
  const compared = [...trees, ...narrowedTo(paths)];

  const listing = await run([...DIFF_TREE, ...RAW, "--numstat", ...compared]);
  const changes = parseChanges(listing);
  const counts = records(listing).slice(changes.length * 2);
  const files = changes.map((change, index) => {
    const [added = 0, removed = 0] = (counts[index] ?? "").split("\t", 2).map((count) => Number(count) || 0);
    const isWanted = isAsked(change.path) && isInScope(change.path);
    const patch: Patch | undefined = isWanted ? { parts: [], size: 0 } : undefined;
    return { change, added, removed, patch };
  });

  const sections = files.flatMap(({ change, patch }) => Array<Patch | undefined>(sectionCount(change)).fill(patch));
  const patches = files.flatMap(({ patch }) => patch ?? []);
  const { onOutput, finish } = patchCollector(sections, patches, options);
  if (patches.length > 0) await run([...DIFF_TREE, ...PATCH, ...compared], { onOutput });
  finish();
  const share = fairShare(patches, options);
  return files.flatMap(({ change, added, removed, patch }) =>
    patch ? { path: change.path, status: statusOf(change), added, removed, ...shown(patch, share) } : [],
  );
}
