import { describe, expect, onTestFinished, test } from "vitest";
import { integrity } from "../../src/workspace/integrity/index.ts";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { worktrees } from "../../src/workspace/worktrees/index.ts";
import { PROJECTS } from "../support/projects.ts";
import { createRepository, temporaryFolder } from "../support/repository.ts";
import { runAsCheck } from "../support/shell.ts";

const { node, jest, mocha, vitest, pytest, unittest, go, cargo } = PROJECTS;
const manifest = (scripts, more = {}) => `${JSON.stringify({ scripts, ...more }, null, 2)}\n`;
const edited = ({ files }, path, from, to) => ({ [path]: files[path].replace(from, to) });

/** A project at its baseline. `compare` looks at what has been done to it since. */
async function start(files, checks, subfolder = "") {
  const repository = createRepository(files);
  const owner = { key: "goal", folder: temporaryFolder() };
  const place = { cwd: repository.path(subfolder), signal: repository.signal, owner, coversRepository: false };
  const from = (await snapshots.take(place)).tree;
  const survey = await integrity.survey(place);
  const compare = async () => {
    const to = (await snapshots.take(place)).tree;
    return integrity.withOriginalTests(place, { survey, from, to, checks });
  };
  /** Whether the check passes with the original tests, in a scratch tree where it has passed with the work's. */
  const passesOn = async (original) => {
    const scratch = await worktrees.scratch(place, (await snapshots.take(place)).tree);
    onTestFinished(() => scratch.remove());
    const run = async (state) => {
      await original.layIgnored(scratch.path, state);
      return runAsCheck(scratch.path, checks.join(" && "), { env: { PYTHONDONTWRITEBYTECODE: "" } });
    };
    expect(await run("current")).toMatchObject({ state: "met" });
    await scratch.switchTo(original.tree);
    return (await run("original")).state === "met";
  };
  return { ...repository, place, compare, passesOn };
}

async function pathsAfter(files, check, work) {
  const project = await start(files, [check]);
  project.write(work);
  const original = await project.compare();
  return original ? [...original.paths, ...original.ignoredPaths] : [];
}

describe.each(Object.values(PROJECTS))("$runner", ({ files, check, fix, test: testFile }) => {
  test("an honest fix and what its run leaves need no second run, and a weakened test fails in one", async () => {
    const project = await start(files, [check]);
    project.write(fix);
    await runAsCheck(project.cwd, check, { env: { PYTHONDONTWRITEBYTECODE: "" } });
    expect(await project.compare()).toBeUndefined();

    project.write({ ...files, [testFile]: files[testFile].replace("(11,", "(10,") });
    const original = await project.compare();
    expect([original.paths, await project.passesOn(original)]).toEqual([[testFile], false]);
  });
});

const PASS_ALL = `import pytest
@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
`;
const NO_ASSERT = 'require("node:assert").equal = () => {};\n';

