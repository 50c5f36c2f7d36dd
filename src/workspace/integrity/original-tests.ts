// Builds the tree on which the checks show whether their pass depends on changed tests.
import type { OriginalTests, OriginalTestsRequest } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { snapshots } from "../snapshots/index.ts";
import { type Edits, idOf, MODE, ObjectWriter } from "../snapshots/objects.ts";
import { fromCaller, type GoalRepository, openRepository } from "../snapshots/repository.ts";
import { changedIgnored, type IgnoredFiles, originalsOf } from "./ignored.ts";
import { isEnvironmentFile, isRunnerConfig, isTest, languageOf, mayBeUnittest, usesTestRunner } from "./kinds.ts";
import { describeOriginals, type Originals } from "./loose-files.ts";
import { Trace } from "./scripts/trace.ts";
import { askedForBy, type Selection, select } from "./selection.ts";
import { store } from "./store.ts";
import type { TreeFiles } from "./tree-files.ts";
import { findUntracked } from "./untracked.ts";
import type { Versions } from "./versions.ts";

const RUST_TEST = /#\[([a-z_]+::)*(rs)?test[\](]/;
const FILES_PER_READ = 200;

async function hasRustTests(files: TreeFiles): Promise<boolean> {
  const paths = files.paths.filter((path) => path.endsWith(".rs"));
  for (let start = 0; start < paths.length; start += FILES_PER_READ) {
    const texts = await files.readAll(paths.slice(start, start + FILES_PER_READ));
    if (texts.some((text) => RUST_TEST.test(text))) return true;
  }
  return false;
}

async function testedLanguagesOf(files: TreeFiles, ignored: string[]): Promise<Set<string>> {
  const isTestCode = (path: string): boolean => isTest(path) && !isRunnerConfig(path) && !path.endsWith("__init__.py");
  const languages = new Set([...files.paths, ...ignored].filter(isTestCode).flatMap((path) => languageOf(path) ?? []));
  if (!languages.has("py") && (await files.readAll(files.paths.filter(mayBeUnittest))).some(usesTestRunner)) {
    languages.add("py");
  }
  if (!languages.has("rs") && (await hasRustTests(files))) languages.add("rs");
  return languages;
}

/** `tree`, with the texts that the selection gives. */
async function withTexts(
  repository: GoalRepository,
  tree: string,
  selection: Selection,
  now: TreeFiles,
): Promise<string> {
  const writer = new ObjectWriter(repository);
  const edits: Edits = new Map();
  for (const [path, text] of selection) {
    if (text === undefined) continue;
    const content = Buffer.from(text);
    await writer.addBlob(content);
    const mode = now.modeOf(path) === MODE.executable ? MODE.executable : MODE.file;
    edits.set(fromCaller(repository, [path]).join(""), { mode, id: idOf(repository, content) });
  }
  return writer.writeTree(tree, edits);
}

/** Outside git, the selected files are put back one by one, as ignored ones are. */
async function inFolder(
  place: SnapshotPlace,
  selection: Selection,
  { before, now }: Versions,
): Promise<OriginalTests | undefined> {
  const originals: Originals = new Map();
  for (const [path, selected] of selection) {
    const text = selected ?? (before.has(path) ? await before.read(path) : undefined);
    if (text === (now.has(path) ? await now.read(path) : undefined)) continue;
    const mode = Number.parseInt(before.modeOf(path) ?? now.modeOf(path) ?? "", 8);
    originals.set(path, text === undefined ? undefined : [store(place, Buffer.from(text)), mode]);
  }
  if (originals.size === 0) return undefined;
  return { tree: undefined, paths: [], ...(await describeOriginals(place, originals, [], [])) };
}

export async function withOriginalTests(
  place: SnapshotPlace,
  kept: IgnoredFiles,
  versions: Versions,
  { from, to, checks }: OriginalTestsRequest,
): Promise<OriginalTests | undefined> {
  const { before, now } = versions;
  const trace = await Trace.of(checks, place.cwd, before, now);
  const testedLanguages = await testedLanguagesOf(before, Object.keys(kept));
  const hadIgnoredScript = Object.keys(kept).some((path) => trace.named.has(path));
  if (testedLanguages.size + trace.scripts.size + trace.manifests.size === 0 && !hadIgnoredScript) return undefined;

  const comparison = { ...versions, trace, testedLanguages };
  const selection = await select(comparison);
  if (!from || !to) return inFolder(place, selection, versions);

  const untracked = (await findUntracked(place)).files;
  let ignored = await changedIgnored(place, kept, untracked, comparison);
  if (selection.size === 0 && ignored.length === 0) return undefined;
  const isAskedFor = askedForBy(comparison);
  ignored = ignored.filter((path) => Object.hasOwn(kept, path) || isEnvironmentFile(path) || !isAskedFor(path));

  const source = await withTexts(await openRepository(place), from, selection, now);
  const tree = await snapshots.overlay(place, to, source, [...selection.keys()]);
  const paths = (await snapshots.changes(place, tree, to)).map(({ path }) => path);
  if (paths.length === 0 && ignored.length === 0) return undefined;
  const unchanged = Object.keys(kept).filter((path) => !before.has(path));
  const leftovers = untracked.filter((path) => !before.has(path) && !now.has(path));
  return { tree, paths, ...(await describeOriginals(place, originalsOf(place, kept, ignored), unchanged, leftovers)) };
}
