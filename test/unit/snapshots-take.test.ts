import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { folderAt, temporaryFolder } from "../support/repository.ts";
import { addSubmodule, createProject, numbered, untilNextSecond, withGoal } from "../support/snapshots.ts";

const privateIndexes = ({ owner }) =>
  readdirSync(owner.folder, { recursive: true }).filter((name) => name.endsWith(".index"));

// A big repository reuses the user's index and gets a private one. A small one needs neither.
describe.each([
  ["a small repository", {}],
  ["a big repository", numbered(520)],
])("in %s", (_, filler) => {
  const isBig = Object.keys(filler).length > 0;
  async function settled(project) {
    if (isBig) await untilNextSecond();
    const tree = await project.take();
    expect(privateIndexes(project)).toHaveLength(isBig ? 1 : 0);
    return tree;
  }
  const changed = async (project, from) =>
    (await snapshots.changes(project, from, await project.take())).map(({ path, status }) => `${status} ${path}`);

  test("it equals what git would commit, after any changes", async () => {
    const project = createProject({ ...filler, a: "1", "b/a": "2", "c/b/a": "3" });
    expect(await settled(project)).toBe(project.git("rev-parse", "HEAD^{tree}"));
    const path = fc.constantFrom("a", "b", "b/a", "b/c", "c", "c/b", "c/b/a", "many/1", "many/2/2.txt");
    const action = fc.constantFrom("echo $$ > @", "ln -s ../c @", "mkdir @", "echo > @; chmod +x @", "true");
    const then = fc.constantFrom("true", "true", "git add -A", "git reset -q --hard", "git rm -rqf --cached .");
    for (const [target, act, after] of fc.sample(fc.tuple(path, action, then), { seed: 7, numRuns: 40 })) {
      const parts = target.split("/");
      const above = parts.slice(0, -1).map((_, index) => parts.slice(0, index + 1).join("/"));
      for (const folder of above)
        project.sh(`[ -d ${folder} -a ! -L ${folder} ] || { rm -f ${folder}; mkdir ${folder}; }`);
      project.sh(`rm -rf ${target}; ${act.replaceAll("@", target)}; ${after} || true`);
      const expected = project.sh("export GIT_INDEX_FILE=../index; rm -f ../index; git add -A; git write-tree");
      expect(await project.take(), `${target}: ${act}; ${after}`).toBe(expected);
    }
  });

  test("it holds the raw bytes, whatever filters apply", async () => {
    const attributes = "*.big filter=rot\n*.id ident\n*.wide working-tree-encoding=UTF-16LE\n*.bat text eol=crlf\n";
    const project = createProject({ ...filler, ".gitattributes": attributes });
    project.git("config", "filter.rot.clean", "tr a-z n-za-m");
    const files = { "a.big": "same size", "a.id": "$Id: 1 $", "a.wide": "h\0i\0", "a.bat": "1\r\n", auto: "2\r\n" };
    project.write(files);
    project.sh("sleep 0.05; git -c core.autocrlf=true add -A; git commit -qm Filtered");
    const texts = (tree) => Object.keys(files).map((name) => project.textIn(tree, name));
    expect(texts(await settled(project))).toEqual(Object.values(files));
    project.git("config", "core.autocrlf", "true");
    project.write({ "a.big": "changed", auto: "2\n" });
    expect(texts(await project.take())).toEqual(Object.values({ ...files, "a.big": "changed", auto: "2\n" }));
  });

  test("no edit is hidden by git's flags and settings, or by a time that is put back", async () => {
    const project = createProject({ ...filler, assumed: "0", skipped: "0", deleted: "0", backdated: "0" });
    project.sh(`touch -t 202001010000 assumed skipped backdated; git add -A
      git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped deleted
      git config core.trustctime false; git config core.ignoreStat true; git config core.checkStat minimal`);
    const edit = (text) =>
      project.sh(`for f in assumed skipped backdated; do printf ${text} > $f; touch -t 202001010000 $f; done`);
    const texts = (tree) => ["assumed", "skipped", "backdated"].map((name) => project.textIn(tree, name)).join("");
    edit("1");
    expect(texts(await settled(project))).toBe("111");
    project.sh("rm deleted");
    for (const text of "234") {
      edit(text);
      expect(texts(await project.take())).toBe(text.repeat(3));
    }
    expect(project.names(await project.take())).not.toContain("deleted");
  });

  test("a file stays in it when it is ignored later, and a tracked one is in it anyway", async () => {
    const project = createProject({ ...filler, ".gitignore": "*.log\n", untracked: "1" });
    project.write({ notes: "1", "forced.log": "1", "later.log": "1", "never.log": "1" });
    project.git("add", "--force", "forced.log");
    const start = await settled(project);
    expect(project.names(start).filter((name) => name.endsWith(".log"))).toEqual(["forced.log"]);
    project.sh("git rm -q --cached untracked; git add -f later.log; printf 'notes\\nuntracked\\n' > .git/info/exclude");
    expect(await changed(project, start)).toEqual(["added later.log"]);
    project.write({ notes: "2", untracked: "2" });
    expect(await changed(project, start)).toEqual(["added later.log", "modified notes", "modified untracked"]);
  });

  test("it goes on from a snapshot that another process took", async () => {
    const project = createProject({ ...filler, a: "1" });
    await settled(project);
    vi.resetModules();
    const { snapshots: others } = await import("../../src/workspace/snapshots/index.ts");
    project.write({ a: "2" });
    const { tree } = await others.take(project);
    project.write({ "made-by-a-check": "" });
    await snapshots.setAsideCheckOutput(project);
    expect(await project.take()).toBe(tree);
  });

  test("it recovers when the repository is replaced", async () => {
    const project = createProject({ ...filler, a: "1" });
    project.write({ notes: "mine" });
    const start = await settled(project);
    project.sh("rm -rf .git");
    await expect(project.take()).rejects.toMatchObject({ kind: "unavailable" });
    project.sh("git init -q; echo notes > .git/info/exclude");
    await expect(snapshots.changes(project, start, start)).rejects.toThrow("is not in this repository");
    expect(await project.take()).toBe(start);
    project.git("fsck", "--full");
  });

  test("submodules' files are ordinary files, and absent until they are initialised", async () => {
    const project = createProject(filler);
    addSubmodule(project, "lib", { a: "1", ".gitignore": "*.o\n" });
    addSubmodule(project, "unused", { a: "1" });
    project.git("submodule", "deinit", "unused");
    project.write({ "lib/new": "1", "lib/a.o": "1" });
    const start = await settled(project);
    const names = project.names(start).filter((name) => !name.startsWith("many"));
    expect(names).toEqual([".gitmodules", "lib/.gitignore", "lib/a", "lib/new"]);
    project.sh("echo 2 > lib/a; git submodule -q update --init unused");
    expect(await changed(project, start)).toEqual(["modified lib/a", "added unused/a"]);
  });
});

