import { lstatSync, readlinkSync, realpathSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { worktrees } from "../../src/workspace/worktrees/index.ts";
import { folderAt } from "../support/repository.ts";
import { has, ownedProject, script, startGoal } from "../support/worktrees.ts";

const BIG = "x".repeat(1024 * 1024);

test("dependencies, small ignored files, secrets and what is asked for are copied, and nothing else", async () => {
  const project = ownedProject({
    ".gitignore": "node_modules/\nvendor/\ndist/\n*.local\n*.bin\ndata/\n.direnv/\n*.pyc\n",
    ".worktreeinclude": "# The models.\nmodel*.bin\n!model-2.bin\n",
    "apps/web/a": "",
  });
  const copied = {
    "apps/web/node_modules/x/i.js": "",
    "vendor/v": "",
    "apps/web/settings.local": "",
    ".env": "KEY=1",
    "deploy.pem": `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n`,
    "model-1.bin": BIG,
    "data/fixtures/f": "",
    "py/pyvenv.cfg": "",
    "py/.gitignore": "*",
    "py/lib/big": BIG,
    ".direnv/python/pyvenv.cfg": "",
  };
  const left = { "dist/out.js": "", "big.local": BIG, "model-2.bin": BIG, "data/raw": "", "a.pyc": "", draft: "" };
  project.write({ ...copied, ...left });
  const goal = await startGoal(project, { tree: undefined, copy: ["data/fixtures/", "draft"] });
  expect(Object.keys({ ...copied, ...left }).filter((name) => has(goal, name))).toEqual(Object.keys(copied));
});

test("no link leads back into the checkout, even if node_modules is itself a link", async () => {
  const project = ownedProject({ ".gitignore": "node_modules\n*.local\n", "lib/a": "" });
  project.write({ "../store/dep/i.js": "", "../outside/o": "" });
  symlinkSync("../store", project.path("node_modules"));
  const links = { absolute: project.path("lib"), relative: "../project/lib", inner: "dep", outer: "../outside" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, project.path(`node_modules/${name}`));
  symlinkSync(project.path("lib/a"), project.path("a.local"));
  const goal = await startGoal(project);
  expect([lstatSync(goal.path("node_modules")).isDirectory(), readlinkSync(goal.path("a.local"))]).toEqual([
    true,
    goal.path("lib/a"),
  ]);
  expect(Object.keys(links).map((name) => realpathSync(goal.path(`node_modules/${name}`)))).toEqual([
    goal.path("lib"),
    goal.path("lib"),
    goal.path("node_modules/dep"),
    `${project.outside}/outside`,
  ]);
});

test("pnpm's commands look for modules in the worktree", async () => {
  const project = ownedProject({ ".gitignore": "node_modules\n" });
  script(project, "node_modules/.bin/tool", `export NODE_PATH="${project.cwd}/node_modules/.pnpm"; echo $NODE_PATH`);
  const goal = await startGoal(project);
  expect(goal.sh("node_modules/.bin/tool")).toBe(goal.path("node_modules/.pnpm"));
});

test("the tests of an npm project with workspaces run against the worktree's own code", async () => {
  const manifest = (name, more = {}) => JSON.stringify({ name, version: "1.0.0", ...more });
  const project = ownedProject({
    ".gitignore": "node_modules\n",
    "package.json": manifest("root", { workspaces: ["packages/*"], scripts: { test: "answer && node packages/app" } }),
    "packages/lib/package.json": manifest("lib", { bin: { answer: "cli.js" } }),
    "packages/lib/index.js": "module.exports = 'checkout';",
    "packages/lib/cli.js": "#!/usr/bin/env node\nconsole.log(require('lib'));",
    "packages/app/package.json": manifest("app", { dependencies: { lib: "1.0.0", tool: "file:../../../tool" } }),
    "packages/app/index.js": "console.log(require('lib'), require('tool'));",
  });
  project.write({ "../tool/package.json": manifest("tool"), "../tool/index.js": "module.exports = 'tool';" });
  project.sh("npm install --offline --no-audit --no-fund");
  const goal = await startGoal(project);
  goal.write({ "packages/lib/index.js": "module.exports = 'worktree';" });
  expect([goal.sh("npm test -s"), project.sh("npm test -s")]).toEqual([
    "worktree\nworktree tool",
    "checkout\ncheckout tool",
  ]);
});

// setuptools installs a project in src/ with a path file, and one at the top with an import hook.
test("the tests of editable Python installs run against the code of a worktree, a moved one and a scratch tree", async () => {
  const settings = (name) =>
    `[project]\nname = "${name}"\nversion = "1"\n[project.scripts]\n${name} = "${name}:main"\n`;
  const code = (word) => `def main():\n    print("${word}")\n`;
  const codeOfBoth = (word) => ({ "one/src/bypath/__init__.py": code(word), "two/byhook/__init__.py": code(word) });
  const project = ownedProject({
    ".gitignore": ".venv\n*.egg-info\n__pycache__\n",
    "one/pyproject.toml": settings("bypath"),
    "two/pyproject.toml": settings("byhook"),
    "test_both.py":
      "import bypath, byhook, unittest\nclass T(unittest.TestCase):\n  def test(self): bypath.main(); byhook.main()\n",
    ...codeOfBoth("main"),
  });
  project.sh("python3 -m venv --system-site-packages --without-pip .venv");
  project.sh(".venv/bin/python -m pip install -q --no-index --no-build-isolation -e one -e two");
  expect(project.sh("ls .venv/lib/*/site-packages")).toContain("__editable___byhook_1_finder.py");
  const run = (folder) => folder.sh(". .venv/bin/activate; python -m unittest; bypath; byhook").split("\n");
  expect(run(project)).toEqual(Array(4).fill("main"));

  const goal = await startGoal(project);
  goal.write(codeOfBoth("goal"));
  const first = await goal.take();
  expect(run(goal)).toEqual(Array(4).fill("goal"));

  goal.write(codeOfBoth("next"));
  const scratch = await worktrees.scratch(goal, await goal.take());
  expect(run(folderAt(scratch.path))).toEqual(Array(4).fill("next"));
  await scratch.switchTo(first);
  expect(run(folderAt(scratch.path))).toEqual(Array(4).fill("goal"));
  await scratch.remove();

  const moved = folderAt(`${project.outside}/with space`);
  for (const suffix of ["", "-worktrees"]) renameSync(project.cwd + suffix, moved.cwd + suffix);
  const found = folderAt((await worktrees.open(moved, goal.request)).worktree.path);
  found.write(codeOfBoth("moved"));
  expect(found.sh(".venv/bin/bypath; .venv/bin/byhook")).toBe("moved\nmoved");
});
