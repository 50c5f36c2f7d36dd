import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { approve, bash, call, hang, report, verdict, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { DONE, FINISH, fixture, has, isAlive, latch, PIS, pidIn, refusal, testPi } from "../support/kit.ts";

const plan = (tasks = [{ id: "t1", text: "Write done" }], more = {}) =>
  call("submit_plan", { spec: "The spec", plan: "The plan", testSpec: "The tests", tasks, ...more });
const stages = (goal) => goal.stages.map(({ id, state, attempts }) => `${id} ${state} ${attempts}`);
const isFirstTurn = ({ body }) => !body.messages.some(({ role }) => role === "assistant");
const inTree = (goal, path) => readFileSync(join(goal.workspace.path, path), "utf8");

/** Kills Pi when the role's next request arrives, then reopens and resumes. */
async function crashAt(kit, role, begin) {
  const lines = kit.model.script[role];
  const [number, arrived] = [kit.model.of(role).length + 1, latch()];
  kit.model.script[role] = (request) => (request.index === number - 1 ? arrived.open() || hang() : lines(request));
  await begin?.();
  await arrived;
  await kit.kill();
  const { goal } = await (await kit.restart()).get();
  expect(goal.reason.code).toBe("interrupted");
  return goal;
}

describe.each(PIS)("Pi $version", (pi) => {
  test("a worktree holds the work, keeps the parent's guards, and stays while it is unmerged", async () => {
    const kit = await testPi({
      pi,
      git: true,
      files: { a: "" },
      args: pi.version.startsWith("0.") ? [] : ["--approve"],
      script: { worker: [bash("touch sneaked"), report("blocked"), ...FINISH], evaluator: approve },
    });
    kit.write(".pi/extensions/guard.ts", readFileSync(fixture("refuse-tools"), "utf8"));
    const spec = { ...DONE, mode: "worker", worktree: true, evaluator: {} };
    const { workspace } = await kit.client.run(spec);
    expect([workspace.path.startsWith(`${kit.cwd}-worktrees/`), kit.model.requests[1].fresh]).toEqual([
      true,
      "Not allowed.",
    ]);
    rmSync(workspace.path, { recursive: true });
    await kit.client.resume();
    const { goal } = await kit.client.wait();
    expect(goal).toMatchObject({ status: "complete", workspace, outcome: { changedFiles: ["done"] } });
    expect([has(kit, "done"), kit.model.of("evaluator")[0].text.includes(workspace.path)]).toEqual([false, true]);
    const unused = (await kit.client.create({ ...spec, start: false })).goal.workspace;
    await kit.client.clear();
    expect([existsSync(join(workspace.path, "done")), existsSync(unused.path)]).toEqual([true, false]);
  });

  test("a pipeline is planned, reviewed, built, fixed and checked", async () => {
    const script = {
      planner: [write("sneaked", ""), plan(), plan([{ id: "t1", text: "Write done" }], { plan: "The better plan" })],
      architect: [verdict({ plan: ["unmet", "Too vague."] }), approve],
      critic: [approve],
      worker: ["PIPELINE_EXECUTION_COMPLETE", write("code", "1"), "Built.", write("code", "2"), "Fixed.", ...FINISH],
      evaluator: [verdict({ objective: "unmet" }), approve, approve],
      reviewer: [verdict({ review: ["unmet", "Off by one."] }), approve],
    };
    const kit = await testPi({
      pi,
      git: true,
      files: { Makefile: "", "package.json": '{"scripts": {"test": "test -f done"}}' },
      script,
    });
    const goal = await kit.client.run({ objective: "Build it", mode: "pipeline" });
    expect([goal.reason.code, goal.verdict.stage, stages(goal)]).toEqual([
      "verified",
      undefined,
      ["plan complete 2", "execute complete 2", "verify complete 1", "qa complete 1"],
    ]);
    expect([goal.outcome.changedFiles, inTree(goal, "code"), kit.git("status", "--porcelain")]).toEqual([
      ["code", "done"],
      "2",
      "",
    ]);
    expect((await kit.client.workers()).workers.map(({ role }) => role).join(" ")).toBe(
      "planner architect planner architect critic worker worker reviewer worker reviewer worker",
    );
    expect(kit.model.of("planner")[2].text).toMatch(/Revise[\s\S]*The plan[\s\S]*Too vague/);
    expect(kit.model.of("worker")[3].text).toMatch(/The better plan[\s\S]*Off by one/);
    const { artifacts } = await kit.client.artifacts();
    expect(artifacts.map(({ name }) => name)).toEqual(["spec.md", "plan.md", "test-spec.md", "tasks.json"]);
    expect(readFileSync(artifacts[1].path, "utf8")).toBe("The better plan");
  });

  test("a backlog's stories are verified, marked and committed in order, and the rest of the file is kept", async () => {
    const story = (id, priority, passes) => ({
      id,
      title: `Story ${id}; $(touch x)`,
      acceptanceCriteria: [`${id} exists`],
      priority,
      passes,
      extra: [1],
    });
    const prd = `\ufeff${JSON.stringify({ project: "é", branchName: "ralph/new", userStories: [story("B", 2, false), story("A", 1, undefined), story("Z", 0, true)] }, null, "\t").replaceAll("\n", "\r\n")}`;
    const worker = [
      bash("sed -i.bak s/false/true/ prd.json; rm prd.json.bak"),
      "All pass.",
      write("A", ""),
      "A uses tabs.",
      write("B", ""),
      "B done.",
    ];
    const evaluator = [verdict({ objective: "unmet" }), approve, approve, approve];
    const kit = await testPi({
      pi,
      git: true,
      files: { "prd.json": prd, "progress.txt": "# Progress on ralph/old\nOld notes\n" },
      script: { worker, evaluator },
    });
    const goal = await kit.client.run({ objective: "All stories", mode: "backlog" });
    expect([goal.status, stages(goal)]).toEqual(["complete", ["Z complete 0", "A complete 2", "B complete 1"]]);
    expect(kit.git("log", "--format=%s", "ralph/new").split("\n")).toEqual([
      "B: Story B; $(touch x)",
      "A: Story A; $(touch x)",
      "Start",
    ]);
    expect(kit.git("show", "HEAD~:prd.json")).toContain('"passes": false');
    expect(kit.read("prd.json")).toBe(
      prd.replace("false", "true").replace(/("priority": 1,[^\]]*\])/, '$1,\r\n\t\t\t"passes": true'),
    );
    expect([kit.git("status", "--porcelain"), kit.read("progress.txt")]).toEqual([
      "",
      expect.stringMatching(/^# Progress on ralph\/new[\s\S]*A uses tabs[\s\S]*B done/),
    ]);
    expect(kit.model.of("worker")[4].text).toMatch(/<story>\nB:[\s\S]*<notes>[\s\S]*A uses tabs/);
    expect(kit.read(`archive/${readdirSync(join(kit.cwd, "archive"))[0]}/progress.txt`)).toContain("Old notes");
  });
});

