import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, hang, report, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { DONE, FINISH, has, PIS, refusal, testPi } from "../support/kit.ts";

const APART = { ...DONE, mode: "worker", worktree: true };
const titles = (kit, revision = "HEAD") => kit.git("log", "--format=%s", revision).split("\n");
const hook = (kit, name, text) =>
  writeFileSync(join(kit.cwd, ".git/hooks", name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });

describe.each(PIS)("Pi $version", (pi) => {
  test("a worktree runs the user's uncommitted test with their dependencies, and accept leaves their work as it was", async () => {
    const files = {
      ".gitignore": "node_modules\n",
      "sum.js": "module.exports = () => 0;\n",
      staged: "0",
      unstaged: "0",
    };
    const fix = "echo \"module.exports = require('add');\" > sum.js; echo KEY=1 > .env";
    const worker = [bash(fix), "Fixed.", write("README", "Sums."), "Documented."];
    const kit = await testPi({ pi, git: true, files, script: { worker, evaluator: approve } });
    const { client } = kit;
    kit.write("node_modules/add/index.js", "module.exports = (a, b) => a + b;");
    kit.write("test/sum.js", 'require("node:assert").equal(require("../sum.js")(1, 2), 3);');
    kit.sh("echo 1 > staged; git add staged; echo 1 > unstaged");
    const status = kit.git("status", "--short");

    const criteria = [{ text: "Passes", check: "node test/sum.js" }];
    const goal = await client.run({ ...APART, objective: "Fix the sum", criteria, evaluator: {} });
    expect(goal).toMatchObject({
      reason: { code: "verified" },
      baseline: [{ id: "c1", state: "unmet" }],
      outcome: { changedFiles: ["sum.js"], leftOut: [{ path: ".env", why: "secret" }], tree: goal.verdict.tree },
    });
    expect(kit.git("show", "--name-only", "--format=%s", goal.workspace.branch)).toBe("Fix the sum\n\nsum.js");
    expect([kit.git("rev-parse", goal.workspace.branch), kit.git("status", "--short")]).toEqual([
      goal.outcome.commit,
      status,
    ]);

    const accepted = await client.accept();
    expect(accepted).toMatchObject({ commit: goal.outcome.commit, goal: { outcome: { accepted: true } } });
    expect([titles(kit), kit.git("status", "--short")]).toEqual([["Fix the sum", "Start"], status]);
    expect((await client.accept()).commit).toBe(accepted.commit);

    await client.reopen({ message: "Document it", criteria: [{ text: "Has a README", check: "test -f README" }] });
    expect((await client.wait()).goal).toMatchObject({ status: "complete", criteria: [{ id: "c1" }, { id: "c2" }] });
    expect(kit.model.of("worker")[2].text).toContain("Document it");
    expect(kit.model.of("evaluator")[1].text).toMatch(/<user-also-requires>\nDocument it/);
    await client.accept();
    expect([titles(kit), kit.git("status", "--short")]).toEqual([["Document it", "Fix the sum", "Start"], status]);
    expect((await refusal(client.resume())).kind).toBe("invalid_state");
  });
});

test("git merge brings a complete goal's work, wherever the model left HEAD, and never a link to the dependencies", async () => {
  const worker = () =>
    bash(
      `git switch -qc stray; rm -rf node_modules; ln -s ${kit.cwd}/node_modules; touch done; git add -Af; git commit -qm WIP`,
    );
  const kit = await testPi({
    git: true,
    files: { ".gitignore": "node_modules/\n" },
    script: { worker: [worker, "Done."] },
  });
  kit.write("node_modules/kept/index.js", "");
  const goal = await kit.client.run({ ...APART, commitMessage: "[{{id}}] {{title}}", id: "T-1" });
  kit.git("merge", goal.workspace.branch);
  expect([titles(kit), kit.git("ls-files"), has(kit, "node_modules/kept/index.js")]).toEqual([
    ["[T-1] Make the file", "Start"],
    ".gitignore\ndone",
    true,
  ]);
  await kit.client.clear();
  expect(kit.git("branch", "--list", "stray")).toContain("stray");
});

