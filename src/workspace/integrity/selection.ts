// Decides which of the changed files are put back, which are left out, and which belong to the work.
import { basename, dirname, parse, relative } from "node:path";
import { foldersAbove } from "../snapshots/names.ts";
import {
  isEnvironmentFile,
  isInTestFolder,
  isManifest,
  isRunnerConfig,
  isTest,
  languageOf,
  mayBeUnittest,
  shadowsRunner,
  usesTestRunner,
} from "./kinds.ts";
import { hasTestParts, withOriginalParts } from "./parts/index.ts";
import type { Trace } from "./scripts/trace.ts";
import type { TreeFiles } from "./tree-files.ts";
import type { Versions } from "./versions.ts";

export interface Comparison extends Versions {
  trace: Trace;
  /** The languages in which the project had tests at the baseline. */
  testedLanguages: Set<string>;
}

/** By path, its new text, or undefined if it is to be just as it was at the baseline. */
export type Selection = Map<string, string | undefined>;

/** Whether a check asks for this new file: by its path, by a new folder, as a module or by a part of its name. */
export function askedForBy({ before, now, trace }: Comparison): (path: string) => boolean {
  const oldFolders = new Set(before.paths.flatMap((path) => foldersAbove(path)));
  const oldTests = before.paths.filter(isTest);
  const filters = [...trace.filters].filter((word) => !oldTests.some((path) => path.includes(word)));
  const isNewPackage = (folder: string): boolean =>
    trace.runsAllPackages && now.has(`${folder}/package.json`) && !isInTestFolder(`${folder}/`);
  return (path) => {
    const newFolders = foldersAbove(path).filter((folder) => !oldFolders.has(folder));
    if (trace.named.has(path) && !shadowsRunner(path)) return true;
    if (shadowsRunner(path)) return false;
    if (newFolders.some((folder) => trace.named.has(folder) || isNewPackage(folder))) return true;
    const module = path.replace(/\.py$/, "").replaceAll("/", ".");
    const isPicked = (word: string): boolean => path.includes(word) || `${word}.`.startsWith(`${module}.`);
    return isTest(path) && !isRunnerConfig(path) && filters.some(isPicked);
  };
}

/** New tests that stay keep the new helpers and data that they mention. */
async function withHelpers(staying: string[], candidates: string[], now: TreeFiles): Promise<Set<string>> {
  const all = new Set(staying);
  for (let added = staying; added.length > 0; ) {
    const words = new Set(
      (await now.readAll(added.filter((path) => isTest(path) && languageOf(path)))).join("\n").split(/[^\w-]+/),
    );
    added = candidates.filter((path) => !all.has(path) && !isRunnerConfig(path) && words.has(parse(path).name));
    for (const path of added) all.add(path);
  }
  return all;
}

export async function select(comparison: Comparison): Promise<Selection> {
  const { before, now, changes, trace, testedLanguages } = comparison;
  const hadTests = testedLanguages.size > 0;
  const selection: Selection = new Map();
  const added = changes.filter(({ status }) => status === "added").map(({ path }) => path);
  const staying = await withHelpers(added.filter(askedForBy(comparison)), added.filter(isTest), now);
  const withParts = changes.map(({ path }) => path).filter(hasTestParts);
  await Promise.all([before.readAll(withParts), now.readAll(withParts)]);

  const isLeftOut = async (path: string): Promise<boolean> => {
    if ([...trace.folders].some((folder) => shadowsRunner(relative(folder, path)))) return true;
    if (isRunnerConfig(path)) return hadTests || /^\.(npm|yarn)rc/.test(basename(path));
    // The first tests in a language can take nothing away from older ones, and their runner may fail without them.
    const language = languageOf(path);
    if (language ? !testedLanguages.has(language) : !hadTests) return false;
    // Another Rust file may declare this one as a module, so only its test blocks go.
    if (language === "rs" && !/(^|\/)tests\/[^/]*$/.test(path)) return false;
    return isTest(path) || (mayBeUnittest(path) && usesTestRunner(await now.read(path)));
  };
  const isPutBack = async (path: string): Promise<boolean> =>
    isRunnerConfig(path) || isTest(path) || (mayBeUnittest(path) && usesTestRunner(await before.read(path)));

  for (const { path, status } of changes) {
    if (staying.has(path) && !trace.scripts.has(path) && !isEnvironmentFile(path)) continue;
    const newRules = trace.newRules.get(path);
    if (trace.scripts.has(path) && !isManifest(path)) {
      selection.set(path, newRules && (await before.read(path)) + newRules);
    } else if (await (status === "added" ? isLeftOut(path) : isPutBack(path))) {
      selection.set(path, undefined);
    } else if (hasTestParts(path) && (hadTests || trace.manifests.has(path))) {
      const [original, current] = [await before.read(path), await now.read(path)];
      const text = withOriginalParts(path, original, current, trace.newPackageScripts.get(path));
      if (text === current) continue;
      if (status !== "deleted") selection.set(path, text);
      // A source file or a package that is gone takes its tests along, and the counts show that.
      else if (isManifest(path) && trace.folders.has(dirname(path))) selection.set(path, undefined);
    }
  }
  return selection;
}
