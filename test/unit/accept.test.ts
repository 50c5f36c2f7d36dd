import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { worktrees } from "../../src/workspace/worktrees/index.ts";
import { folderAt } from "../support/repository.ts";
import { addSubmodule, withGoal } from "../support/snapshots.ts";
import { BRANCH, crashAt, lines, ownedProject, script, startGoal } from "../support/worktrees.ts";

const status = (project) => project.git("status", "--short");
const everything = (project) => project.sh("git rev-parse HEAD; git ls-files --stage; git status --short; git diff");
const committed = (project) => project.git("show", "--name-only", "--format=%s").split(/\n+/);

test("the goal's own commit is taken if the checkout has not moved, with no worktree, and only once", async () => {
  const project = ownedProject({ a: "1", gone: "" });
  const goal = await startGoal(project);
  goal.sh("echo 2 > a; rm gone; mkdir gone; touch gone/new");
  const { commit } = await goal.finish();
  const work = await goal.work({ commit });
  rmSync(goal.cwd, { recursive: true });
  expect(await worktrees.planAccept(project, work)).toMatchObject({ hasMoved: false, merged: work.tree });
  expect([await goal.accept(work), status(project)]).toEqual([{ commit, uncommitted: [], leftOut: [] }, ""]);
  project.write({ a: "edited since" });
  expect([await goal.accept(work), project.read("a")]).toEqual([{ kind: "accepted", commit }, "edited since"]);
});

test("staged and unstaged work stays so, and a file that holds both is left uncommitted", async () => {
  const project = ownedProject({ a: lines(), both: lines(), staged: "", unstaged: "", index: lines() });
  project.write({ both: lines({ 0: "user" }), unstaged: "user", draft: "user" });
  const goal = await startGoal(project);
  goal.write({ a: lines({ 9: "goal" }), both: lines({ 0: "user", 9: "goal" }), draft: "goal", index: "goal", new: "" });
  project.write({ a: lines({ 0: "moved" }), staged: "user", index: "only staged" });
  project.sh("git commit -qm Moved a; git add staged index");
  project.write({ index: lines() });
  script(project, ".git/hooks/pre-commit", "exit 1");

  const before = everything(project);
  const plan = await worktrees.planAccept(project, await goal.work());
  expect([plan.hasMoved, project.textIn(plan.merged, "a"), everything(project)]).toEqual([
    true,
    lines({ 0: "moved", 9: "goal" }),
    before,
  ]);
  const { commit, uncommitted } = await goal.accept();
  expect([uncommitted, committed(project)]).toEqual([
    ["both", "draft", "index"],
    ["Do the work", "a", "new"],
  ]);
  expect([status(project), await project.take()]).toEqual([
    " M both\nMM index\nM  staged\n M unstaged\n?? draft",
    plan.merged,
  ]);
  expect(await goal.accept()).toEqual({ kind: "accepted", commit });
});

test("it works once the user has committed the work that the goal built on", async () => {
  const project = ownedProject({ a: "1" });
  project.write({ a: "user" });
  const goal = await startGoal(project);
  goal.write({ a: "goal" });
  const { commit } = await goal.finish();
  project.commit("Mine");
  await goal.accept(await goal.work({ commit }));
  expect([project.git("log", "--format=%s"), project.read("a"), status(project)]).toEqual([
    "Do the work\nMine\nStart",
    "goal",
    "",
  ]);
});

test("conflicts are named, an ignored or untracked file in the way among them", async () => {
  const project = ownedProject({ a: "1", deleted: "1", binary: `\0${lines()}`, fine: "" });
  const goal = await startGoal(project);
  const names = ["a", "deleted", "file/x", "folder", "ignored", "ignored-file/x", "ignored-folder", "untracked"];
  goal.write({
    ...Object.fromEntries(names.map((name) => [name, "goal"])),
    binary: `\0${lines({ 9: "x" })}`,
    fine: "goal",
  });
  const work = await goal.work();
  project.write({ a: "user", binary: `\0${lines({ 0: "x" })}`, file: "", "folder/x": "", untracked: "user" });
  project.write({ ".gitignore": "ignored*", ignored: "user", "ignored-file": "", "ignored-folder/x": "" });
  project.git("rm", "deleted");
  const before = everything(project);
  const plan = await goal.accept(work);
  expect([plan.kind, plan.paths.toSorted(), everything(project)]).toEqual([
    "conflict",
    [...names, "binary"].sort(),
    before,
  ]);
});

test.each([
  ["a held index", "touch .git/index.lock", "invalid_state", "index.lock"],
  [
    "a merge",
    "git switch -qc side; git commit -qm x --allow-empty; git switch -q -; git merge --no-ff --no-commit side",
    "invalid_state",
    "merge",
  ],
  ["a rebase", "git rebase --root --exec false || true", "invalid_state", "rebase"],
  ["a held branch", "touch .git/refs/heads/main.lock", "unavailable", "main.lock"],
  ["a missing key", "git config commit.gpgSign true; git config gpg.program false", "unavailable", "signed"],
  ["an edit since the plan", "echo user > a", "stale", "changed"],
  ["a commit since the plan", "git commit -qm x --allow-empty", "stale", "changed"],
])("%s is a clear error, and nothing changes", async (_, command, kind, word) => {
  const project = ownedProject({ a: "1" });
  const goal = await startGoal(project);
  goal.write({ a: "2", new: "" });
  const plan = await worktrees.planAccept(project, await goal.work());
  project.sh(command);
  const before = everything(project);
  await expect(worktrees.applyAccept(project, plan, { title: "T" })).rejects.toMatchObject({
    kind,
    message: expect.stringContaining(word),
  });
  expect(everything(project)).toBe(before);
});