test("a pipeline is killed and resumed in each stage", async () => {
  const worker = (request) =>
    !isFirstTurn(request) ? "Done." : request.text.includes("c1 is unmet") ? FINISH[0] : write("code", "");
  const script = {
    planner: () => plan(),
    architect: approve,
    critic: approve,
    worker,
    reviewer: approve,
    evaluator: approve,
  };
  const kit = await testPi({ git: true, script });
  let begin = () => kit.client.create({ ...DONE, mode: "pipeline", evaluator: {} });
  const crashedIn = [];
  for (const role of ["planner", "critic", "worker", "reviewer", "worker", "evaluator"]) {
    const goal = await crashAt(kit, role, begin);
    crashedIn.push(goal.stages.find(({ state }) => state === "active")?.id);
    begin = () => kit.client.resume();
  }
  await begin();
  expect((await kit.client.wait()).goal.status).toBe("complete");
  expect(crashedIn).toEqual(["plan", "plan", "execute", "verify", "qa", undefined]);
});

test("planning stops after five rounds, or two unusable answers; options change only for stages to come", async () => {
  const kit = await testPi({ script: { planner: () => plan(), architect: () => verdict({ plan: "unknown" }) } });
  const { client } = kit;
  const spec = { ...DONE, mode: "pipeline" };
  const rejected = await client.run(spec);
  expect([rejected.reason.code, rejected.worktree, stages(rejected)[0]]).toEqual([
    "attempt_limit",
    false,
    "plan active 5",
  ]);
  expect((await refusal(client.update({ pipeline: { planning: "direct" } }))).kind).toBe("invalid_state");
  expect((await refusal(client.update({ pipeline: { execution: "team" } }))).kind).toBe("unavailable");
  expect(stages((await client.update({ pipeline: { verification: false } })).goal)).toEqual([
    "plan active 5",
    "execute pending 0",
    "verify skipped 0",
    "qa pending 0",
  ]);
  kit.model.script.worker = [FINISH[0], report("complete")];
  await client.skip();
  await client.resume();
  expect(stages((await client.wait()).goal)).toEqual([
    "plan skipped 5",
    "execute complete 1",
    "verify skipped 0",
    "qa complete 0",
  ]);

  const risky = await client.run({ ...spec, pipeline: { deliberate: true } });
  expect(risky.reason).toEqual({
    code: "worker_error",
    message: expect.stringContaining("planner gave no usable plan twice"),
  });
  expect(kit.model.of("planner").at(-1).text).toContain("preMortem");
});

