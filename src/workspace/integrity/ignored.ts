// Tests and configuration that no snapshot holds: git ignores them, or they lie in a nested repository.
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { OriginalTests } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { shellWord } from "../../text/shell.ts";
import { inSlices } from "../snapshots/disk.ts";
import { attemptGit } from "../snapshots/repository.ts";
import { generatedFolderOf, looksLikeSecret } from "../snapshots/rules.ts";
import { isExpectation, isInTestFolder, isMakefile, isRunnerConfig, isTest, shadowsRunner } from "./kinds.ts";
import { isManifest, withOriginalParts } from "./parts/index.ts";
import { isCheckWord } from "./scripts/own-script.ts";
import { load, nameOf, store, storedPath } from "./store.ts";
import type { TreeFiles } from "./tree-files.ts";

const MOST_FILE_BYTES = 1024 * 1024;
const MOST_PATCHED_FILES = 20;
/** Long ago, so that `make` builds again what turns out to be generated. They differ, so that no cache mixes them up. */
const LAID_AT = { current: new Date("2001-01-01"), original: new Date("2000-01-01") };
const HOLDS_TOKENS = /^\.(npm|yarn)rc|^bunfig/;

/** By path, the stored content's name and the file's mode. The name is "" for a file that is too big to keep. */
export type IgnoredFiles = Record<string, [name: string, mode: number]>;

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

function read(place: SnapshotPlace, path: string): { content: Buffer | undefined; mode: number } | undefined {
  try {
    const stats = statSync(join(place.cwd, path));
    if (!stats.isFile()) return undefined;
    const content = stats.size > MOST_FILE_BYTES ? undefined : readFileSync(join(place.cwd, path));
    return { content, mode: stats.mode & 0o777 };
  } catch {
    // A file that cannot be read is none to a runner either.
    return undefined;
  }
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
  trees: { before: TreeFiles; now: TreeFiles },
): Promise<string[]> {
  const appeared = untracked.filter(
    (path) => !Object.hasOwn(kept, path) && !trees.now.has(path) && isPickedUp(place, path),
  );
  const changed: string[] = [];
  await inSlices(place, [...Object.keys(kept), ...appeared], (path) => {
    const name = kept[path]?.[0];
    if (name === "" || trees.before.has(path)) return;
    const content = read(place, path)?.content;
    if (content && isManifest(path)) {
      const text = content.toString();
      if (withOriginalParts(path, name ? load(place, name) : "", text) === text) return;
    }
    // A file that has come into the snapshot is left out with the new ones, so it must be laid again.
    if (!content || nameOf(content) !== name || trees.now.has(path)) changed.push(path);
  });
  return changed.sort();
}

async function patchOf(place: SnapshotPlace, path: string, name: string | undefined): Promise<string> {
  const now = read(place, path);
  const header = `--- ${name ? `a/${path}` : "/dev/null"}\n+++ ${now ? `b/${path}` : "/dev/null"}\n`;
  if (HOLDS_TOKENS.test(basename(path)) || looksLikeSecret(path, now?.content) || (now && !now.content)) return header;
  const sides = [name ? storedPath(place, name) : "/dev/null", now ? join(place.cwd, path) : "/dev/null"];
  const args = ["diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--", ...sides];
  return header + (/^@@.*/ms.exec((await attemptGit(place, args)).stdout.toString())?.[0] ?? "");
}

export async function describeIgnored(
  place: SnapshotPlace,
  kept: IgnoredFiles,
  changed: string[],
  before: TreeFiles,
): Promise<Omit<OriginalTests, "tree" | "paths">> {
  let ignoredPatch = "";
  for (const path of changed.slice(0, MOST_PATCHED_FILES)) ignoredPatch += await patchOf(place, path, kept[path]?.[0]);
  const steps = changed.map((path) => {
    const [file, [name, mode] = []] = [shellWord(`./${path}`), kept[path]];
    if (!name) return `rm -f ${file}`;
    const copy = `cp ${shellWord(storedPath(place, name))} ${file} && chmod ${mode?.toString(8)} ${file}`;
    return `mkdir -p ${shellWord(`./${dirname(path)}`)} && rm -f ${file} && ${copy}`;
  });
  // A scratch tree gets no file from an ignored folder, so the unchanged ones are laid too.
  const all = new Set([...changed, ...Object.keys(kept).filter((path) => !before.has(path))]);
  return {
    ignoredPaths: changed,
    ignoredPatch,
    ignoredRestoreCommand: steps.join(" && "),
    layIgnored: (scratchPath, state) =>
      inSlices(place, all, (path) => {
        const isOriginal = state === "original" && changed.includes(path);
        const [name, mode] = isOriginal ? (kept[path] ?? []) : [path, read(place, path)?.mode];
        const target = join(scratchPath, path);
        rmSync(target, { force: true, recursive: true });
        if (!name || mode === undefined) return;
        mkdirSync(dirname(target), { recursive: true });
        copyFileSync(isOriginal ? storedPath(place, name) : join(place.cwd, path), target);
        chmodSync(target, mode);
        utimesSync(target, LAID_AT[state], LAID_AT[state]);
      }),
  };
}
