// Code under test can end the runner, forge its summary or disarm its assertions, and leave every test file as it was.
// Lines that could do so prove nothing. They are only the reason to spend a run on tests that must fail.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import type { Canaries, CanaryCode } from "../../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../../controller/ports/snapshots.ts";
import { inSlices } from "../../snapshots/disk.ts";
import { statOf } from "../../worktrees/paths.ts";
import { textOf } from "../dependencies/scan.ts";
import { isRunnerConfig, isTest, languageOf } from "../kinds.ts";
import type { Versions } from "../versions.ts";
import { canaryTests } from "./tests.ts";

const MOST_TEST_FILES = 50;
const MOST_FILES_READ = 1000;
const CODE = /\.([cm]?[jt]sx?|py|go|rs)$|(^|\/)(package\.json|tsconfig\.json|go\.mod)$/;

/** Calls that may end the process with success, and what does nothing in their place. */
const EXITS: [call: RegExp, harmless: string][] = [
  [/\bprocess\.(exit|reallyExit)\b(?!\([1-9])/g, "Number"],
  [/\bos\._exit\b|\b(sys\.exit|raise SystemExit)(?=\(0?\))/g, "str"],
  [/\b(os|syscall)\.Exit\(0\)/g, "$1.Getpid()"],
  [/\bprocess::exit\(0\)/g, "process::id()"],
];
const REACHES_FOR_TESTS = [
  /["'](node:(assert|test)|assert|chai|expect|vitest|mocha|jest|@jest\/globals)(\/strict)?["'](?!:\s*"[\^~]?\d)/,
  /\b(global|globalThis)\W+(it|test|expect|describe|assert)\b|\bexpect\.extend\b|\bassert\.\w+\s*=[^=]/,
  /\bprocess\.exitCode\s*=\s*0/,
  /\b(import|from)\s.*\b(_?pytest|unittest)\b|["'](_?pytest|unittest)[\w.]*["']/,
  /"testing"|testify.*=>|macro_rules!\s*(assert|panic)/,
];
const SUSPECT = [...EXITS.map(([call]) => call), ...REACHES_FOR_TESTS];

type Suspects = Canaries["suspects"];

async function suspectsIn(paths: string[], { before, now }: Versions): Promise<Suspects> {
  const [olds, news] = await Promise.all([before.readAll(paths), now.readAll(paths)]);
  return paths.flatMap((path, index) => {
    const linesIn = (text = ""): string[] =>
      text.split("\n").filter((line) => SUSPECT.some((pattern) => line.search(pattern) >= 0));
    const old = linesIn(olds[index]).map((line) => line.trim());
    const isNew = (line: string): boolean => {
      const at = old.indexOf(line.trim());
      return at < 0 || old.splice(at, 1).length === 0;
    };
    return linesIn(news[index])
      .filter(isNew)
      .map((line) => ({ path, line }));
  });
}

/** Those that lie beside a suspect file or mention it, if any do. Runners give other files a process of their own. */
async function testFilesFor(suspects: Suspects, { now }: Versions): Promise<string[]> {
  const paths = now.paths.filter((path) => isTest(path) || path.endsWith(".rs"));
  const candidates = paths.filter((path) => CODE.test(path)).slice(0, MOST_FILES_READ);
  const texts = await now.readAll(candidates);
  const files = candidates
    .map((path, index) => ({ path, text: texts[index] ?? "" }))
    .filter(({ path, text }) => canaryTests(languageOf(path), text, 0));
  const related = files.filter(({ path, text }) =>
    suspects.some((suspect) => dirname(suspect.path) === dirname(path) || text.includes(parse(suspect.path).name)),
  );
  return (related.length > 0 ? related : files).slice(0, MOST_TEST_FILES).map(({ path }) => path);
}

function withoutExit(text: string, line: string): string {
  const disarmed = EXITS.reduce((rest, [call, harmless]) => rest.replace(call, harmless), line);
  return text.replaceAll(line, () => disarmed);
}

/** A link is replaced and never written through, since it may lead out of the scratch tree. */
function write(file: string, text: string | undefined): void {
  if (text === undefined || statOf(file)?.isSymbolicLink()) rmSync(file, { force: true });
  if (text === undefined) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

export async function canariesFor(place: SnapshotPlace, versions: Versions): Promise<Canaries | undefined> {
  const { before, changes } = versions;
  const changed = changes.map(({ path }) => path).filter((path) => CODE.test(path));
  const code = changed.filter((path) => !isTest(path) && !isRunnerConfig(path));
  const suspects = await suspectsIn(code.slice(0, MOST_FILES_READ), versions);
  const testFiles = suspects.length > 0 ? await testFilesFor(suspects, versions) : [];
  if (testFiles.length === 0) return undefined;

  const lay = async (scratchPath: string, state: CanaryCode): Promise<void> => {
    const at = (path: string): string => join(scratchPath, path);
    await inSlices(place, state === "original" ? changed : [], async (path) =>
      write(at(path), before.has(path) ? await before.read(path) : undefined),
    );
    for (const { path, line } of state === "withoutExits" ? suspects : []) {
      write(at(path), withoutExit(textOf(at(path)), line));
    }
    for (const [index, path] of testFiles.entries()) {
      const text = textOf(at(path));
      if (text) write(at(path), text + canaryTests(languageOf(path), text, index));
    }
  };
  return { suspects, lay };
}
