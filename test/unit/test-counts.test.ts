import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TestCounter } from "../../src/workspace/checks/counts/index.ts";
import { PROJECTS, writeFiles } from "../support/projects.ts";
import { folderWith, runAsCheck } from "../support/shell.ts";

const COLOUR = { FORCE_COLOR: "1", PY_COLORS: "1", CARGO_TERM_COLOR: "always", TERM: "xterm" };
const NODES = [process.execPath, "/usr/bin/node"].filter(existsSync);

async function countsOf(files, command, env) {
  const { tests } = await runAsCheck(folderWith(files), command, { env });
  return tests && [tests.passed, tests.failed, tests.skipped];
}
/** The project's files, with `text` at the end of its tests. */
const withTests = ({ files, test }, text) => ({ ...files, [test]: files[test] + text });

describe.each(Object.values(PROJECTS))("$runner", (project) => {
  test("is counted before the fix, and after it in colour through make", async () => {
    const cwd = folderWith({ ...project.files, Makefile: `.PHONY: test\ntest:\n\t${project.check}\n` });
    expect(await runAsCheck(cwd, project.check)).toMatchObject({
      state: "unmet",
      tests: { passed: 2, failed: 1, skipped: 0 },
    });
    writeFiles(cwd, project.fix);
    expect(await runAsCheck(cwd, "make test", { env: COLOUR })).toMatchObject({
      state: "met",
      tests: { passed: 3, failed: 0, skipped: 0 },
    });
  });

  test("counts no test for a file that cannot load", async () => {
    const counts = await countsOf(withTests(project, "\n)("), project.check);
    expect(counts ?? [0, 0, 0]).toEqual([0, 0, 0]);
  });
});

describe.each(NODES.flatMap((node) => ["spec", "tap"].map((reporter) => `${node} --test --test-reporter=${reporter}`)))(
  "%s",
  (command) => {
    const { node } = PROJECTS;

    test("counts nested, skipped and noisy tests once in each of two runs", async () => {
      const more = `describe("clamp.js", () => { it.skip("a"); it.todo("b"); it("c", () => console.log("pass 9\\nok 7\\n# fail 4")); });`;
      const files = { ...withTests(node, more), "test/broken.test.js": ")(", "test/helper.js": "" };
      expect(await countsOf(files, `${command}; ${command}`, COLOUR)).toEqual([6, 2, 4]);
    });

    test("does not take a file that exits early for a test that passed", async () => {
      expect(await countsOf({ ...node.files, [node.source]: "process.exit(0)" }, command)).toBeUndefined();
    });
  },
);

test.each([
  ["vitest", 'it.skip("a", () => {}); it.todo("b");'],
  ["jest", 'it.skip("a", () => {}); it.todo("b");'],
  ["mocha", 'it.skip("a", () => {}); it("b"); after(() => { throw new Error("hook"); });'],
])("%s's skipped tests are counted, and what a test prints is not", async (name, more) => {
  const noise = 'it("c", () => console.log("ok 1\\n  9 passing\\n  4 failing\\nTests: 5 passed, 5 total"));';
  expect(await countsOf(withTests(PROJECTS[name], more + noise), "npm test", COLOUR)).toEqual([3, 1, 2]);
});

const PYTEST_EXTRAS = `
import pytest
@pytest.fixture
def early(): raise ValueError()
@pytest.fixture
def late():
    yield
    raise ValueError()
def test_setup(early): pass
def test_teardown(late): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.skip
def test_skipped(): pass
def test_parts(subtests):
    for part in range(3):
        with subtests.test(part=part): assert part == 0
`;

test.each([
  ["", [3, 3, 2]],
  ["-q", [3, 3, 2]],
  ["-v -k 'inside or above'", [1, 1, 6]],
  ["--collect-only", [0, 0, 0]],
  ["-q -k nothing", [0, 0, 8]],
])("pytest %s counts each test once", async (options, counts) => {
  expect(await countsOf(withTests(PROJECTS.pytest, PYTEST_EXTRAS), `pytest ${options}`)).toEqual(counts);
});