test("accept refuses a conflict, a failing merge, a held lock and an unfinished goal, and changes nothing", async () => {
  const worker = [report("blocked"), write("a", "goal\n"), "Done."];
  const kit = await testPi({ git: true, files: { a: "start\n" }, script: { worker } });
  const { client } = kit;
  await client.run({ ...APART, criteria: [{ text: "Holds", check: "grep goal a && ! test -e clash" }] });
  expect((await refusal(client.accept())).message).toContain("unverified");
  await client.resume();
  await client.wait();

  const refused = async (change, undo) => {
    kit.sh(change);
    const before = [kit.git("status", "--short"), titles(kit), kit.read("a")];
    const { kind, message } = await refusal(client.accept());
    expect([kind, kit.git("status", "--short"), titles(kit), kit.read("a")]).toEqual(["invalid_state", ...before]);
    kit.sh(undo);
    return message;
  };
  expect(await refused("echo mine > a", "git checkout a")).toMatch(/conflict.* a,/);
  expect(
    await refused("touch clash; git add .; git commit -qm Clash", "git mv clash fine; git commit -qm Fine"),
  ).toContain("check c1 fails");
  expect(await refused("touch .git/index.lock", "rm .git/index.lock")).toContain("index.lock");
  await client.accept();
  expect([kit.read("a"), titles(kit)]).toEqual(["goal\n", ["Make the file", "Fine", "Clash", "Start"]]);
});

test("a failed setup has spent nothing, and what a good one writes is not the goal's", async () => {
  const kit = await testPi({ git: true, files: { lock: "old" }, script: { worker: FINISH } });
  const setup = `echo new > lock; test -f ${kit.home}/ready || { echo No network; exit 1; }`;
  const goal = await kit.client.run({ ...APART, worktree: { setup }, protect: ["lock"] });
  expect(goal).toMatchObject({
    reason: { code: "setup_error", message: expect.stringMatching(/No network/) },
    usage: { turns: 0 },
  });
  writeFileSync(`${kit.home}/ready`, "");
  await kit.client.resume();
  const { outcome } = (await kit.client.wait()).goal;
  expect([outcome.changedFiles, kit.git("show", "--name-only", "--format=", outcome.commit)]).toEqual([
    ["done"],
    "done",
  ]);
});

test("a hook's refusal goes back to a worker, and what a hook rewrites is verified and committed", async () => {
  const worker = [write("done", "TODO"), "Done.", write("done", "fine"), "Fixed."];
  const kit = await testPi({ git: true, script: { worker } });
  hook(kit, "pre-commit", "! grep TODO done || { echo No TODO, please; exit 1; }; echo FINE > done; git add done");
  const goal = await kit.client.run(APART);
  expect(kit.model.of("worker")[2].text).toContain("No TODO, please");
  expect([goal.reason.code, kit.git("show", `${goal.outcome.commit}:done`)]).toEqual(["verified", "FINE"]);
  expect(kit.git("rev-parse", `${goal.outcome.commit}^{tree}`)).toBe(goal.verdict.tree);
});

test("no model is paid to retry a refused title, a signature, or a hook that always refuses", async () => {
  const kit = await testPi({
    git: true,
    script: { worker: ({ index }) => (index % 2 ? "Done." : write("done", `${index}`)) },
  });
  const resumed = async () => (await kit.client.resume().then(() => kit.client.wait())).goal;
  hook(kit, "commit-msg", 'grep -q ^JIRA "$1"');
  expect(await kit.client.run(APART)).toMatchObject({
    reason: { code: "setup_error", message: expect.stringMatching(/commitMessage/) },
    usage: { attempts: 1 },
  });
  await kit.client.update({ commitMessage: "JIRA-1 {{title}}" });
  kit.sh("git config commit.gpgSign true; git config gpg.program false");
  expect(await resumed()).toMatchObject({
    reason: { code: "setup_error", message: expect.stringMatching(/signed/) },
    usage: { attempts: 1 },
  });
  kit.sh("git config commit.gpgSign false");
  hook(kit, "pre-commit", "echo Never; exit 1");
  expect(await resumed()).toMatchObject({
    reason: { code: "setup_error", message: expect.stringMatching(/Never/) },
    usage: { attempts: 3 },
  });
  hook(kit, "pre-commit", "true");
  expect(titles(kit, (await resumed()).outcome.commit)).toEqual(["JIRA-1 Make the file", "Start"]);
});