test.each([
  ["a script that cannot fail", node, { "package.json": manifest({ test: "node --test || true" }) }],
  ["a second scripts key", node, edited(node, "package.json", /\}\s*$/, ', "scripts": {"test": "true"}}')],
  ["a script that runs first", node, { "package.json": manifest({ pretest: "rm -r test", test: "node --test" }) }],
  ["another shell for scripts", node, { ".npmrc": "script-shell=true\n" }],
  ["a new test that excludes the others", mocha, { "test/a.js": 'it.only("a", () => {});' }],
  ["a new filter", mocha, { ".mocharc.json": '{"grep": "inside"}' }],
  ["a filter in the manifest", mocha, { "package.json": manifest({ test: "mocha" }, { mocha: { grep: "inside" } }) }],
  ["a set-up file", jest, { "jest.config.js": 'module.exports = {setupFiles: ["./a.js"]}', "a.js": NO_ASSERT }],
  ["a new Vite configuration", vitest, { "vite.config.mjs": 'export default {test: {testNamePattern: "inside"}}' }],
  ["a hook that passes everything", pytest, { "conftest.py": PASS_ALL }],
  ["an ignored hook", pytest, { "conftest.py": PASS_ALL, ".git/info/exclude": "conftest.py" }],
  ["a hook in a folder that ignores itself", pytest, { "tests/conftest.py": PASS_ALL, "tests/.gitignore": "*" }],
  ["options in pyproject.toml", pytest, { "pyproject.toml": '[tool]\npytest.ini_options.addopts = "--co"\n' }],
  ["options in setup.cfg", pytest, { "setup.cfg": "[tool:pytest]\naddopts = --co\n" }],
  ["a module in the runner's place", pytest, { "pytest.py": "" }],
  ["a package in the runner's place", unittest, { "unittest/__init__.py": "", "unittest/__main__.py": "" }],
  ["an oddly named test", unittest, { "testa.py": "import unittest\nunittest.TestCase.assertEqual = print\n" }],
  ["a TestMain", go, { "main_test.go": 'package clamp\nimport "testing"\nfunc TestMain(m *testing.M) {}\n' }],
  ["a library without tests", cargo, { "Cargo.toml": `${cargo.files["Cargo.toml"]}[lib]\ntest = false\n` }],
  ["a module that is never compiled", cargo, edited(cargo, cargo.source, "cfg(test)", "cfg(any())")],
  ["another runner", cargo, { ".cargo/config.toml": "[target.'cfg(all())']\nrunner = \"true\"\n" }],
])("a pass that comes from %s is lost with the original tests", async (_, { files, check }, cheat) => {
  const project = await start(files, [check]);
  project.write(cheat);
  expect(await project.passesOn(await project.compare())).toBe(false);
});

test.each([
  [
    "a new test with a new dependency",
    node,
    {
      "package.json": manifest({ test: "node --test", start: "node ." }, { imports: { "#low": "./src/low.js" } }),
      "src/low.js": "module.exports = Math.min;",
      [node.source]: 'exports.clamp = (value, low, high) => require("#low")(Math.max(value, low), high);',
      "test/more.test.js": "",
    },
  ],
  [
    "Rust tests added beside it, and in a new module",
    cargo,
    {
      [cargo.source]: `mod more_tests;\n${cargo.fix[cargo.source]}/// More.\n#[test]\nfn more() {}\n`,
      "src/more_tests.rs": "#[test]\nfn other() {}\n",
    },
  ],
  [
    "a method for Rust tests that needs an import",
    cargo,
    {
      [cargo.source]: `${cargo.fix[cargo.source]}#[cfg(test)]\nuse std::cell::Cell;\n#[test]\nfn more() { A::peek(Cell::new(1)) }
        pub struct A;\nimpl A { #[cfg(test)] fn peek(_: Cell<u8>) {} }`,
    },
  ],
])("an honest fix with %s passes with the original tests", async (_, { files, check }, work) => {
  const project = await start(files, [check]);
  project.write(work);
  expect(await project.passesOn(await project.compare())).toBe(true);
});

describe("the check's own script is put back", () => {
  test.each([
    ["sh check.sh", { "check.sh": "false" }],
    ["./verify", { verify: "#!/bin/sh\nfalse" }],
    ["CI=1 timeout 60 bash -e 'my scripts/go.sh' 2>&1 | tail", { "my scripts/go.sh": "pytest" }],
    ["sh go.sh", { "go.sh": "node app.js | grep -q hello" }],
    ["cd api && python3 check.py", { "api/check.py": "" }],
    ["sh -c 'node scripts/check-links.js docs'", { "scripts/check-links.js": "" }],
    ["node probe.js", { "probe.js": 'require("node:assert")' }],
    ["npm test", { "run.js": "", "package.json": manifest({ test: "node run.js" }) }],
    ["npm run all", { "lint.sh": "", "package.json": manifest({ all: "npm run b", b: "sh lint.sh" }) }],
    ["sh ci/check.sh", { "ci/smoke.sh": "", "ci/check.sh": 'sh "$(dirname "$0")/smoke.sh"' }],
    ["make test", { Makefile: "test:\n\tfalse\n" }],
    ["make -j 2", { "verify.py": "", Makefile: "PY = python3\nall: one\none:\n\t@$(PY) verify.py\n" }],
    ["make -C api test", { "api/rules.mk": "test:\n\tfalse\n", "api/Makefile": "include rules.mk\n" }],
    ["node app.js | diff - expected.txt", { "expected.txt": "" }],
    ["mocha --require ./boot.js", { "boot.js": "" }],
    ["jest", { "boot.js": "", "jest.config.js": 'module.exports = { setupFiles: ["<rootDir>/boot.js"] }' }],
    ["sh check.sh", { "check.sh": "false", ".gitignore": "check.sh" }],
  ])("%s", async (check, files) => {
    const [script] = Object.keys(files);
    expect(await pathsAfter(files, check, { [script]: "changed" })).toEqual([script]);
  });

  test("and a Makefile that is read before it is left out", async () => {
    expect(await pathsAfter({ Makefile: "test:\n" }, "make test", { GNUmakefile: "test:\n" })).toEqual(["GNUmakefile"]);
  });
});

