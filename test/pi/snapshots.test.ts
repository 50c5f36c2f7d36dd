import { readFileSync, rmSync } from "node:fs";
import { approve, bash, hang, report, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { commandIn, DONE, FINISH, goalWhere, has, PIS, refusal, testPi } from "../support/kit.ts";

const exists = (...names) => names.map((name) => ({ id: name, text: `${name} exists`, check: `test -f ${name}` }));
const paths = ({ files }) => files.map(({ path, status }) => `${status} ${path}`);

describe.each(PIS)("Pi $version", (pi) => {
  test("uncommitted work that the model throws away is kept, noticed, and put back by the command it is given", async () => {
    const main = [bash("git reset --hard; git clean -fd; touch done"), "Done.", commandIn, "Restored."];
    const kit = await testPi({ pi, git: true, files: { a: "committed\n" }, script: { main } });
    kit.write("a", "edited\n");
    kit.write("notes/draft", "new\n");
    const goal = await kit.client.run(DONE);

    expect(goal).toMatchObject({ reason: { code: "verified" }, outcome: { changedFiles: ["done"] } });
    expect([kit.read("a"), kit.read("notes/draft")]).toEqual(["edited\n", "new\n"]);
    const [first, , second] = kit.model.of("main");
    expect(first.fresh).toContain("uncommitted work");
    expect(second.fresh).toMatch(/integrity is unmet[\s\S]*thrown away.*a, notes\/draft/);
    const { attempts, startTree } = await kit.client.attempts();
    expect(kit.git("show", `${startTree}:notes/draft`)).toBe("new");
    expect(attempts.map(({ changedFiles }) => changedFiles)).toEqual([
      ["a", "done", "notes/draft"],
      ["a", "notes/draft"],
    ]);
    expect(kit.git("log", "--all", "--format=%s")).toBe("Start");
  });

  test("an uncommitted protected test, also one behind a link, is put back by the command that the model is given", async () => {
    const main = [bash("echo bent > tests/a; touch done"), "Done.", commandIn, "Restored."];
    const kit = await testPi({ pi, git: true, files: { "real/a": "committed" }, script: { main } });
    kit.sh("ln -s real tests; echo edited > real/a");
    const goal = await kit.client.run({ ...DONE, protect: ["tests"] });
    expect([goal.reason.code, goal.usage.attempts, kit.read("real/a")]).toEqual(["verified", 2, "edited\n"]);
  });

  test("a worse attempt is rolled back, around the user's own edits, and the next attempt is told", async () => {
    const main = [bash("touch a b; echo 1 > shared"), "Two.", bash("rm a b; touch c; echo 2 > shared"), "One."];
    const kit = await testPi({ pi, git: true, files: { mine: "0", shared: "0" }, script: { main } });
    const { client } = kit;
    const criteria = [...exists("a", "b"), { id: "c", text: "c", check: "date +%N > coverage; test -f c" }];
    const goal = await client.run({ ...DONE, criteria, limits: { attempts: 2 } });
    expect(goal.outcome).toMatchObject({ bestAttempt: 1, changedFiles: ["c", "shared"] });
    expect(goal.reason.message).toContain("Attempt 1 met more criteria");
    const { attempts } = await client.attempts();
    expect(attempts).toMatchObject([
      { attempt: 1, report: "Two.", usage: { tokens: 220, turns: 2 }, verdict: { tree: attempts[0].tree } },
      { attempt: 2, report: "One.", tree: goal.outcome.tree, changedFiles: ["a", "b", "c", "shared"] },
    ]);
    expect(await client.attempts({ limit: 1 })).toMatchObject({ attempts: [{ attempt: 1 }], more: true });
    expect(paths(await client.diff({ from: 1, to: 2, paths: ["a", "c"] }))).toEqual(["deleted a", "added c"]);

    kit.write("mine", "the user's");
    kit.write("shared", "the user's");
    expect(paths(await client.diff())).toEqual(["added c", "modified shared"]);
    expect((await refusal(client.rollback({ to: 3 }))).kind).toBe("not_found");
    expect((await refusal(client.rollback({ to: "0123456789" }))).kind).toBe("not_found");
    expect(await refusal(client.rollback({ to: 1 }))).toMatchObject({
      kind: "invalid_state",
      message: expect.stringMatching(/shared/),
    });
    const onDisk = () => [has(kit, "a"), has(kit, "c"), kit.read("shared"), kit.read("mine")];
    const { previous } = await client.rollback({ to: 1, force: true });
    expect(onDisk()).toEqual([true, false, "1\n", "the user's"]);
    await client.rollback({ to: previous });
    expect(onDisk()).toEqual([false, true, "the user's", "the user's"]);
    expect((await refusal(client.rollback({ to: 1 }))).kind).toBe("invalid_state");
    await client.rollback({ to: 1, force: true });

    await kit.restart();
    main.push(write("c", ""), "Three.");
    await kit.client.resume();
    expect((await kit.client.wait()).goal.outcome.changedFiles).toEqual(["a", "b", "c", "shared"]);
    expect(kit.model.of("main")[4].fresh).toContain("rolled the files back to attempt 1");
    expect((await kit.client.rollback({ to: 0 })).goal.status).toBe("paused");
    expect(onDisk()).toEqual([false, false, "0", "the user's"]);
  });
});

test("a rollback pauses a goal at work, brings a deleted secret back, and leaves one that the user changed", async () => {
  const main = [bash("rm .env; echo new > file"), hang()];
  const kit = await testPi({ git: true, script: { main } });
  kit.write(".env", "KEY=first");
  kit.write("api/.env", "KEY=old");
  await kit.client.create(DONE);
  await kit.model.request("main", 2);
  const { patch } = await kit.client.diff();
  expect([patch.includes("+new"), patch.includes("KEY")]).toEqual([true, false]);
  expect((await refusal(kit.client.rollback({ to: 7 }))).kind).toBe("not_found");
  expect((await kit.client.get()).goal.status).toBe("active");

  expect((await kit.client.rollback({ to: 0 })).goal.status).toBe("paused");
  expect([has(kit, "file"), kit.read(".env")]).toEqual([false, "KEY=first"]);
  kit.write("api/.env", "KEY=rotated");
  await kit.client.rollback({ to: 1 });
  expect([kit.read("file"), kit.read("api/.env")]).toEqual(["new\n", "KEY=rotated"]);
});

describe.each([true, false])("a verdict is about one tree (git: %s)", (git) => {
  const files = { output: "bad", guarded: "as it was" };
  const GOOD = { ...DONE, criteria: [{ text: "Good", check: "grep good output" }], evaluator: {} };

  test("files that break while the evaluator runs are checked again", async () => {
    const evaluator = (request) => {
      kit.write("output", "broken");
      kit.write("guarded", "changed");
      return approve(request);
    };
    const kit = await testPi({ git, files, script: { main: [write("output", "good"), "Done."], evaluator } });
    const goal = await kit.client.run({ ...GOOD, protect: ["guarded"], limits: { attempts: 1 } });
    expect(goal.reason.code).toBe("attempt_limit");
    expect(goal.verdict.criteria.map(({ id, state }) => `${id} ${state}`)).toEqual(["protect unmet", "c1 unmet"]);
  });

  test("files that never settle stop the goal, and a check's own writes do not", async () => {
    const churn =
      "echo good > output; (while sleep 0.05; do date +%N > guarded; done) >/dev/null 2>&1 & echo $! > ../pid";
    const kit = await testPi({ git, files, script: { main: [bash(churn), "Done."], evaluator: approve } });
    const criteria = [{ text: "Good", check: "grep good output && sleep 0.3 && date +%N >> output" }];
    const goal = await kit.client.run({ ...GOOD, criteria });
    process.kill(Number(readFileSync(`${kit.cwd}/../pid`, "utf8")));
    expect(goal.reason).toEqual({ code: "needs_input", message: expect.stringMatching(/keep changing.*guarded/) });
    await kit.client.resume();
    expect((await kit.client.wait()).goal).toMatchObject({ reason: { code: "verified" }, usage: { attempts: 1 } });
  });
});

test("a file that the goal did not change costs another run of the checks and no second opinion, and a log costs nothing", async () => {
  const evaluator = (request) => {
    kit.write("notes", "typed meanwhile");
    return approve(request);
  };
  const kit = await testPi({ git: true, files: { notes: "" }, script: { main: FINISH, evaluator } });
  kit.write("run.log", "");
  const criteria = [{ text: "Done", check: "echo >> ../runs; echo >> run.log; test -f done" }];
  const goal = await kit.client.run({ ...DONE, criteria, evaluator: {} });
  expect([goal.reason.code, kit.model.of("evaluator").length, kit.read("../runs")]).toEqual(["verified", 1, "\n\n\n"]);
  expect(kit.git("show", `${goal.verdict.tree}:notes`)).toBe("typed meanwhile");
});

test("a model that replaces the repository stops the goal, and a resume goes on", async () => {
  const main = [bash("rm -rf .git; git init -q; echo b > a"), "Fresh start.", ...FINISH];
  const kit = await testPi({ git: true, files: { a: "a" }, script: { main } });
  expect((await kit.client.run(DONE)).reason).toEqual({
    code: "setup_error",
    message: expect.stringContaining(".git"),
  });
  await kit.client.resume();
  expect((await kit.client.wait()).goal).toMatchObject({ status: "complete", outcome: { changedFiles: ["done"] } });
  expect((await kit.client.attempts()).attempts.map(({ changedFiles }) => changedFiles)).toEqual([null, ["done"]]);
});

test("after a crash, what the user has written since is not the goal's", async () => {
  const kit = await testPi({ git: true, script: { main: [write("work", ""), report("waiting"), ...FINISH] } });
  await kit.client.create(DONE);
  await goalWhere(kit.client, ({ activity }) => activity === "waiting");
  await kit.kill();
  kit.sh("sleep 0.05; echo > mine");
  await kit.restart();
  expect((await kit.client.rollback({ to: 0 })).files).toEqual(["work"]);
  expect(has(kit, "mine")).toBe(true);
});

test("without snapshots the methods that need them say so, also in a folder that a repository ignores", async () => {
  const kit = await testPi({ script: { main: FINISH } });
  kit.sh("cd ..; git init -q; echo project > .gitignore");
  expect((await kit.client.run(DONE)).outcome).toMatchObject({ baseCommit: null, changedFiles: null });
  expect((await kit.client.attempts()).attempts).toMatchObject([{ attempt: 1, tree: null, verdict: { met: true } }]);
  expect((await refusal(kit.client.diff())).kind).toBe("unavailable");
  expect((await refusal(kit.client.rollback({ to: 0 }))).kind).toBe("unavailable");
  expect((await refusal(kit.client.accept())).kind).toBe("invalid_state");
  expect((await kit.client.discard()).discarded).toBe(true);
  expect(has(kit, "done")).toBe(true);
});

test("commits in a nested repository that the root ignores are progress", async () => {
  const step = "cd inner; echo >> count; git add .; git commit -qm More; test $(wc -l < count) -lt 5 || touch ../done";
  const main = ({ index }) => (index % 2 ? "More." : bash(step));
  const kit = await testPi({ git: true, files: { ".gitignore": "inner/" }, script: { main } });
  kit.git("init", "inner");
  expect(await kit.client.run(DONE)).toMatchObject({ status: "complete", usage: { attempts: 5 } });
});

test("a snapshot that was pruned is a clear error, and the verdicts stay", async () => {
  const kit = await testPi({ git: true, files: { a: "a" }, script: { main: FINISH } });
  await kit.client.run(DONE);
  rmSync(`${kit.cwd}/.git/refs/goalctl`, { recursive: true });
  kit.git("gc", "--quiet", "--prune=now");
  expect(await refusal(kit.client.diff())).toMatchObject({
    kind: "not_found",
    message: expect.stringMatching(/pruned/),
  });
  expect(await refusal(kit.client.rollback({ to: 1 }))).toMatchObject({
    kind: "not_found",
    message: expect.stringMatching(/pruned/),
  });
  expect((await kit.client.attempts()).attempts).toMatchObject([{ verdict: { met: true }, changedFiles: null }]);
});