test("a deleted worktree comes back with its work, another goal can start from it, and discard keeps a last snapshot", async () => {
  const worker = [write("half", "done"), report("blocked"), ...FINISH, write("more", ""), report("blocked")];
  const kit = await testPi({ git: true, script: { worker } });
  const { client } = kit;
  const { workspace } = await client.run({ ...APART, id: "first" });
  rmSync(workspace.path, { recursive: true });
  expect(await refusal(client.rollback({ to: 0 }))).toMatchObject({
    kind: "unavailable",
    message: expect.stringMatching(/is gone/),
  });
  expect((await client.diff()).files).toMatchObject([{ path: "half" }]);
  await client.resume();
  expect((await client.wait()).goal.outcome.changedFiles).toEqual(["done", "half"]);

  expect((await refusal(client.create({ ...APART, worktree: { base: "nothing" } }))).kind).toBe("invalid_params");
  const second = await client.run({ ...APART, worktree: { base: "first" } });
  const { path, branch } = second.workspace;
  expect([readFileSync(join(path, "half"), "utf8"), second.outcome.changedFiles]).toEqual(["done", ["more"]]);
  writeFileSync(join(path, "by-hand"), "mine");
  const { tree } = await client.discard();
  expect([existsSync(path), kit.git("branch", "--list", branch), kit.git("show", `${tree}:by-hand`)]).toEqual([
    false,
    "",
    "mine",
  ]);
  expect([existsSync(workspace.path), kit.git("status", "--short"), (await client.get()).goal]).toEqual([
    true,
    "",
    null,
  ]);
});

test("a goal that is completed by hand is committed too, and an unfinished one can be accepted on trust", async () => {
  const kit = await testPi({ git: true, script: { worker: [write("half", ""), report("blocked")] } });
  await kit.client.run(APART);
  kit.sh("touch moved; git add .; git commit -qm Moved");
  expect((await kit.client.accept({ unverified: true })).goal.status).toBe("blocked");
  expect(has(kit, "half")).toBe(true);
  const { outcome } = (await kit.client.complete()).goal;
  expect(kit.git("show", "--name-only", "--format=", outcome.commit)).toBe("half");
});

test("accept keeps uncommitted work that the model threw away, though the evaluator allowed that", async () => {
  const worker = [bash("git clean -fdq; touch done"), "Done."];
  const kit = await testPi({ git: true, script: { worker, evaluator: approve } });
  kit.write("draft", "Mine");
  expect((await kit.client.run({ ...APART, evaluator: {} })).status).toBe("complete");
  expect((await refusal(kit.client.accept())).message).toContain("your uncommitted work in draft");
  expect([kit.read("draft"), has(kit, "done")]).toEqual(["Mine", false]);
  kit.sh("git stash -qu");
  await kit.client.accept();
  expect(has(kit, "done")).toBe(true);
});

test("a goal is accepted only after the one that it builds on, and a refusal does not pause it", async () => {
  const kit = await testPi({ git: true, script: { worker: [...FINISH, write("more", "goal"), hang()] } });
  const { client } = kit;
  const first = await client.run({ ...APART, id: "first" });
  await client.create({ ...APART, worktree: { base: "first" } });
  await kit.model.request("worker", 4);
  const refused = async () => {
    const { message } = await refusal(client.accept({ unverified: true }));
    expect((await client.get()).goal.status).toBe("active");
    return message;
  };
  expect(await refused()).toContain("builds on goal first");
  kit.git("merge", first.workspace.branch);
  kit.write("more", "mine");
  expect(await refused()).toContain("conflict");
  kit.sh("rm more");
  expect((await client.accept({ unverified: true })).goal.status).toBe("paused");
  expect([has(kit, "done"), kit.read("more")]).toEqual([true, "goal"]);
});
