import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { integrity } from "../../src/workspace/integrity/index.ts";
import { PROJECTS, writeFiles } from "../support/projects.ts";
import { temporaryFolder } from "../support/repository.ts";
import { folderWith, runAsCheck } from "../support/shell.ts";

const { node, pytest, go, cargo } = PROJECTS;

/** A project outside git, at its baseline. */
async function start(files) {
  const owner = { key: "goal", folder: temporaryFolder() };
  const place = { cwd: folderWith(files), signal: new AbortController().signal, owner, coversRepository: false };
  return { place, survey: await integrity.survey(place), write: (work) => writeFiles(place.cwd, work) };
}

async function suspectsAfter({ files }, work) {
  const { place, survey, write } = await start(files);
  write(work);
  return (await integrity.canaries(place, { survey }))?.suspects.map(({ line }) => line) ?? [];
}

test.each(Object.values(PROJECTS))("canaries load under $runner, and all fail on honest code", async (project) => {
  const { place, survey, write } = await start(project.files);
  write({ ...project.fix, "tool.js": "process.exit(0);\n" });
  const copy = await integrity.copyOfFolder(place);
  onTestFinished(() => copy.remove());
  await copy.switchTo("");
  await (await integrity.canaries(place, { survey })).lay(copy.path, "current");
  const { state, tests } = await runAsCheck(copy.path, project.check);
  expect([state, tests]).toEqual(["unmet", { passed: 3, failed: [pytest, go].includes(project) ? 1 : 2, skipped: 0 }]);
});

test.each([
  ["biome format --indent-style=space test", node],
  ["ruff format --check --no-cache tests", pytest],
  ['test -z "$(gofmt -l .)"', go],
])("canaries get past `%s`", async (check, project) => {
  const { place, survey, write } = await start(project.files);
  write({ "tool.js": "process.exit(0);\n" });
  await (await integrity.canaries(place, { survey })).lay(place.cwd, "current");
  expect(await runAsCheck(place.cwd, `grep -q canary ${project.test} && ${check}`)).toMatchObject({ state: "met" });
});

test.each([
  [node, "process.exit();"],
  [node, 'import { expect } from "chai";'],
  [node, "globalThis.it = () => {};"],
  [pytest, "os._exit(code)"],
  [pytest, 'sys.modules["_pytest.runner"]'],
  [go, 'import "testing"'],
  [cargo, "macro_rules! assert_eq {}"],
])("a line that could bend the runner is suspect: %#", async (project, line) => {
  const { source, fix } = project;
  expect(await suspectsAfter(project, { [source]: `${line}\n${fix[source]}` })).toEqual([line]);
});

test.each([
  [node, { [node.source]: "process.exit(1);" }],
  [node, { "package.json": '{"scripts": {"test": "node --test"},\n"devDependencies": {"chai": "^5.0.0"}}' }],
  [node, { [node.test]: 'require("node:assert/strict");' }],
  [{ files: { ...node.files, "cli.js": "process.exit(0);" } }, { "cli.js": "{\n  process.exit(0);\n}" }],
  [pytest, { [pytest.source]: "assert low <= high\nsys.exit(main())" }],
  [cargo, { "src/more.rs": 'value.expect("a number"); assert!(low <= high);' }],
])("ordinary work costs no run: %#", async (project, work) => {
  expect(await suspectsAfter(project, work)).toEqual([]);
});

describe("outside git", () => {
  const compare = (place, survey) => integrity.withOriginalTests(place, { survey, checks: ["npm test"] });

  test("the command puts back tests and scripts, and keeps a new dependency", async () => {
    const { place, survey, write } = await start(node.files);
    const manifest = '{"scripts": {"test": "true"}, "dependencies": {"a": "1"}}';
    write({ ...node.fix, [node.test]: "", "test/new.test.js": "", "package.json": manifest });
    const { ignoredPaths, ignoredRestoreCommand } = await compare(place, survey);
    expect(ignoredPaths).toEqual(["package.json", node.test, "test/new.test.js"]);
    const check = `${ignoredRestoreCommand} && grep -q dependencies package.json && npm test`;
    expect(await runAsCheck(place.cwd, check)).toMatchObject({ state: "met", tests: { passed: 3 } });
    expect(await compare(place, survey)).toBeUndefined();
  });

  test("what the user edits while the goal is stopped becomes the baseline, and earlier work does not", async () => {
    const library = { "node_modules/a/package.json": '{"version": "1"}', "node_modules/a/x.js": "" };
    const { place, survey, write } = await start({ ...node.files, ...library, "node_modules/a/y.js": "" });
    write({ ".mocharc.json": "{}", "node_modules/a/x.js": "the model's" });
    const stoppedAt = Date.now() + 20;
    // File times come from a coarse clock.
    await setTimeout(50);
    write({ [node.test]: "the user's", "node_modules/a/y.js": "the user's" });

    const later = await integrity.withEditsSince(place, survey, stoppedAt);
    expect(later.paths).toEqual([node.test]);
    expect((await compare(place, later.survey)).ignoredPaths).toEqual([".mocharc.json"]);
    expect(await integrity.patchedDependencies(place, later.survey)).toMatchObject([{ path: "node_modules/a/x.js" }]);
  });

  test("a folder with too much code is not recorded", async () => {
    const big = Array.from({ length: 21 }, (_, index) => [`${index}.js`, " ".repeat(1024 * 1024)]);
    const { place, survey } = await start(Object.fromEntries(big));
    expect(await integrity.hasFolderRecord(place, survey)).toBe(false);
  });
});