test("it changes nothing that the user sees, runs no hook, and survives gc", async () => {
  const project = createProject({ a: "1", b: "1" });
  project.sh("echo 2 > a; git stash -q; echo 3 > a; git add a; echo 4 > a; echo new > c");
  const view = () => project.sh("git status --porcelain=2 -b; git log --all; git stash list; git branch -a; ls .git");
  const before = view();
  const hook = `#!/bin/sh\ntouch ${project.outside}/ran\n`;
  project.write({
    ".git/hooks/reference-transaction": hook,
    ".git/hooks/post-index-change": hook,
    ".git/hooks/m": hook,
  });
  project.sh("chmod +x .git/hooks/*; git config core.fsmonitor .git/hooks/m; touch .git/index.lock");
  const index = project.read(".git/index");
  const tree = await project.take();
  await snapshots.setAsideCheckOutput(project);
  await snapshots.uncommitted(project, tree);
  expect(existsSync(join(project.outside, "ran"))).toBe(false);
  expect(project.read(".git/index")).toBe(index);
  project.sh("rm .git/index.lock; git config --unset core.fsmonitor");
  expect(view()).toBe(before);
  project.sh("git reset -q --hard; git clean -fdq; git gc -q --prune=now; git fsck --full");
  expect(project.contents(tree)).toEqual({ a: "4\n", b: "1", c: "new\n" });
});

test("when nothing has changed, nothing is written", async () => {
  const project = createProject({ a: "1" });
  project.write({ b: "2", ".env": "KEY=1" });
  await untilNextSecond();
  const tree = await project.take();
  const stamps = () =>
    [project.path(".git"), project.owner.folder].flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((name) => `${name} ${lstatSync(join(folder, name)).ctimeMs}`),
    );
  const before = stamps();
  await snapshots.setAsideCheckOutput(project);
  expect(await project.take()).toBe(tree);
  expect(stamps()).toEqual(before);
});

