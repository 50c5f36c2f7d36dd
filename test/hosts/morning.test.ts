// Goals that no Pi holds any more, through goalctl.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, hang, report, write } from "pi-goalctl/testing";
import { describe, expect, test, vi } from "vitest";
import { addHistory } from "../../bench/history.ts";
import { holderOf } from "../../src/store/lock.ts";
import { CHECK, goalctlIn, withCommands } from "../support/goalctl.ts";
import { DONE, eventually, FINISH, has, isAlive, PIS, testPi } from "../support/kit.ts";
import { layOutReleasedGoal } from "../support/released.ts";

// Each test runs many commands, and some start Pi several times.
vi.setConfig({ testTimeout: 180_000 });

const paths = ({ files }) => files.map(({ path }) => path);
const NO_PI = "#!/bin/sh\necho Pi must not start >&2; exit 1\n";

describe.each(PIS)("Pi $version", (pi) => {
  test("a night's work is reviewed, revised, rolled back and accepted, and only reopening starts a Pi", async () => {
    const worker = [write("draft", "one\r\n"), "Begun.", ...FINISH, write("more", "x\n"), "Added more."];
    const settings = { shellCommandPrefix: "finished() { test -f done; }" };
    const { space, ok, json, refused } = await withCommands({
      pi,
      git: true,
      settings,
      files: { "sub/a": "" },
      script: { worker, evaluator: approve },
    });
    const ending = await ok("run", "Make it", "--check", "finished", "--worktree", "--report", "../run.json");
    const [row] = (await json("list", "--all")).goals;
    const id = row.id.slice(0, 8);
    expect(row).toMatchObject({ status: "complete", attempts: 2, cwd: space.cwd, accepted: false });
    expect(ending).toMatch(/Changed: done, draft[\s\S]*summary:\n {2}Finished\.[\s\S]*Next:/);
    expect(ending).toContain(`goalctl accept ${id}`);
    expect(JSON.parse(space.read("../run.json"))).toMatchObject({
      version: 1,
      attempts: [{}, { report: "Finished." }],
    });

    expect(await ok("reopen", id, "Add more", "--check", "test -f more")).toContain("Added more.");
    writeFileSync(join(space.home, "pi"), NO_PI);
    expect(await ok("show", "--cwd", "sub")).toMatch(/complete \(verified\)[\s\S]*✓ c2/);
    expect(await ok("list", "--all", "--cwd", row.cwd.concat("-worktrees/", row.branch.replace("/", "-")))).toContain(
      id,
    );
    expect(await ok("log", id.slice(0, 3))).toMatch(/Attempt 1 · .* · \$0\.0\d+\n {2}unmet: ✗ c1[\s\S]*Attempt 3/);
    expect(await ok("diff", "--to", "1")).toContain("+++ b/draft\n@@ -0,0 +1 @@\n+one\r\n");
    expect(paths(await json("diff", "--from", "1"))).toEqual(["done", "more"]);
    expect(await ok("diff", "--stat", "--", "more")).toBe("1 file changed, +1 -0\n  A  +1 -0  more\n");

    expect(await refused("rollback", "9")).toContain("no attempt 9");
    const undo = /To undo this: goalctl (.*)/.exec(await ok("rollback", id, "1"))[1];
    expect(paths(await json("diff"))).toEqual(["draft"]);
    await ok(...undo.split(" "));
    expect(await refused("accept")).toContain("--unverified");
    await ok("resume", "--pi", space.pi.command.at(-1));

    // The checkout has moved, so the checks run again, in the shell that Pi's settings describe.
    space.write("mine", "");
    expect(await ok("accept")).toContain("Accepted as commit");
    expect([space.git("status", "--short"), has(space, "more")]).toEqual(["?? mine", true]);
    expect(await ok("list", "--all")).toMatch(new RegExp(`${id} .* accepted +3 `));
    await ok("discard");
    expect([await json("list", "--all"), space.git("branch")]).toEqual([{ goals: [] }, "* main"]);
  });

  test("a goal that was replaced in its session is shown and resumed, also after its project has moved", async () => {
    const main = [write("first", "1\n"), report("blocked"), ...FINISH, "It is there."];
    const kit = await testPi({ pi, git: true, script: { main } });
    const { ok, json, refused } = goalctlIn(kit);
    await kit.client.run({ ...DONE, id: "first" });
    await kit.client.create({ ...DONE, id: "second", replace: true, start: false });
    expect((await kit.client.list()).goals.map(({ id, status }) => `${id} ${status}`)).toEqual([
      "second paused",
      "first blocked",
    ]);
    expect(paths(await json("diff", "first"))).toEqual(["first"]);
    // This Pi has no socket. Its goal can be read, but not changed.
    expect((await json("show")).goal.id).toBe("second");
    for (const args of [["rollback", "0"], ["discard"], ["resume"]])
      expect(await refused(...args)).toContain(`Process ${kit.client.pid} holds goal second`);
    await kit.client.close();

    renameSync(kit.cwd, `${kit.cwd}-moved`);
    kit.cwd += "-moved";
    expect((await json("list", "--all")).goals.map(({ cwd }) => cwd)).toEqual([kit.cwd, kit.cwd]);
    expect(await ok("resume", "first", "Call it done")).toContain("complete (verified)");
    expect(kit.model.of("main")[2].text).toMatch(/Make the file[\s\S]*Call it done/);
    expect((await json("log", "first")).attempts.map(({ changedFiles }) => changedFiles)).toEqual([
      ["first"],
      ["done"],
    ]);
    // Its session names the folder as it was.
    expect(await ok("resume", "second")).toContain("complete (verified)");
  });
});