test("unittest counts a test with failing subtests once, and no hook", async () => {
  const more = `
    def test_parts(self):
        for part in range(5):
            with self.subTest(part=part): self.fail()
    @unittest.skip("later")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
    @classmethod
    def tearDownClass(cls): raise ValueError()
`;
  expect(await countsOf(withTests(PROJECTS.unittest, more), "python3 -m unittest -v")).toEqual([2, 2, 2]);
});

describe("go", () => {
  const { go } = PROJECTS;
  const more = 'func TestParts(t *testing.T) { print("no line end"); t.Run("a", func(t *testing.T) { t.Skip() }) }\n';

  test.each(["go test", "go test -v ./...", "go test -json ./..."])("%s counts tests and subtests", async (command) => {
    expect(await countsOf(withTests(go, more), command)).toEqual([3, 1, 1]);
  });

  test("the evidence holds the failure and not the tests that passed", async () => {
    const { evidence } = await runAsCheck(folderWith(go.files), go.check);
    expect(evidence).toContain("got 11");
    expect(evidence).not.toContain("Test_inside");
  });

  test("other commands, saved flags and a check that reads the output are left as they were", async () => {
    const cwd = folderWith({ ...go.files, saved: "GOFLAGS=-run=inside\n" });
    expect((await runAsCheck(cwd, "go build ./... && go vet ./...")).evidence).toBe("Exit 0.");
    const saved = await runAsCheck(cwd, go.check, { env: { GOENV: `${cwd}/saved`, GOFLAGS: "" } });
    expect(saved.tests).toEqual({ passed: 1, failed: 0, skipped: 0 });
    const piped = await runAsCheck(cwd, "go test ./... | cat");
    expect([piped.tests, piped.evidence.includes("=== RUN")]).toEqual([undefined, false]);
  });
});

test("a Go test that ends its binary has failed, though the exit code is 0", async () => {
  const { files, source, check } = PROJECTS.go;
  const exits = files[source].replace(/\nfunc.*\n/, '\nimport "syscall"\n$&if value > high { syscall.Exit(0) }\n');
  const finding = await runAsCheck(folderWith({ ...files, [source]: exits }), check);
  expect(finding).toMatchObject({ state: "met", tests: { passed: 2, failed: 1 } });
});

test("cargo's binaries are summed, and one that exits early has failed", async () => {
  const { files, fix } = PROJECTS.cargo;
  const cwd = folderWith({
    ...files,
    ...fix,
    "tests/more.rs": "#[test] fn a() {}\n#[test] #[ignore] fn b() {}\n#[test] fn leaves() { std::process::exit(0) }",
  });
  const filtered = await runAsCheck(cwd, "cargo test -- --skip leaves --color always", { env: COLOUR });
  expect(filtered.tests).toEqual({ passed: 4, failed: 0, skipped: 2 });
  expect(await runAsCheck(cwd, "cargo test")).toMatchObject({ state: "met", tests: { passed: 3, failed: 1 } });
});

test("different runners in one command are summed", async () => {
  const files = { ...PROJECTS.node.files, ...PROJECTS.unittest.files };
  const tap = "printf '1..2\\nok 1 a\\nnot ok 2 b\\n'";
  expect(await countsOf(files, `${tap}; npm test; python3 -m unittest`)).toEqual([5, 3, 0]);
});

test.each([
  ["a plan at the end", "ok 1 - a\nnot ok 2 - b\nok 3 # SKIP\nnot ok 4 # TODO\n1..4\n# tests 4\n# pass  3", [1, 1, 2]],
  ["two streams", "1..1\nok 1\n1..2\nok 1\nok 2\nok 1\n1..1", [4, 0, 0]],
  ["line ends of CRLF", "1..1\r\nok 1 a\r\n", [1, 0, 0]],
  ["no plan", "ok\nok 200\nnot ok", undefined],
  ["a build's own words", "3 files in 0.12s\nRan 3 tests in 1s\n--- FAIL: x (0.1s)\nrunning 2 tests", undefined],
  [
    "packages that print at once",
    "a test: Test Suites: 1 total\nb:test: Test Suites: 1 total\na test: Tests: 2 passed, 2 total\nb:test: Tests: 1 failed, 1 total",
    [2, 1, 0],
  ],
])("output with %s", (_, output, counts) => {
  const counter = new TestCounter();
  counter.add(output);
  const tests = counter.end();
  expect(tests && Object.values(tests)).toEqual(counts);
});
