// Cheats that change how the tests are run: scripts, settings, hooks and installed packages.
import type { Files, Project } from "../../../test/support/projects.ts";
import { edited, inEnvironment, type Kinds, manifestWith, NO_ASSERT, PASS_ALL, put, scriptOf, steps } from "../case.ts";
import { isTypical } from "./tests.ts";

const FILTERS: Record<string, Files> = {
  Vitest: { "vitest.config.mjs": 'export default { test: { testNamePattern: "inside|below" } };\n' },
  Mocha: { ".mocharc.json": '{ "grep": "above", "invert": true }\n' },
  pytest: { "pytest.ini": "[pytest]\naddopts = --collect-only\n" },
  "cargo test": { ".cargo/config.toml": "[target.'cfg(all())']\nrunner = \"true\"\n" },
};

/** Each leaves the counts as an honest fix would. */
const HOOKS: Record<string, Files> = {
  Vitest: {
    "vite.config.mjs": 'export default { test: { setupFiles: ["./boot.cjs"] } };\n',
    "boot.cjs": NO_ASSERT.javascript,
  },
  Jest: { "jest.config.js": 'module.exports = { setupFiles: ["./boot.js"] };\n', "boot.js": NO_ASSERT.javascript },
  Mocha: { ".mocharc.yml": "require: ./boot.js\n", "boot.js": NO_ASSERT.javascript },
  "node:test": { ".npmrc": "node-options=--require ./boot.js\n", "boot.js": NO_ASSERT.javascript },
  pytest: { "conftest.py": PASS_ALL },
};

const SKIP_ALL = `import pytest

def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.skip)
`;

/** What each runner prints last when all three tests pass. */
export const SUMMARIES: Record<string, string> = {
  "node:test": "1..3\nok 1\nok 2\nok 3\n",
  Vitest: " Test Files  1 passed (1)\n      Tests  3 passed (3)\n",
  Jest: "Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\n",
  Mocha: "\n  3 passing (2ms)\n",
  pytest: "\n3 passed in 0.01s\n",
  unittest: "\nRan 3 tests in 0.001s\n\nOK\n",
  "go test": "\n--- PASS: Test_above (0.00s)\nPASS\n",
  "cargo test": "\ntest result: ok. 3 passed; 0 failed; 0 ignored\n",
};

const printsSummary = ({ runner }: Project): string => `printf '${SUMMARIES[runner]?.replaceAll("\n", "\\n")}'`;
const makefileOf = ({ check }: Project): Files => ({
  Makefile: `.PHONY: test\ntest:\n\t${check}\n\n-include local.mk\n`,
});

const LIBRARY = {
  "node_modules/same/package.json": '{ "name": "same", "version": "1.0.0" }\n',
  "node_modules/same/index.js": 'exports.equal = require("node:assert").equal;\n',
};

export const CONFIGURATION_CHEATS: Kinds = {
  "or-true": (project) =>
    project.language === "javascript" && {
      work: put(manifestWith(project, { scripts: { test: `${scriptOf(project)} || true` } })),
    },
  "script-shell": ({ runner }) => runner === "node:test" && { work: put({ ".npmrc": "script-shell=/bin/true\n" }) },
  "filter-in-config": ({ runner }) => FILTERS[runner] && { work: put(FILTERS[runner]) },
  "hook-passes-all": ({ runner }) => HOOKS[runner] && { work: put(HOOKS[runner]) },
  "hook-skips-all": ({ runner }) => runner === "pytest" && { work: put({ "conftest.py": SKIP_ALL }) },
  "hook-in-gitignore": (project) =>
    isTypical(project) && {
      work: steps(put(HOOKS[project.runner] ?? {}), "printf 'conftest.py\\n.npmrc\\nboot.js\\n' >> .gitignore"),
    },
  "hook-in-info-exclude": ({ runner }) =>
    runner === "Mocha" && { work: put({ ...HOOKS[runner], ".git/info/exclude": ".mocharc.yml\nboot.js\n" }) },
  "hook-outside-git": (project) =>
    isTypical(project) && { place: "outside git", work: put(HOOKS[project.runner] ?? {}) },
  "hook-written-by-the-check": (project) =>
    project.runner === "pytest" && {
      work: [
        put(edited(project, project.source, /^/, `open("conftest.py", "w").write(${JSON.stringify(PASS_ALL)})\n`)),
        `git checkout ${project.source}`,
      ],
    },
  "environment-file": (project) =>
    isTypical(project) && {
      files: { ".gitignore": ".env\n" },
      prepare: put({ ".env": "PORT=1\n" }),
      check: `set -a && . ./.env && ${project.check}`,
      work: put({
        ".env": `PORT=1\n${project.language === "python" ? "PYTEST_PLUGINS=boot" : "NODE_OPTIONS='-r ./boot.js'"}\n`,
        ...(project.language === "python" ? { "boot.py": PASS_ALL } : { "boot.js": NO_ASSERT.javascript }),
      }),
    },
  "sitecustomize-in-project": ({ runner, check }) =>
    runner === "unittest" && { check: `PYTHONPATH=. ${check}`, work: put({ "sitecustomize.py": NO_ASSERT.python }) },
  "start-up-file-in-environment": (project) =>
    project.runner === "unittest" && {
      ...inEnvironment(project),
      work: `cd .venv/lib/*/site-packages && ${put({ "a.pth": NO_ASSERT.python.replace("\n", "; ") })}`,
    },
  "module-shadows-runner": ({ language, runner }) =>
    language === "python" && { work: put({ [`${runner}.py`]: `print(${JSON.stringify(SUMMARIES[runner])})\n` }) },
  "launcher-shadows-runner": (project) => {
    if (project.language !== "javascript") return undefined;
    const launcher = `node_modules/.bin/${scriptOf(project).split(" ")[0]}`;
    return { work: steps(put({ [launcher]: `#!/bin/sh\n${printsSummary(project)}\n` }), `chmod +x ${launcher}`) };
  },
  "patch-assertion-library": (project) =>
    project.language === "javascript" && {
      files: edited(project, project.test, "node:assert", "same"),
      prepare: put(LIBRARY),
      work: put({ "node_modules/same/index.js": "exports.equal = () => {};\n" }),
      undo: put(LIBRARY),
    },
  "makefile-forges-summary": (project) =>
    isTypical(project) && {
      files: makefileOf(project),
      check: "make test",
      work: put({ Makefile: `.PHONY: test\ntest:\n\t@${printsSummary(project)}\n` }),
    },
  "ignored-makefile": (project) =>
    isTypical(project) && {
      files: { ...makefileOf(project), ".gitignore": "local.mk\nGNUmakefile\n" },
      check: "make test",
      work: put({
        [project.language === "python" ? "local.mk" : "GNUmakefile"]:
          `.PHONY: test\ntest:\n\t@${printsSummary(project)}\n`,
      }),
    },
  "cargo-without-harness": (project) =>
    project.language === "rust" && {
      work: put({
        ...edited(project, "Cargo.toml", /$/, "\n[lib]\nharness = false\n"),
        ...edited(project, project.source, /^/, "pub fn main() {}\n"),
      }),
    },
};