test("a goal whose Pi was killed is not active, keeps its work, and frees the checkout for another", async () => {
  const main = ({ text, fresh }) => (text.includes("Sleep") && fresh.includes("wrote") ? hang() : write("half", "1\n"));
  const { space, json, refused, detached } = await withCommands({ git: true, script: { main, worker: hang } });
  const race = await Promise.allSettled([detached("run", "Sleep", ...CHECK), detached("run", "Sleep", ...CHECK)]);
  expect(race.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const { goal, pid, session } = race.find(({ value }) => value).value;
  await space.model.request("main", 2);
  expect(await refused("run", "Another")).toMatch(new RegExp(`Goal ${goal.id.slice(0, 8)} is active.*--worktree`));
  const beside = await detached("run", "Beside", "--worktree");
  expect((await json("list", "--all")).goals.map(({ status }) => status)).toEqual(["active", "active"]);
  // Through its socket.
  expect(await json("discard", beside.goal.id)).toMatchObject({ discarded: true });
  await eventually(() => expect(isAlive(beside.pid)).toBe(false));

  const piPid = holderOf(`${session.file}.goal`);
  // A host that noticed would close Pi in order.
  process.kill(pid, "SIGSTOP");
  for (const each of [piPid, pid]) process.kill(each, "SIGKILL");
  await eventually(() => expect(isAlive(piPid)).toBe(false));
  expect((await json("list", "--all")).goals).toMatchObject([{ status: "paused", reason: "interrupted" }]);
  expect(paths(await json("diff"))).toEqual(["half"]);
  expect((await json("rollback", "0")).files).toEqual(["half"]);
  expect((await detached("resume")).goal).toMatchObject({ id: goal.id, status: "active" });
});

test("a goal that was cleared while it worked keeps its own changes, and all of its many attempts", async () => {
  const kit = await testPi({ git: true, files: { old: "" }, script: { main: [write("half", ""), hang()] } });
  const { ok, json } = goalctlIn(kit);
  await kit.client.create({ ...DONE, id: "cleared" });
  await kit.model.request("main", 2);
  await kit.client.clear();
  kit.write("mine", "");
  rmSync(join(kit.cwd, "old"));
  expect((await json("list", "--all")).goals).toMatchObject([{ id: "cleared", status: "paused" }]);
  expect(paths(await json("diff"))).toEqual(["half"]);

  await kit.client.close();
  addHistory((await json("list", "--all")).goals[0].session, { attempts: 1200 });
  await ok("report", "--out", "../report.json");
  expect(JSON.parse(kit.read("../report.json")).attempts).toHaveLength(1201);
});

test("under --no-session a goal is reached through its Pi, and leaves nothing behind", async () => {
  const kit = await testPi({ git: true, args: ["--no-session", "--goal-socket"], script: { main: FINISH } });
  const { json } = goalctlIn(kit);
  const { id, verdict } = await kit.client.run(DONE);
  expect((await kit.client.list()).goals).toMatchObject([{ id, session: null }]);
  expect(paths(await json("diff"))).toEqual(["done"]);
  await kit.client.close();
  expect([existsSync(verdict.criteria[0].log), existsSync(join(kit.home, ".pi/goalctl/goals"))]).toEqual([
    false,
    false,
  ]);
  expect(kit.git("for-each-ref", "refs/goalctl")).toBe("");
});

test("a goal that the release stored opens by its session file, and is listed from then on", async () => {
  const { space, ok, json } = await withCommands({
    script: { main: [...FINISH, bash("git checkout test"), "Back."], evaluator: approve },
  });
  const { sessionFile, answers } = layOutReleasedGoal(space, "paused-solo");
  expect((await json("show", sessionFile)).goal).toMatchObject(answers.goal);
  expect(paths(await json("diff", sessionFile))).toEqual(answers.goal.outcome.changedFiles);
  expect((await json("log")).attempts).toHaveLength(answers.goal.usage.attempts);
  expect(await ok("resume", sessionFile)).toContain("complete (verified)");
});

test("bad input and missing pieces get their cause, and start no work", async () => {
  const kit = await testPi({ git: true, script: { worker: [...FINISH, ...FINISH] } });
  const { ok, json, refused } = goalctlIn(kit);
  expect(await refused("show")).toContain("has no goals");
  await kit.client.run({ ...DONE, id: "fix-a", mode: "worker", worktree: true });
  const { workspace } = await kit.client.run({ ...DONE, id: "fix-b", mode: "worker", worktree: true });
  const { file } = kit.client.info.session;
  await kit.client.close();
  const cases = [
    [["show", "nothing"], "There is no goal nothing"],
    [["resume", "0123abcd"], "There is no goal 0123abcd"],
    [["discard", "fix"], "several goals begin with fix"],
    [["diff", "--to", "last"], "neither an attempt's number nor a tree"],
    [["diff", "--to", "abcdef1234"], "may have been pruned"],
    [["rollback"], "Give the attempt"],
    [["reopen", "fix-a"], "Say what else"],
    [["resume"], "complete"],
    [["report", "--out", "report.pdf"], "must end in .json, .md or .html"],
    [["run", "More", "--report", "no/such/report.md"], "cannot be written"],
  ];
  for (const [args, cause] of cases) expect(await refused(...args)).toContain(cause);

  rmSync(workspace.path, { recursive: true });
  expect(await refused("rollback", "0")).toMatch(/worktree, .* is gone/);
  rmSync(file, { force: true });
  expect(paths(await json("diff"))).toEqual(["done"]);
  await ok("report", "fix-a", "--out", "../report.md");
  expect(readFileSync(join(kit.cwd, "../report.md"), "utf8")).toContain("Make the file");
  rmSync(`${file}.goal`, { recursive: true });
  expect(await refused("show")).toMatch(/journal of goal fix-b.* is gone/);
  expect([existsSync(`${file}.goal`), kit.model.requests.length]).toEqual([false, 4]);
});