test("a team works in parallel worktrees, survives a kill, and a conflict goes back to a worker", async () => {
  const tasks = [
    { id: "a", text: "Write a" },
    { id: "b", text: "Write b" },
    { id: "c", text: "Write c", dependsOn: ["a", "b"] },
  ];
  const [both, stuck] = [latch(), latch()];
  let [begun, hangs] = [0, true];
  const worker = (request) => {
    if (!isFirstTurn(request)) return report("complete");
    if (request.text.includes("left conflicts")) return write("shared", "a and b\n");
    const id = /<task>\n(\w)/.exec(request.text)[1];
    if (id === "c") return hangs ? stuck.open() || hang() : bash("cp shared done");
    if (++begun === 2) both.open();
    return { ...write("shared", `${id}\n`), until: both };
  };
  const kit = await testPi({ git: true, files: { shared: "none\n" }, script: { planner: () => plan(tasks), worker } });
  const spec = { ...DONE, mode: "pipeline", pipeline: { planning: "direct", execution: "team", verification: false } };
  kit.write("shared", "the user's\n");
  expect((await refusal(kit.client.create({ ...spec, worktree: false }))).message).toContain(
    "uncommitted work of yours: shared",
  );
  await kit.client.create(spec);
  await stuck;
  await kit.kill();
  hangs = false;
  await (await kit.restart()).resume();
  const { goal } = await kit.client.wait();
  expect([goal.status, inTree(goal, "done"), kit.read("shared"), begun]).toEqual([
    "complete",
    "a and b\n",
    "the user's\n",
    2,
  ]);
  expect(kit.git("worktree", "list").split("\n")).toHaveLength(2);
});

test("a backlog never commits the user's work, survives a kill, and hands a refused commit to a worker", async () => {
  const worker = (request) =>
    !isFirstTurn(request) ? "Done." : request.text.includes("hook says no") ? bash("touch linted") : FINISH[0];
  const kit = await testPi({ git: true, files: { mine: "" }, script: { worker } });
  const spec = { ...DONE, mode: "backlog", backlog: { file: "plans/my prd.json" } };
  const why = async () => (await refusal(kit.client.create(spec))).message;
  const backlog = { branchName: "work", userStories: [{ id: 1, title: "One", passes: "no" }] };
  expect(await why()).toContain("does not exist");
  kit.write(spec.backlog.file, JSON.stringify(backlog, null, 2));
  expect(await why()).toMatch(/my prd.json:7:17: \/userStories\/0\/passes: must be of type boolean/);
  backlog.userStories[0].passes = false;
  kit.write(spec.backlog.file, JSON.stringify({ ...backlog, branchName: "--force" }));
  expect(await why()).toContain("not a valid branch name");
  kit.write(spec.backlog.file, JSON.stringify(backlog));
  kit.write("mine", "draft");
  expect([await why(), kit.git("branch", "--format=%(refname:short)")]).toEqual([
    expect.stringContaining("uncommitted work of yours: mine"),
    "main",
  ]);
  kit.git("checkout", "mine");
  kit.write(".git/hooks/pre-commit", "#!/bin/sh\ntest -f linted || { echo hook says no; exit 1; }");
  chmodSync(join(kit.cwd, ".git/hooks/pre-commit"), 0o755);

  await crashAt(kit, "worker", () => kit.client.create(spec));
  kit.write("mine", "written meanwhile");
  expect((await refusal(kit.client.resume())).message).toContain("uncommitted work of yours: mine");
  kit.git("checkout", "mine");
  await kit.client.resume();
  expect((await kit.client.wait()).goal.status).toBe("complete");
  expect(kit.git("show", "--name-only", "--format=", "HEAD").split("\n")).toEqual([
    "done",
    "linted",
    "plans/progress.txt",
  ]);
  expect([kit.git("status", "--porcelain"), kit.read(spec.backlog.file)]).toEqual([
    '?? "plans/my prd.json"',
    expect.stringContaining('"passes":true'),
  ]);
});

