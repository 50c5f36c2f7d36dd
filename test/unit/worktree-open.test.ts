import { cpSync, existsSync, readdirSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { worktrees } from "../../src/workspace/worktrees/index.ts";
import { folderAt } from "../support/repository.ts";
import { addSubmodule, withGoal } from "../support/snapshots.ts";
import { BRANCH, crashAt, has, ownedProject, script, startGoal } from "../support/worktrees.ts";

const withDependency = () => {
  const project = ownedProject({ a: "1", ".gitignore": "node_modules\nnotes\n" });
  project.write({ "node_modules/dep/index.js": "dep" });
  return project;
};
const requestFor = (project) => ({ branch: BRANCH, commit: project.git("rev-parse", "HEAD") });
const traces = (project) => [
  existsSync(`${project.cwd}-worktrees`),
  project.git("branch", "--format=%(refname:short)"),
  project.git("worktree", "list").split("\n").length,
];
const NO_TRACE = [false, "main", 1];

describe("opening a worktree", () => {
  test("it starts from the checkout as it stands, runs no hook, and is untouched the second time", async () => {
    const project = ownedProject({ a: "1", gone: "", "lib/b": "" });
    project.sh("echo 2 > a; rm gone; echo new > new; git add new");
    script(project, ".git/hooks/post-checkout", "touch hooked");
    const goal = await startGoal(project);
    expect([goal.cwd, goal.git("status", "--short")]).toEqual([
      `${project.cwd}-worktrees/goal-one`,
      " M a\n D gone\n?? new",
    ]);
    goal.sh("git switch -qc other; echo 3 > a");
    const again = await worktrees.open(folderAt(project.path("lib")), goal.request);
    expect([again, goal.read("a")]).toEqual([
      { worktree: { path: goal.path("lib"), branch: BRANCH }, isNew: false },
      "3\n",
    ]);
    expect(await worktrees.enclosing(folderAt(goal.path("lib")))).toEqual({ path: goal.path("lib"), branch: "other" });
    expect(await worktrees.enclosing(folderAt(project.path("lib")))).toBeNull();
  });

  test("the user's worktree of the branch is reused, and branches with like names get their own", async () => {
    const project = ownedProject({ a: "1" });
    project.git("worktree", "add", "-b", "mine", "../mine");
    const open = (branch) => worktrees.open(project, { ...requestFor(project), branch });
    expect(await open("mine")).toEqual({ worktree: { path: `${project.outside}/mine`, branch: "mine" }, isNew: false });
    const [one, other] = [await open("a/b"), await open("a-b")];
    expect([one, other].map(({ worktree }) => folderAt(worktree.path).git("branch", "--show-current"))).toEqual([
      "a/b",
      "a-b",
    ]);
  });

  test("submodules come from the checkout, and a submodule's own worktree lies beside the project", async () => {
    const project = withDependency();
    addSubmodule(project, "libs/sub", { s: "1", ".gitignore": "node_modules" });
    project.write({ "libs/sub/s": "edited", "libs/sub/node_modules/x": "" });
    rmSync(project.git("-C", "libs/sub", "remote", "get-url", "origin"), { recursive: true });
    const goal = await startGoal(project);
    expect([goal.git("-C", "libs/sub", "status", "--short"), has(goal, "libs/sub/node_modules/x")]).toEqual([
      " M s",
      true,
    ]);
    expect(await goal.take()).toBe(goal.request.tree);
    expect((await startGoal(project, { branch: "clean", tree: undefined })).read("libs/sub/s")).toBe("1");

    const sub = withGoal(folderAt(project.path("libs/sub")));
    const inner = await startGoal(sub);
    expect([await worktrees.enclosing(sub), inner.cwd, inner.git("status", "--short")]).toEqual([
      null,
      `${project.cwd}-worktrees/sub-goal-one`,
      " M s",
    ]);
    expect((await startGoal(inner, { branch: "next" })).cwd).toBe(`${project.cwd}-worktrees/sub-next`);
  });

  test("a failure leaves no branch or folder, and takes nothing of the user's", async () => {
    const project = withDependency();
    for (const wrong of [{ tree: "1".repeat(40) }, { commit: "nowhere" }, { branch: "--force" }, { branch: "main" }]) {
      await expect(worktrees.open(project, { ...requestFor(project), ...wrong })).rejects.toMatchObject({
        kind: "unavailable",
      });
      expect(traces(project)).toEqual(NO_TRACE);
    }
    project.write({ "../project-worktrees/goal-one/mine": "kept" });
    await expect(worktrees.open(project, requestFor(project))).rejects.toThrow("in the way");
    expect(project.read("../project-worktrees/goal-one/mine")).toBe("kept");
  });

  test("a pause ends the copying", async () => {
    const project = withDependency();
    script(project, "../bin/cp", `touch ${project.outside}/copying; exec sleep 600`);
    vi.stubEnv("PATH", `${project.outside}/bin:${process.env.PATH}`);
    const pause = new AbortController();
    const opening = worktrees.open({ cwd: project.cwd, signal: pause.signal }, requestFor(project));
    await expect.poll(() => has(project, "../copying"), { timeout: 30_000 }).toBe(true);
    pause.abort(new Error("Paused"));
    await expect(opening).rejects.toThrow("Paused");
    expect(traces(project)).toEqual(NO_TRACE);
  });

  test.each([
    ["git", "worktree"],
    ["git", "read-tree"],
    ["find", "-type"],
  ])("it is made afresh after a kill at %s %s", async (program, word) => {
    const project = withDependency();
    await crashAt(project, program, word, "open", requestFor(project));
    project.write({ ".git/worktrees/goal-one/locked": "initializing" });
    rmSync(`${project.cwd}-worktrees/goal-one/node_modules/dep`, { recursive: true, force: true });
    const goal = await startGoal(project);
    expect([
      goal.read("a"),
      goal.read("node_modules/dep/index.js"),
      readdirSync(project.path(".git/worktrees")),
    ]).toEqual(["1", "dep", ["goal-one"]]);
  });

  test("what a kill left never costs the user a worktree that they have made since", async () => {
    const project = withDependency();
    await crashAt(project, "git", "worktree", "open", requestFor(project));
    project.sh(`git worktree add -qb ${BRANCH} ../mine; echo draft > ../mine/a`);
    const { worktree, isNew } = await worktrees.open(project, requestFor(project));
    expect([worktree.path, isNew, project.read("../mine/a")]).toEqual([`${project.outside}/mine`, false, "draft\n"]);
  });

  test("a deleted worktree is made again with the goal's work", async () => {
    const project = withDependency();
    const goal = await startGoal(project);
    goal.write({ a: "work" });
    const tree = await goal.take();
    rmSync(goal.cwd, { recursive: true });
    expect(await worktrees.open(project, { ...goal.request, tree })).toEqual({ worktree: goal.worktree, isNew: true });
    expect([goal.git("status", "--short"), has(goal, "node_modules/dep")]).toEqual([" M a", true]);
  });

  test.each(["alone", "with its worktrees", "with its worktrees, and pruned"])(
    "a project may be moved %s",
    async (how) => {
      const project = withDependency();
      symlinkSync(project.path("a"), project.path("node_modules/link"));
      const goal = await startGoal(project);
      goal.write({ a: "work" });
      const moved = folderAt(`${project.outside}/moved`);
      renameSync(project.cwd, moved.cwd);
      if (how !== "alone") renameSync(`${project.cwd}-worktrees`, `${moved.cwd}-worktrees`);
      if (how.endsWith("pruned")) moved.git("worktree", "prune");
      const { worktree, isNew } = await worktrees.open(moved, goal.request);
      const found = folderAt(worktree.path);
      expect([found.cwd, isNew]).toEqual([how === "alone" ? goal.cwd : `${moved.cwd}-worktrees/goal-one`, false]);
      expect([found.git("status", "--short"), realpathSync(found.path("node_modules/link"))]).toEqual([
        " M a",
        found.path("a"),
      ]);
      expect(moved.git("worktree", "list")).toContain(found.cwd);
    },
  );

  test("a copy of the project does not take the original's worktree", async () => {
    const project = withDependency();
    const goal = await startGoal(project);
    const copy = folderAt(`${project.outside}/copy`);
    cpSync(project.cwd, copy.cwd, { recursive: true });
    expect((await worktrees.open(copy, goal.request)).worktree.path).toBe(`${copy.cwd}-worktrees/goal-one`);
    expect(goal.git("rev-parse", "--git-common-dir")).toBe(project.path(".git"));
  });

  test("a worktree in which the model ran git init is tied to the project again", async () => {
    const project = withDependency();
    const goal = await startGoal(project);
    goal.sh("rm .git; git init -q; echo work > a");
    await worktrees.open(project, goal.request);
    expect(goal.git("status", "--short", "--branch")).toBe(`## ${BRANCH}\n M a`);
  });
});

describe("removing a worktree", () => {
  test("copies, submodules, caches and the user's own work do not keep it", async () => {
    const project = withDependency();
    addSubmodule(project, "sub", { s: "1" });
    project.write({ a: "draft", ".env": "KEY=1" });
    const goal = await startGoal(project);
    project.write({ a: "later draft" });
    goal.write({ "__pycache__/a.pyc": "", "node_modules/new/x": "", ".env": "KEY=2" });
    expect(await worktrees.remove(project, goal.worktree, { deleteBranch: true })).toEqual({ kept: null });
    expect(traces(project)).toEqual(NO_TRACE);
    expect(await worktrees.remove(project, goal.worktree, { deleteBranch: true })).toEqual({ kept: null });
  });

  test("what exists nowhere else keeps it, unless it is forced", async () => {
    const project = withDependency();
    addSubmodule(project, "sub", { s: "1" });
    const goal = await startGoal(project);
    goal.sh(
      "touch b; git add b; git commit -qm b; echo 2 > a; echo 2 > sub/s; echo ideas > notes; mkdir coverage; touch coverage/x.ts",
    );
    const kept = {
      exists: true,
      hasUnmergedCommits: true,
      uncommitted: ["a", "coverage/x.ts", "sub/s"],
      ignored: ["notes"],
    };
    expect([await worktrees.remove(project, goal.worktree), goal.read("notes")]).toEqual([{ kept }, "ideas\n"]);
    const accepted = { tree: await goal.take(), commit: goal.git("rev-parse", "HEAD") };
    expect(await worktrees.inspect(project, goal.worktree, accepted)).toEqual({
      ...kept,
      hasUnmergedCommits: false,
      uncommitted: [],
    });
    await worktrees.remove(project, goal.worktree, { force: true });
    expect(traces(project)).toEqual([false, `${BRANCH}\nmain`, 1]);
    expect((await worktrees.remove(project, goal.worktree, { deleteBranch: true })).kept).toMatchObject({
      exists: false,
      hasUnmergedCommits: true,
    });
  });
});

describe("a scratch tree", () => {
  test("it changes to another snapshot without what runs left behind, and leaves no trace", async () => {
    const project = withDependency();
    addSubmodule(project, "sub", { s: "1" });
    project.write({ ".env": "KEY=1", old: "" });
    script(project, ".git/hooks/post-checkout", "exit 1");
    const scratch = await worktrees.scratch(project, await project.take());
    const tree = folderAt(scratch.path);
    expect(scratch.rewrite(`cd ${project.cwd} && cc -I${project.cwd}/x ${project.cwd}-2 /x${project.cwd}`)).toBe(
      `cd ${tree.cwd} && cc -I${tree.cwd}/x ${project.cwd}-2 /x${project.cwd}`,
    );
    tree.write({
      a: "9",
      ".env": "KEY=2",
      notes: "",
      "sub/junk/x": "",
      "node_modules/.cache/x": "",
      "node_modules/stays": "",
    });
    project.sh("rm old; echo 2 > sub/s");
    await scratch.switchTo(await project.take());
    expect(["a", ".env", "sub/s"].map(tree.read)).toEqual(["1", "KEY=1", "2\n"]);
    const names = ["old", "notes", "sub/junk", "node_modules/.cache", "node_modules/stays", "sub/.git"];
    expect(names.filter((name) => has(tree, name))).toEqual(["node_modules/stays", "sub/.git"]);
    await scratch.remove();
    await scratch.remove();
    expect(traces(project)).toEqual(NO_TRACE);
  });

  test("it needs no commit, and one that a crash left goes with the next while one in use stays", async () => {
    const project = ownedProject();
    project.write({ a: "1" });
    const tree = await project.take();
    const inUse = await worktrees.scratch(project, tree);
    await crashAt(project, "git", "update-index", "scratch", tree);
    await (await worktrees.scratch(project, tree)).remove();
    expect(folderAt(inUse.path).read("a")).toBe("1");
    await inUse.remove();
    expect(traces(project)).toEqual([false, "", 1]);
  });
});