test.each(["sha1", "sha256"])("it works before the first commit, with %s ids", async (hash) => {
  const project = createProject(undefined, [`--object-format=${hash}`]);
  expect(project.names(await project.take())).toEqual([]);
  project.write(numbered(520));
  project.git("add", "--all");
  await untilNextSecond();
  await project.take();
  project.write({ "many/1/1.txt": "changed" });
  expect(await project.take()).toBe(project.sh("git add -A; git write-tree"));
  project.sh("rm -r many");
  expect(project.names(await project.take())).toEqual([]);
});

test("one goal snapshots the checkout and a linked worktree, each whole from a subfolder", async () => {
  const project = createProject({ a: "1", "sub/b": "1" });
  project.git("worktree", "add", "--quiet", "../linked");
  const linked = withGoal(folderAt(join(project.outside, "linked/sub")), project.owner);
  for (const text of "23") {
    linked.write({ "../a": text });
    const trees = await Promise.all([project.take(), linked.take(), linked.take()]);
    expect(trees.map((tree) => project.textIn(tree, "a"))).toEqual(["1", text, text]);
  }
});

test.each(["--no-sparse-index", "--sparse-index"])("a sparse checkout (%s) gives what is on disk", async (flag) => {
  const project = createProject({ ...numbered(250), "in/a": "1" });
  project.git("sparse-checkout", "set", "--cone", flag, "in");
  project.write({ "many/new": "2" });
  const tree = await project.take();
  expect(project.contents(tree)).toEqual({ "in/a": "1", "many/new": "2" });
  expect(await snapshots.uncommitted(project, tree)).toEqual(["many/new"]);
});

test("during a merge conflict it holds the markers", async () => {
  const project = createProject({ ...numbered(250), a: "1\n" });
  project.sh("git switch -qc other; echo 2 > a; git commit -qam 2; git switch -q main; echo 3 > a; git commit -qam 3");
  project.sh("! git merge other");
  expect(project.textIn(await project.take(), "a")).toMatch(/^<<<<<<< HEAD\n3\n/);
});

test("modes are HEAD's where git is told not to trust them", async () => {
  const project = createProject({ a: "1" });
  project.sh("git config core.fileMode false; chmod +x a");
  expect(await project.take()).toBe(project.git("rev-parse", "HEAD^{tree}"));
});

test("a big tracked file is in it whole", async () => {
  const project = createProject({});
  project.sh("dd if=/dev/zero of=big bs=1048576 count=51; git add --intent-to-add big");
  expect(project.git("cat-file", "-s", `${await project.take()}:big`)).toBe(String(51 * 1024 * 1024));
});

test("snapshots are possible in a work tree, unless the folder is ignored", async () => {
  const project = createProject({ "sub/a": "1", "forced/a": "1" });
  project.write({ ".gitignore": "scratch/\nforced/\n", "scratch/deep/a": "1", ":odd*/a": "1" });
  const isPossible = (path) => snapshots.isPossible(folderAt(project.path(path)));
  const possible = await Promise.all([".", "sub", ":odd*", "forced"].map(isPossible));
  const impossible = await Promise.all(["scratch", "scratch/deep", ".git", "..", "absent"].map(isPossible));
  expect([possible, impossible]).toEqual([Array(4).fill(true), Array(5).fill(false)]);
});

test("a folder that an outer repository ignores wholesale has none", async () => {
  const home = createProject({});
  home.write({ ".gitignore": "*\n", "code/a": "1" });
  expect(await snapshots.isPossible(folderAt(home.path("code")))).toBe(false);
});

test("a shortened id resolves, until the goal is forgotten and pruned", async () => {
  const project = createProject({});
  const other = withGoal(project, { key: "goal2", folder: temporaryFolder() });
  const othersTree = await other.take();
  project.write({ a: "1" });
  const tree = await project.take();
  const resolved = await Promise.all(
    [tree.slice(0, 8), "HEAD", "--all"].map((name) => snapshots.resolve(project, name)),
  );
  expect(resolved).toEqual([tree, undefined, undefined]);
  await snapshots.forget(project, project.owner.key);
  project.git("gc", "--quiet", "--prune=now");
  expect(await snapshots.resolve(project, tree)).toBeUndefined();
  expect(project.git("for-each-ref", "--format=%(objectname)", "refs/goalctl")).toBe(othersTree);
  expect(await project.take()).toBe(tree);
});