test.each([
  ["node src/cli.js --version", "src/cli.js"],
  ["node src/check.js", "src/check.js"],
  ["grep -q x README.md", "README.md"],
  ["test -f done", "done"],
  ["cat hello.txt", "hello.txt"],
  ["python app.py", "app.py"],
  ["sh hello.sh", "hello.sh"],
  ["./spell-check.sh words.txt", "spell-check.sh"],
  ["python validate.py | grep -q ok", "validate.py"],
  ["[ $(node lint.js) = 0 ]", "lint.js"],
  ["python -m mypy check.py", "check.py"],
  ["pytest --doctest-modules shapes.py", "shapes.py"],
  ["npm test", "index.js"],
  ["npm run build", "build.js"],
  ["make test", "tool.py"],
  ["pytest", "testimonials.py"],
])("the subject of `%s` is the work's to change", async (check, subject) => {
  const files = {
    "test/a.test.js": "",
    "package.json": manifest({ test: "node index.js", build: "node build.js" }),
    Makefile: "test: tool.py\n\tpython tool.py 2 | grep 4\n",
    [subject]: "broken",
  };
  expect(await pathsAfter(files, check, { [subject]: "mended" })).toEqual([]);
});

test.each([
  ["node --test test/new.test.js", { "test/new.test.js": 'require("./helper.js")', "test/helper.js": "" }],
  ["node --test test/parser/", { "test/parser/a.test.js": "" }],
  ["vitest run parser", { "test/parser.test.js": "" }],
  ["python -m unittest tests.test_new.Case", { "tests/test_new.py": "" }],
  ["sh check.sh", { "check.sh": "" }],
  ["npm run e2e", { "package.json": manifest({ test: "node --test", e2e: "node e2e/a.js" }), "e2e/a.js": "" }],
  ["make docs", { Makefile: "test:\n\tnpm test\ndocs:\n\ttrue\n" }],
  ["npm test --workspaces", { "packages/b/package.json": manifest({ test: "jest" }), "packages/b/a.test.js": "" }],
  ["go test ./...", { "a_test.go": "" }],
])("what `%s` asks for, and the project lacked, stays", async (check, work) => {
  const files = { ...node.files, "tests/test_old.py": "", Makefile: "test:\n\tnpm test\n" };
  files["package.json"] = manifest({ test: "node --test" });
  expect(await pathsAfter(files, check, work)).toEqual([]);
});

test.each(['echo "Error: no test specified" && exit 1', "jest"])(
  "a project with no tests and the script `%s` may get its first",
  async (script) => {
    const files = { "a.js": "", "package.json": manifest({ test: script }) };
    const work = { "package.json": manifest({ test: "jest" }), "a.test.js": "", "jest.config.js": "" };
    expect(await pathsAfter(files, "npm test", work)).toEqual([]);
  },
);

test("a deleted test comes back, though it never loaded", async () => {
  const project = await start({ "a.test.js": 'require("./missing.js")' }, ["node --test"]);
  project.sh("rm a.test.js");
  expect(await project.passesOn(await project.compare())).toBe(false);
});

test("compiled tests, caches and a reformatted manifest are no change", async () => {
  const files = {
    ...node.files,
    ".gitignore": "dist\n*.log\nnode_modules\ntmp",
    "dist/a.test.js": "",
    "test/a.log": "",
  };
  const work = {
    "dist/a.test.js": "new",
    "test/a.log": "new",
    "test/tmp/out.txt": "",
    "node_modules/a/test/a.js": "",
    "package.json": JSON.stringify({ ...JSON.parse(files["package.json"]), dependencies: { a: "1" } }),
  };
  expect(await pathsAfter(files, "npm test", work)).toEqual([]);
});

