import { truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { worktrees } from "../../src/workspace/worktrees/index.ts";
import { commitMessage } from "../../src/workspace/worktrees/title.ts";
import { addSubmodule } from "../support/snapshots.ts";
import { BRANCH, lines, ownedProject, script, startGoal } from "../support/worktrees.ts";

const titles = (folder) => folder.git("log", "--format=%s").split("\n");
const filesOf = (folder, commit = "HEAD") => folder.git("show", "--name-only", "--format=", commit).split("\n");

describe("a goal's commit", () => {
  test.each(["sha1", "sha256"])("it is the snapshot, and git merge brings it (%s)", async (format) => {
    const project = ownedProject({ a: "1", gone: "", "folder/x": "", file: "" }, [`--object-format=${format}`]);
    const goal = await startGoal(project);
    expect(await goal.finish()).toEqual({ kind: "nothing", leftOut: [] });
    goal.sh("chmod +x a; rm -r gone folder file; touch folder; mkdir file; ln -s ../a file/link");
    goal.write({ 'é "odd"\nname*': "1" });
    await goal.finish();
    expect(await goal.finish({ title: "Again" })).toEqual({
      kind: "committed",
      commit: goal.git("rev-parse", BRANCH),
      leftOut: [],
      userWorkBeneath: false,
    });
    project.git("merge", BRANCH);
    expect([project.git("rev-parse", "HEAD^{tree}"), titles(project), goal.git("status", "--short")]).toEqual([
      await goal.take(),
      ["Again", "Start"],
      "",
    ]);
  });

  const diverge =
    "git switch -qc side; echo side > a; git commit -qam side; git switch -q -; echo own > a; git commit -qam own";
  test.each([
    ["on another branch", "git switch -qc other; git commit -qm own --allow-empty"],
    ["detached, with the branch deleted", `git switch -q --detach; git branch -qD ${BRANCH}`],
    ["reset", "git reset -q --soft HEAD~"],
    ["in a merge", `${diverge}; git merge side || true`],
    ["in a rebase", `${diverge}; git rebase side || true`],
    ["in a cherry-pick", `${diverge}; git cherry-pick side || true`],
    ["with the index locked", 'touch "$(git rev-parse --git-dir)/index.lock"'],
  ])("it lands on the branch when the model left HEAD %s", async (_, command) => {
    const project = ownedProject({ a: "1" });
    project.commit("Second");
    const goal = await startGoal(project);
    goal.sh(`${command}; echo done > a`);
    await goal.finish();
    expect([titles(goal), goal.git("show", "HEAD:a"), goal.git("status")]).toEqual([
      ["Do the work", "Second", "Start"],
      "done",
      `On branch ${BRANCH}\nnothing to commit, working tree clean`,
    ]);
  });

  test("the user's work stays out of it, and lies beneath it only where they cannot be parted", async () => {
    const project = ownedProject({ a: lines() });
    project.write({ a: lines({ 0: "user" }), draft: "" });
    const goal = await startGoal(project);
    goal.write({ a: lines({ 0: "user", 9: "goal" }) });
    expect(await goal.finish()).toMatchObject({ userWorkBeneath: false });
    expect([filesOf(goal), `${goal.git("show", "HEAD:a")}\n`]).toEqual([["a"], lines({ 9: "goal" })]);
    goal.write({ a: lines({ 0: "goal" }) });
    expect(await goal.finish()).toMatchObject({ userWorkBeneath: true });
    expect([titles(goal), filesOf(goal), filesOf(goal, "HEAD~")]).toEqual([
      ["Do the work", expect.stringContaining("uncommitted work"), "Start"],
      ["a"],
      ["a", "draft"],
    ]);
  });

  test("it goes through line-end rules and filters, keeps gitlinks, and names edits in a submodule", async () => {
    const project = ownedProject({
      ".gitattributes": "*.txt text eol=crlf\n*.up filter=up\n",
      "clean.sh": "tr a-z A-Z",
    });
    project.git("config", "filter.up.clean", "sh ./clean.sh");
    project.write({ "a.txt": "1\r\n", "same.txt": "1\r\n" });
    addSubmodule(project, "sub", { s: "1" });
    const goal = await startGoal(project);
    goal.write({ "a.txt": "2\r\n", "b.up": "quiet", "sub/s": "2" });
    expect((await goal.finish()).leftOut).toEqual([{ path: "sub/s", why: "repository" }]);
    expect([filesOf(goal), goal.textIn("HEAD", "a.txt"), goal.textIn("HEAD", "b.up")]).toEqual([
      ["a.txt", "b.up"],
      "2\n",
      "QUIET",
    ]);
    expect(goal.git("status", "--short")).toBe(" m sub");
  });

  test.each(["true", "git add -A"])(
    "new secrets, dependencies and huge files are named instead, after `%s`",
    async (command) => {
      const project = ownedProject({ "fixtures/node_modules/a": "", ".env.test": "A=1" });
      project.write({ ".env.mine": "KEY=1" });
      const goal = await startGoal(project);
      goal.write({
        ".env": "KEY=1",
        ".env.test": "A=2",
        "fixtures/node_modules/b": "",
        "env/pyvenv.cfg": "",
        huge: "",
      });
      truncateSync(goal.path("huge"), 51 * 1024 * 1024);
      goal.sh(
        `ln -s ${project.cwd} node_modules; git init -q nested; git -C nested commit -qm x --allow-empty; ${command}; git reset -q .env.mine`,
      );
      const { leftOut } = await goal.finish();
      expect(Object.fromEntries(leftOut.map(({ path, why }) => [path, why]))).toEqual({
        ".env": "secret",
        env: "dependencies",
        huge: "huge",
        nested: "repository",
        node_modules: "dependencies",
      });
      expect(filesOf(goal)).toEqual([".env.test", "fixtures/node_modules/b"]);
    },
  );

  test("after a reopening, it merges cleanly on top of the first result", async () => {
    const project = ownedProject({ a: "1" });
    const goal = await startGoal(project);
    goal.write({ a: "2" });
    const earlier = [{ commit: (await goal.finish()).commit, tree: await goal.take() }];
    project.git("merge", "--no-ff", "-m", "Merge", BRANCH);
    expect((await goal.finish({ earlier })).commit).toBe(earlier[0].commit);
    goal.write({ a: "3" });
    await goal.finish({ earlier });
    project.git("merge", "-m", "Merge", BRANCH);
    expect(project.read("a")).toBe("3");
  });
});

describe("hooks and signing", () => {
  async function withHook(name, body) {
    const project = ownedProject({ a: "1", ".husky/.gitignore": "_" });
    project.git("config", "core.hooksPath", ".husky/_");
    script(project, `.husky/_/${name}`, body);
    project.write({ draft: "the user's" });
    const goal = await startGoal(project);
    goal.write({ a: "2" });
    return goal;
  }

  test("a refusal of the files is told from one of the title, and leaves the branch where it was", async () => {
    const files = await withHook("pre-commit", "git diff --cached --name-only; exit 1");
    files.git("commit", "--no-verify", "-qam", "Own");
    expect([await files.finish(), titles(files)]).toEqual([{ kind: "hook_refused", output: "a" }, ["Own", "Start"]]);
    const title = await withHook("commit-msg", 'grep -q ^ABC-1 "$1" || { echo No ticket; exit 1; }');
    expect(await title.finish()).toEqual({ kind: "title_refused", title: "Do the work", output: "No ticket" });
    await title.finish({ template: "ABC-1 {{title}} ({{id}})", id: "g1" });
    expect(titles(title)[0]).toBe("ABC-1 Do the work (g1)");
  });

  test("what a hook changes or stages is committed only once it is in a snapshot", async () => {
    const goal = await withHook("pre-commit", "echo formatted > a; git add -A");
    await goal.finish();
    expect([filesOf(goal), goal.git("show", "HEAD:a"), goal.read("a")]).toEqual([["a"], "2", "formatted\n"]);
    await goal.finish();
    expect([filesOf(goal), goal.git("show", "HEAD:a"), titles(goal).length]).toEqual([["a"], "formatted", 2]);
  });

  test("a pause ends a hook and takes back its edits, and the next call commits", async () => {
    const goal = await withHook(
      "pre-commit",
      "test -f ../began || { echo half > a; rm draft; touch ../began; sleep 600; }",
    );
    const pause = new AbortController();
    const committing = worktrees.commit(
      { ...goal, signal: pause.signal },
      await goal.work({ branch: BRANCH, title: "T" }),
    );
    await expect.poll(() => goal.sh("ls .."), { timeout: 30_000 }).toContain("began");
    pause.abort(new Error("Paused"));
    await expect(committing).rejects.toThrow("Paused");
    expect([goal.read("a"), goal.read("draft")]).toEqual(["2", "the user's"]);
    expect((await goal.finish()).kind).toBe("committed");
  });

  test("a missing key or identity is not blamed on a hook", async () => {
    const goal = await withHook("commit-msg", "true");
    goal.sh("git config commit.gpgSign true; git config gpg.program false");
    expect(await goal.finish()).toMatchObject({ kind: "cannot_commit", cause: "signing" });
    goal.git("config", "--unset", "user.email");
    expect(await goal.finish()).toMatchObject({ kind: "cannot_commit", cause: "identity" });
  });
});

describe("a commit's title", () => {
  test.each([
    [{}, ["fix(ui): one", "feat!: two"], "feat: do the work"],
    [{}, ["fix: one", "Two"], "Do the work"],
    [{ "commitlint.config.js": "" }, [], "feat: do the work"],
    [{ "package.json": '{"commitlint": {}}' }, [], "feat: do the work"],
  ])("with the files %j and the history %j it is %j", async (files, history, title) => {
    const project = ownedProject({ a: "1", ...files });
    for (const each of history) project.commit(each);
    const goal = await startGoal(project);
    goal.write({ a: "2" });
    await goal.finish();
    expect(titles(goal)[0]).toBe(title);
  });

  test.each([
    [{ title: "Fix the parser.\n\nIt drops lines." }, "fix: fix the parser"],
    [{ title: "docs: explain it" }, "docs: explain it"],
    [{ title: "x".repeat(200) }, `feat: ${"x".repeat(65)}…`],
    [{ title: "$& {{id}} \u001b[31mred", template: "[{{id}}] {{title}}", id: "7" }, "[7] $& {{id}} red"],
  ])("the title of case %# is one safe, conventional line", (title, message) => {
    expect(commitMessage(title, true)).toBe(message);
  });
});