const PRD = JSON.stringify({ branchName: "work", userStories: [{ id: "A", title: "First" }] });
const BACKLOG = { ...DONE, mode: "backlog" };

test("a backlog stops rather than commit what the user writes meanwhile, and takes up a story that they add", async () => {
  const edit = () => {
    kit.write("mine", "written during the run");
    kit.write("prd.json", PRD.replace("]", ',{"id":"B","title":"Second"}]'));
    return { text: "Done.", delayMs: 100 };
  };
  const later = (reply) => (request) => sleep(30).then(() => reply(request));
  const evaluator = [approve, approve, approve, verdict({ objective: "unmet" }), approve];
  const kit = await testPi({
    git: true,
    files: { "prd.json": PRD },
    script: { worker: [FINISH[0], later(edit), "B too.", write("fix", ""), "Fixed."], evaluator },
  });
  expect((await kit.client.run({ ...BACKLOG, evaluator: {} })).reason).toEqual({
    code: "needs_input",
    message: expect.stringContaining("changed mine."),
  });
  rmSync(join(kit.cwd, "mine"));
  await kit.client.resume();
  expect(stages((await kit.client.wait()).goal)).toEqual(["A complete 1", "B complete 1"]);
  expect([kit.git("log", "--format=%s"), kit.git("status", "--porcelain")]).toEqual([
    "Fix what the final verification found\nB: Second\nA: First\nStart",
    "",
  ]);
});

test("a backlog keeps a file that it must replace, a pause ends its commit hook, and it comes back to its branch", async () => {
  const kit = await testPi({
    git: true,
    files: { "prd.json": PRD },
    script: { worker: [bash("echo , >> prd.json; touch done"), "Done."] },
  });
  kit.write(".git/hooks/pre-commit", "#!/bin/sh\ntest -f .git/pid || { echo $$ > .git/pid; sleep 600; }");
  chmodSync(join(kit.cwd, ".git/hooks/pre-commit"), 0o755);
  await kit.client.create(BACKLOG);
  const hook = await pidIn(kit, ".git/pid");
  await kit.client.pause();
  expect([isAlive(hook), (await kit.client.artifacts()).artifacts.at(-1).content]).toEqual([false, `${PRD},\n`]);
  kit.git("switch", "main");
  await kit.client.resume();
  expect([(await kit.client.wait()).goal.status, kit.git("log", "--format=%s", "work")]).toEqual([
    "complete",
    "A: First\nStart",
  ]);
});

test("ignored files and the user's own worktree are never lost", async () => {
  const kit = await testPi({
    git: true,
    files: { "prd.json": PRD, ".gitignore": "done\n.env" },
    script: { worker: FINISH },
  });
  const { workspace } = await kit.client.run({ ...DONE, mode: "worker", worktree: true });
  kit.git("worktree", "add", "-b", "work", "../mine");
  await kit.client.create({ ...BACKLOG, worktree: true, start: false });
  kit.git("-C", "../mine", "clean", "-f");
  await kit.client.clear();
  expect([existsSync(join(workspace.path, "done")), has(kit, "../mine/prd.json")]).toEqual([true, true]);

  kit.write("../mine/.env", "the branch's");
  for (const args of [
    ["add", "-f", ".env"],
    ["commit", "-m", "Env"],
    ["switch", "--detach"],
  ])
    kit.git("-C", "../mine", ...args);
  kit.write(".env", "my secret");
  expect([(await refusal(kit.client.create(BACKLOG))).message, kit.read(".env")]).toEqual([
    expect.stringContaining("overwritten"),
    "my secret",
  ]);
});

test("QA runs the checks that the project had, even once a worker has removed them", async () => {
  const worker = [write("package.json", "{}"), report("complete"), "No idea."];
  const kit = await testPi({ files: { "package.json": '{"scripts": {"test": "false"}}' }, script: { worker } });
  const pipeline = { planning: false, verification: false };
  const goal = await kit.client.run({
    objective: "Pass",
    mode: "pipeline",
    pipeline,
    evaluator: false,
    limits: { attempts: 1 },
  });
  expect(goal.verdict).toMatchObject({ stage: "qa", criteria: [{ id: "test", state: "unmet" }] });
});
