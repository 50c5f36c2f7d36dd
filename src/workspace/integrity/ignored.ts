// Tests and configuration that no snapshot holds: git ignores them, or they lie in a nested repository.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { inSlices } from "../snapshots/disk.ts";
import { generatedFolderOf } from "../snapshots/rules.ts";
import {
  isExpectation,
  isInTestFolder,
  isMakefile,
  isManifest,
  isRunnerConfig,
  isTest,
  shadowsRunner,
} from "./kinds.ts";
import { type Originals, read, type StoredFile } from "./loose-files.ts";
import { withOriginalParts } from "./parts/index.ts";
import { isCheckWord } from "./scripts/own-script.ts";
import type { Comparison } from "./selection.ts";
import { load, nameOf, store } from "./store.ts";

/** By path. The name is "" for a file that is too big to keep. */
export type IgnoredFiles = Record<string, StoredFile>;

const TEST_CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|sh|bats)$/;

/** Whether a runner would pick the file up by itself. Compiled tests are a build's output. */
function isPickedUp({ cwd }: SnapshotPlace, path: string): boolean {
  const generated = generatedFolderOf(path);
  if (generated && !isInTestFolder(generated) && !path.endsWith(".py")) return false;
  const isTestCode = isTest(path) && TEST_CODE.test(path);
  if (!(isTestCode || isRunnerConfig(path) || shadowsRunner(path) || isManifest(path))) return false;
  const source = path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
  return source === path || !existsSync(join(cwd, source));
}

/** A script or a test's expectation matters only if the baseline had it. Any other data is taken for a run's output. */
function isWorthKeeping(place: SnapshotPlace, path: string): boolean {
  if (isPickedUp(place, path)) return true;
  if (generatedFolderOf(path)) return false;
  return isMakefile(path) || (isTest(path) ? isExpectation(path) : isCheckWord(basename(path)) && TEST_CODE.test(path));
}

export async function keepIgnored(place: SnapshotPlace, untracked: string[]): Promise<IgnoredFiles> {
  const kept = new Map<string, IgnoredFiles[string]>();
  await inSlices(
    place,
    untracked.filter((path) => isWorthKeeping(place, path)),
    (path) => {
      const file = read(place, path);
      if (file) kept.set(path, [file.content ? store(place, file.content) : "", file.mode]);
    },
  );
  return Object.fromEntries(kept);
}

/** The files outside the baseline's snapshot that changed, and the new ones that the later snapshot lacks too. */
export async function changedIgnored(
  place: SnapshotPlace,
  kept: IgnoredFiles,
  untracked: string[],
  { before, now, trace }: Comparison,
): Promise<string[]> {
  const isUsed = (path: string): boolean => isPickedUp(place, path) || (isMakefile(path) && trace.scripts.has(path));
  const appeared = untracked.filter((path) => !Object.hasOwn(kept, path) && !now.has(path) && isUsed(path));
  const changed: string[] = [];
  await inSlices(place, [...Object.keys(kept), ...appeared], (path) => {
    const name = kept[path]?.[0];
    if (name === "" || before.has(path)) return;
    const content = read(place, path)?.content;
    if (content && isManifest(path)) {
      const text = content.toString();
      if (withOriginalParts(path, name ? load(place, name) : "", text) === text) return;
    }
    // A file that has come into the snapshot is left out with the new ones, so it must be laid again.
    if (!content || nameOf(content) !== name || now.has(path)) changed.push(path);
  });
  return changed.sort();
}

/** What each of the `changed` files is put back to. A manifest keeps what has nothing to do with tests. */
export function originalsOf(place: SnapshotPlace, kept: IgnoredFiles, changed: string[]): Originals {
  const originalOf = (path: string): StoredFile | undefined => {
    const now = isManifest(path) ? read(place, path) : undefined;
    if (!now?.content) return kept[path];
    const name = kept[path]?.[0];
    const text = withOriginalParts(path, name ? load(place, name) : "", now.content.toString());
    return [store(place, Buffer.from(text)), now.mode];
  };
  return new Map(changed.map((path) => [path, originalOf(path)]));
}