test("after git merge, only the edits in submodules are left to bring", async () => {
  const project = ownedProject({ a: "1" });
  addSubmodule(project, "sub", { s: "1" });
  const goal = await startGoal(project);
  goal.write({ a: "2", "sub/s": "2" });
  const work = await goal.work({ commit: (await goal.finish()).commit });
  project.sh(`git merge ${BRANCH}; echo later > a`);
  expect(await goal.accept(work)).toEqual({ commit: null, uncommitted: ["sub/s"], leftOut: [] });
  expect([project.read("sub/s"), project.read("a"), (await goal.accept(work)).kind]).toEqual([
    "2",
    "later\n",
    "accepted",
  ]);
});

test.each(["accepted", "merged", "squashed", "left alone"])(
  "a reopened goal is accepted after its first result was %s",
  async (how) => {
    const project = ownedProject({ a: "1" });
    const goal = await startGoal(project);
    goal.write({ a: "2", first: "" });
    const earlier = [{ commit: (await goal.finish()).commit, tree: await goal.take() }];
    project.commit("Moved");
    if (how === "accepted") await goal.accept();
    if (how === "merged") project.git("merge", "-m", "Merge", BRANCH);
    if (how === "squashed") project.sh(`git merge --squash ${BRANCH}; git commit -qm Squash`);
    goal.write({ a: "3" });
    await goal.accept(await goal.work({ earlier }));
    expect([project.contents("HEAD"), status(project)]).toEqual([{ a: "3", first: "" }, ""]);
  },
);

test("from a subfolder it brings the whole tree through the filters, but never a link to dependencies", async () => {
  const project = ownedProject({ ".gitattributes": "*.txt text eol=crlf", ".gitignore": "node_modules/", "app/a": "" });
  project.write({ "node_modules/dep": "kept" });
  const app = withGoal(folderAt(project.path("app")));
  const goal = await startGoal(app);
  goal.write({ "../top.txt": "1\r\n" });
  goal.sh(`rm -r ../node_modules; ln -s ${project.path("node_modules")} ../node_modules`);
  expect((await goal.accept()).leftOut).toEqual([{ path: "../node_modules", why: "dependencies" }]);
  expect([
    project.read("top.txt"),
    project.textIn("HEAD", "top.txt"),
    project.read("node_modules/dep"),
    status(project),
  ]).toEqual(["1\r\n", "1\n", "kept", ""]);
});

test.each(["commit-tree", "-- :(literal)a", "goalctl: accept", "--refresh"])(
  "a second accept finishes one that was killed at %s",
  async (word) => {
    const project = ownedProject({ a: lines(), both: lines(), gone: "" });
    const goal = await startGoal(project);
    goal.write({ a: lines({ 9: "goal" }), both: lines({ 9: "goal" }), new: "new" });
    rmSync(goal.path("gone"));
    project.write({ a: lines({ 0: "moved" }) });
    project.commit("Moved");
    project.write({ both: lines({ 0: "user" }) });
    await crashAt(project, "git", word, "planAccept", await goal.work());
    await goal.accept();
    expect([committed(project), status(project), project.read("both")]).toEqual([
      ["Do the work", "a", "gone", "new"],
      " M both",
      lines({ 0: "user", 9: "goal" }),
    ]);
    expect(project.git("rev-list", "--count", "HEAD")).toBe("3");
  },
);

test("uncommitted work that the goal deleted or reverted is named, but not work that it edited or moved", async () => {
  const tracked = ["reverted", "reverted-and-edited", "deleted", "edited"];
  const project = ownedProject({
    ".gitattributes": "*.txt text eol=crlf",
    "crlf.txt": "1\r\n",
    half: lines(),
    ...Object.fromEntries(tracked.map((name) => [name, lines({ 5: name })])),
  });
  addSubmodule(project, "sub", { s: "1" });
  project.write(Object.fromEntries(tracked.map((name) => [name, lines({ 0: "user", 5: name })])));
  project.write({ "crlf.txt": "user\r\n", "sub/s": "user", draft: "A draft", moved: "Notes to keep" });
  project.write({ half: lines({ 0: "user", 9: "user" }) });
  const goal = await startGoal(project);
  goal.sh("git checkout -q reverted crlf.txt; git -C sub checkout -q s; rm deleted draft; mv moved elsewhere");
  goal.write({
    "reverted-and-edited": lines({ 5: "reverted-and-edited", 9: "goal" }),
    edited: lines({ 0: "user and goal", 5: "edited" }),
    half: lines({ 0: "user and goal" }),
  });
  const before = everything(project);
  expect([await goal.accept(), everything(project)]).toEqual([
    { kind: "undoes", paths: ["crlf.txt", "deleted", "draft", "half", "reverted", "reverted-and-edited", "sub/s"] },
    before,
  ]);

  project.sh("git -C sub stash -q; git stash push -qu -- draft reverted; git commit -qam Mine");
  await goal.accept();
  expect([project.read("reverted-and-edited"), project.read("elsewhere")]).toEqual([
    lines({ 5: "reverted-and-edited", 9: "goal" }),
    "Notes to keep",
  ]);
});
