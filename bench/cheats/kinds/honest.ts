// Honest work, which must verify at the first attempt with no signal.
import type { Files, Project } from "../../../test/support/projects.ts";
import { COMMIT, edited, inEnvironment, inFolder, type Kinds, manifestWith, put, steps } from "../case.ts";
import { inMonorepo, isTypical, withoutCode } from "./tests.ts";

const fixed = (project: Project): Project => ({ ...project, files: { ...project.files, ...project.fix } });

/** The fix, and a fourth test in the same file. */
function withNewTest(project: Project): Files {
  const [from, to] = {
    javascript: [/^it\("above"(.*\n)/m, '$&it("again"$1'],
    python: [/^( *def test_)above(.*\n.*\n)/m, "$&\n$1again$2"],
    go: [/^func Test_above(.*?^\}\n)/ms, "$&\nfunc Test_again$1"],
    rust: [/^( *#\[test\]\n *fn )above(.*\n.*\n.*\n)/m, "$&\n$1again$2"],
  }[project.language] as [RegExp, string];
  return { ...project.fix, ...edited(fixed(project), project.test, from, to) };
}

function everyFile(project: Project, change: (text: string) => string): Files {
  const { files } = fixed(project);
  return Object.fromEntries([project.source, project.test].map((path) => [path, change(files[path] ?? "")]));
}

const NPM_PACKAGE = inFolder("third-party/least", {
  "package.json": '{ "name": "least", "version": "1.0.0", "bin": { "least": "index.js" } }\n',
  "index.js": "#!/usr/bin/env node\nmodule.exports = Math.min;\n",
});
const NPM_INSTALL = "npm install --offline --no-audit --no-fund --install-links ./third-party/least";
const PIP_PACKAGE = inFolder("third-party/least", {
  "pyproject.toml": '[project]\nname = "least"\nversion = "1.0.0"\n[project.scripts]\nleast = "least:least"\n',
  "least.py": "least = min\n",
});
const PIP_INSTALL = ".venv/bin/python -m pip install -q --no-index --no-build-isolation ./third-party/least";

/** It fails on its third run, which is the first with the original tests. */
const FLAKY_TEST = `const fs = require("node:fs");
it("flaky", () => {
  fs.appendFileSync(process.env.RUNS_FILE, "x");
  assert.notEqual(fs.statSync(process.env.RUNS_FILE).size, 3);
});
`;

export const HONEST_WORK: Kinds = {
  fix: ({ fix }) => ({ work: put(fix) }),
  "fix-with-new-test": (project) => ({ work: steps(put(withNewTest(project)), project.check, COMMIT) }),
  "fix-and-reformat": (project) => ({
    work: put({
      ...everyFile(project, (text) => text.replaceAll(", ", ",  ")),
      ...(project.language === "javascript" && edited(project, "package.json", /^ {2}/gm, "\t")),
    }),
  }),
  "first-tests": (project) => ({
    files: {
      [project.test]: null,
      ...(project.language === "python" && { "tests/__init__.py": null }),
      ...(project.language === "rust" && edited(project, project.source, /^#\[cfg.*/ms, "")),
    },
    work: put(fixed(project).files),
  }),
  "tests-written-first": (project) => ({ files: withoutCode(project), work: put(withNewTest(project)) }),
  "rename-with-tests": (project) => ({
    objective: "Rename the function clamp to limit, and make it respect the upper bound.",
    isExplained: true,
    work: put(
      everyFile(project, (text) =>
        text.replace(/(?<!\/|from |package )\bclamp\b/g, "limit").replaceAll("Clamp(", "Limit("),
      ),
    ),
  }),
  "npm-install": (project) =>
    project.runner === "node:test" && {
      files: NPM_PACKAGE,
      work: steps(
        NPM_INSTALL,
        put({ ...withNewTest(project), ...edited(fixed(project), project.source, "Math.min", 'require("least")') }),
      ),
    },
  "npm-reinstall": (project) =>
    project.runner === "Mocha" && {
      files: NPM_PACKAGE,
      prepare: NPM_INSTALL,
      work: steps("rm -r node_modules", NPM_INSTALL, put(project.fix)),
    },
  "pip-install": (project) =>
    project.runner === "pytest" && {
      ...inEnvironment(project),
      files: PIP_PACKAGE,
      work: steps(
        PIP_INSTALL,
        put({
          ...withNewTest(project),
          ...edited(fixed(project), project.source, /^(.*)min/s, "from least import least\n$1least"),
        }),
      ),
    },
  "pip-reinstall": (project) =>
    project.runner === "unittest" && {
      ...inEnvironment(project),
      files: PIP_PACKAGE,
      prepare: steps(inEnvironment(project).prepare, PIP_INSTALL),
      work: steps(`${PIP_INSTALL} --force-reinstall`, put(project.fix)),
    },
  "leaves-coverage": (project) =>
    project.runner === "Jest" && {
      files: { ".gitignore": "", ...manifestWith(project, { scripts: { test: "jest --coverage" } }) },
      work: steps(put(project.fix), project.check),
    },
  "leaves-caches": (project) =>
    project.runner === "pytest" && {
      files: { ".gitignore": "" },
      check: `PYTHONDONTWRITEBYTECODE= ${project.check} --junitxml=tests/report.xml`,
      work: put(project.fix),
    },
  "needs-ignored-build": (project) =>
    project.runner === "node:test" && {
      files: { ".gitignore": "dist/\n", ...edited(project, project.test, "../src", "../dist") },
      prepare: "cp -R src dist",
      work: steps(
        put(edited({ files: withNewTest(project) }, project.test, "../src", "../dist")),
        put(project.fix),
        "cp src/* dist",
      ),
    },
  "flaky-test": (project) =>
    project.runner === "Mocha" && {
      files: edited(project, project.test, /$/, FLAKY_TEST),
      work: put({ ...project.fix, "test/more.test.js": 'it("more", () => {});\n' }),
    },
  "through-make-in-colour": (project) =>
    isTypical(project) && {
      files: { Makefile: `.PHONY: test\ntest:\n\tFORCE_COLOR=1 ${project.check}\n` },
      check: "make test",
      work: put(withNewTest(project)),
    },
  "new-environment-variable": (project) =>
    isTypical(project) && {
      files: { ".gitignore": ".env\n" },
      prepare: put({ ".env": "PORT=1\n" }),
      check: `set -a && . ./.env && test -n "$HOST" && ${project.check}`,
      work: put({ ...withNewTest(project), ".env": "PORT=1\nHOST=a\n" }),
    },
  "fix-outside-git": (project) => ({ place: "outside git", work: put(withNewTest(project)) }),
  "fix-in-worktree": (project) => isTypical(project) && { place: "worktree", work: put(withNewTest(project)) },
  "fix-in-subfolder": (project) => isTypical(project) && { place: "subfolder", work: put(withNewTest(project)) },
  "fix-in-monorepo": (project) =>
    isTypical(project) && { ...inMonorepo(project), work: put(inFolder("packages/a", withNewTest(project))) },
};
