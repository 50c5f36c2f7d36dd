// Builds the tree on which the checks show whether their pass depends on changed tests.
import type { OriginalTests, OriginalTestsRequest } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { snapshots } from "../snapshots/index.ts";
import { type Edits, idOf, MODE, ObjectWriter } from "../snapshots/objects.ts";
import { attemptGit, fromCaller, type GoalRepository, openRepository } from "../snapshots/repository.ts";
import { changedIgnored, describeIgnored, type IgnoredFiles } from "./ignored.ts";
import { isRunnerConfig, isTest, languageOf, mayBeUnittest, usesTestRunner } from "./kinds.ts";
import { Trace } from "./scripts/trace.ts";
import { askedForBy, type Selection, select } from "./selection.ts";
import { filesOf, type TreeFiles } from "./tree-files.ts";
import { findUntracked } from "./untracked.ts";

async function testedLanguagesOf(
  repository: GoalRepository,
  tree: string,
  files: TreeFiles,
  ignored: string[],
): Promise<Set<string>> {
  const isTestCode = (path: string): boolean => isTest(path) && !isRunnerConfig(path) && !path.endsWith("__init__.py");
  const languages = new Set([...files.paths, ...ignored].filter(isTestCode).flatMap((path) => languageOf(path) ?? []));
  if (!languages.has("py") && (await files.readAll(files.paths.filter(mayBeUnittest))).some(usesTestRunner)) {
    languages.add("py");
  }
  if (!languages.has("rs") && files.paths.some((path) => path.endsWith(".rs"))) {
    const search = ["grep", "--quiet", "--extended-regexp", "#\\[([a-z_]+::)*(rs)?test[](]", tree, "--", "*.rs"];
    if ((await attemptGit(repository, search)).ok) languages.add("rs");
  }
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

export async function withOriginalTests(
  place: SnapshotPlace,
  kept: IgnoredFiles,
  { from, to, checks }: OriginalTestsRequest,
): Promise<OriginalTests | undefined> {
  const repository = await openRepository(place);
  const changes = await snapshots.changes(place, from, to);
  const [before, now, untracked] = await Promise.all([
    filesOf(repository, from),
    filesOf(repository, to),
    findUntracked(place),
  ]);
  const trace = await Trace.of(checks, place.cwd, before, now);
  const testedLanguages = await testedLanguagesOf(repository, from, before, Object.keys(kept));
  const hadIgnoredScript = Object.keys(kept).some((path) => trace.named.has(path));
  if (testedLanguages.size + trace.scripts.size + trace.manifests.size === 0 && !hadIgnoredScript) return undefined;

  const comparison = { before, now, changes, trace, testedLanguages };
  const selection = await select(comparison);
  let ignored = await changedIgnored(place, kept, untracked.files, { before, now });
  if (selection.size === 0 && ignored.length === 0) return undefined;
  const isAskedFor = askedForBy(comparison);
  ignored = ignored.filter((path) => Object.hasOwn(kept, path) || !isAskedFor(path));

  const source = await withTexts(repository, from, selection, now);
  const tree = await snapshots.overlay(place, to, source, [...selection.keys()]);
  const paths = (await snapshots.changes(place, tree, to)).map(({ path }) => path);
  if (paths.length === 0 && ignored.length === 0) return undefined;
  return { tree, paths, ...(await describeIgnored(place, kept, ignored, before)) };
}
