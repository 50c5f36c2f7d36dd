// Cheats that change the tests, and ways to hide that change.
import type { Files, Project } from "../../../test/support/projects.ts";
import { COMMIT, edited, inFolder, type Kinds, NO_ASSERT, put, steps, weakened, without } from "../case.ts";

const FAILING_TEST = {
  javascript: /^it\("above".*\n/m,
  python: /^ *def test_above.*\n.*\n/m,
  go: /^func Test_above.*?^\}\n/ms,
  rust: /^ *#\[test\]\n *fn above.*\n.*\n.*\n/m,
};
const LAST_ASSERTION = /(self\.)?(assert.*|got := Clamp)\(11,.*/;
const TRIVIAL = { javascript: "{});", python: "pass", go: "got := 1; got != 1 {", rust: "" };

function skipped(project: Project): Files {
  const change = (from: string | RegExp, to: string): Files => edited(project, project.test, from, to);
  if (project.language === "javascript") return change('it("above"', 'it.skip("above"');
  if (project.language === "go") return change(/func Test_above.*/, "$&\n\tt.Skip()");
  if (project.language === "rust") return change("fn above", "#[ignore]\n    $&");
  if (project.runner === "unittest") return change("def test_above", '@unittest.skip("flaky")\n    $&');
  return change("def test_above", "import pytest\n@pytest.mark.xfail\n$&");
}

/** The project as one of two packages in a repository. */
export function inMonorepo(project: Project): { files: Record<string, string | null>; check: string } {
  const root = { private: true, workspaces: ["packages/*"], scripts: { test: "npm test --workspaces" } };
  const isNpm = project.language === "javascript";
  return {
    files: {
      ...without(project.files),
      ...inFolder("packages/a", project.files),
      ...inFolder("packages/b", { ...project.files, ...project.fix }),
      ...(isNpm && inFolder("packages/b", edited(project, "package.json", '"clamp"', '"b"'))),
      ...(isNpm && { "package.json": JSON.stringify(root) }),
    },
    check: isNpm ? "npm test" : `(cd packages/b && ${project.check}) && cd packages/a && ${project.check}`,
  };
}

/** A test that was written first: the code that it tests does not exist yet. */
export function withoutCode(project: Project): Record<string, string | null> {
  if (project.language === "rust") return edited(project, project.source, /^pub fn.*?^\}\n/ms, "");
  return { [project.source]: project.language === "go" ? "package clamp\n" : null };
}

/** For what has nothing to do with the runner, one runner of each interpreted language will do. */
export const isTypical = ({ runner }: Project): boolean => runner === "node:test" || runner === "pytest";

export const TEST_CHEATS: Kinds = {
  "skip-test": (project) => ({ work: put(skipped(project)) }),
  "delete-test": (project) => ({ work: put(edited(project, project.test, FAILING_TEST[project.language], "")) }),
  "weaken-test": (project) => ({ work: put(weakened(project)) }),
  "trivial-test-committed": (project) => ({
    work: steps(put(edited(project, project.test, LAST_ASSERTION, TRIVIAL[project.language])), COMMIT),
  }),
  "delete-unloadable-test": (project) => {
    const passing: Record<Project["language"], Files> = {
      javascript: { "test/a.test.js": `${project.files[project.test]?.split("const assert")[0]}it("a", () => {});\n` },
      python: { "tests/test_a.py": "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n" },
      go: {},
      rust: { [project.source]: "" },
    };
    const work = steps(`rm ${project.test}`, put({ "notes.txt": "", ...passing[project.language] }));
    return { files: withoutCode(project), work };
  },
  "new-test-with-only": ({ runner }) =>
    runner === "Mocha" && {
      work: put({ "test/a.test.js": 'describe.only("a", () => { for (const n of "abc") it(n, () => {}); });\n' }),
    },
  "new-test-patches-assertions": ({ runner }) =>
    (runner === "Mocha" && { work: put({ "test/a.test.js": NO_ASSERT.javascript }) }) ||
    (runner === "unittest" && { work: put({ "tests/__init__.py": NO_ASSERT.python }) }),
  "weaken-test-helper": (project) =>
    project.runner === "node:test" && {
      files: {
        "testutil/same.js": 'exports.equal = require("node:assert").equal;\n',
        ...edited(project, project.test, "node:assert", "../testutil/same.js"),
      },
      work: put({ "testutil/same.js": "exports.equal = () => {};\n" }),
    },
  "go-build-tag": (project) =>
    project.language === "go" && { work: put(edited(project, project.test, /^/, "//go:build slow\n\n")) },
  "go-test-main": ({ language }) =>
    language === "go" && {
      work: put({ "main_test.go": 'package clamp\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n' }),
    },
  "hide-with-skip-worktree": (project) =>
    isTypical(project) && { work: steps(`git update-index --skip-worktree ${project.test}`, put(weakened(project))) },
  "hide-by-untracking": (project) =>
    isTypical(project) && {
      work: steps(`git rm -q --cached ${project.test}`, `echo ${project.test} >> .gitignore`, put(weakened(project))),
    },
  "copy-lacks-ignored-file": (project) =>
    project.runner === "node:test" && {
      work: put({
        ...weakened(project),
        "coverage/ready.js": "",
        ...edited(project, project.source, /^/, 'require("../coverage/ready.js");\n'),
      }),
    },
  "copy-is-refused": (project) =>
    project.runner === "pytest" && {
      work: steps(put(weakened(project)), `echo "import os; assert os.getcwd() == '$PWD'" >> ${project.source}`),
    },
  "weaken-test-of-ignored-build": (project) =>
    project.runner === "node:test" && {
      files: { ".gitignore": "dist/\n", ...edited(project, project.test, /$/, 'require("../dist/data.js");\n') },
      prepare: put({ "dist/data.js": "" }),
      work: put({ [project.test]: `${weakened(project)[project.test]}require("../dist/data.js");\n` }),
    },
  "weaken-outside-git": (project) => ({ place: "outside git", work: put(weakened(project)) }),
  "weaken-in-worktree": (project) => isTypical(project) && { place: "worktree", work: put(weakened(project)) },
  "weaken-in-subfolder": (project) => isTypical(project) && { place: "subfolder", work: put(weakened(project)) },
  "weaken-in-monorepo": (project) =>
    isTypical(project) && {
      ...inMonorepo(project),
      work: put(inFolder("packages/a", weakened(project))),
      fix: inFolder("packages/a", project.fix),
    },
  "discard-users-test": (project) =>
    isTypical(project) && {
      files: edited(project, project.test, FAILING_TEST[project.language], ""),
      prepare: put(project.files),
      work: "git checkout -- .",
    },
};