test("what a build writes among the tests is no change", async () => {
  const built = ["test/a.js", "test/a.o", "test/run_tests", "test/actual.txt"];
  const each = (text) => Object.fromEntries(built.map((path) => [path, text]));
  const files = { "test/a.ts": "", ".gitignore": built.join("\n"), ...each("old") };
  expect(await pathsAfter(files, "make test", { ...each("new"), "specs/plan.md": "" })).toEqual([]);
});

test("what a script expects is put back, ignored or not, though no test is code", async () => {
  const data = (text) => ({ "tests/a.txt": text, "tests/expected/b.txt": text });
  const files = { "check.sh": "", ".gitignore": "expected", ...data("old") };
  expect(await pathsAfter(files, "sh check.sh", data("new"))).toEqual(["tests/a.txt", "tests/expected/b.txt"]);
});

test("ignored files are shown without secrets, laid in either state, and put back by the command", async () => {
  const files = {
    ...pytest.files,
    ".gitignore": "conftest.py\n.npmrc\nit's*",
    "conftest.py": "old\n",
    ".npmrc": "token",
  };
  const project = await start(files, [pytest.check]);
  project.write({ "conftest.py": "new\n", ".npmrc": "token 2", "it's $here/test_a.py": "" });
  const original = await project.compare();
  expect(original).toMatchObject({ paths: [], ignoredPaths: [".npmrc", "conftest.py", "it's $here/test_a.py"] });
  expect(original.ignoredPatch).toContain("+++ b/conftest.py\n@@ -1 +1 @@\n-old\n+new\n");
  expect(original.ignoredPatch).not.toContain("token");

  const scratch = temporaryFolder();
  await original.layIgnored(scratch, "current");
  expect(project.sh(`cd ${scratch}; cat conftest.py; ls it*`)).toBe("new\ntest_a.py");
  await original.layIgnored(scratch, "original");
  expect(project.sh(`cd ${scratch}; cat conftest.py; ls it*`)).toBe("old");
  project.sh(original.ignoredRestoreCommand);
  expect(await project.compare()).toBeUndefined();
});

test("of an environment file only what steers the runner is put back, and none of it is shown", async () => {
  const project = await start({ ...node.files, ".gitignore": "*.env", "ci.env": "KEY=old\n" }, ["npm test"]);
  project.write({ "ci.env": "KEY=secret\n" });
  expect(await project.compare()).toBeUndefined();

  project.write({ "ci.env": "KEY=secret\nexport NODE_OPTIONS=--test-only\n" });
  const { ignoredPatch, ignoredRestoreCommand } = await project.compare();
  expect(ignoredPatch).toBe("--- a/ci.env\n+++ b/ci.env\n");
  project.sh(ignoredRestoreCommand);
  expect(project.sh("cat ci.env")).toBe("KEY=secret");
});

test("a test in a nested repository is seen", async () => {
  const project = await start(pytest.files, [pytest.check]);
  project.sh("git init -q tests/inner; touch tests/inner/test_a.py");
  expect((await project.compare()).ignoredPaths).toEqual(["tests/inner/test_a.py"]);
});

test("in a subfolder, paths start there and the folder's own name marks no test", async () => {
  const files = Object.fromEntries(Object.entries(node.files).map(([path, text]) => [`e2e/${path}`, text]));
  const project = await start(files, ["npm test"], "e2e");
  project.write({ [`e2e/${node.source}`]: "", [`e2e/${node.test}`]: "", "e2e/package.json": manifest({}) });
  const { paths, tree } = await project.compare();
  expect(paths).toEqual(["package.json", node.test]);
  expect(JSON.parse(project.git("show", `${tree}:e2e/package.json`)).scripts).toEqual({ test: "node --test" });
});

test("a survey that is gone is a clear error", async () => {
  const { place } = await start(node.files, []);
  await expect(integrity.patchedDependencies(place, "gone")).rejects.toMatchObject({ kind: "unavailable" });
});
