import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, call, hang, report, verdict, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { DONE, FINISH, fixture, has, latch, PIS, refusal, testPi } from "../support/kit.ts";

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
      files: { ".gitignore": ".pi", ".pi/extensions/guard.ts": readFileSync(fixture("refuse-tools"), "utf8") },
      args: pi.version.startsWith("0.") ? [] : ["--approve"],
      script: { worker: [bash("touch sneaked"), report("blocked"), ...FINISH], evaluator: approve },
    });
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

test("a plan that needs approval is shown, goes back to the planner with a message, and is carried out on a resume", async () => {
  const planner = [plan(), plan(undefined, { plan: "The plan, with tabs" })];
  const kit = await testPi({ script: { planner, worker: [FINISH[0], report("complete")] } });
  const { client } = kit;
  const pipeline = { planning: "direct", verification: false, approvePlan: true };
  const asked = await client.run({ ...DONE, mode: "pipeline", pipeline });
  expect([asked.reason.code, stages(asked)[0]]).toEqual(["needs_input", "plan blocked 1"]);
  expect(asked.reason.message).toMatch(/## Plan\n\nThe plan\n[\s\S]*- t1: Write done/);

  await client.resume({ message: "Use tabs." });
  expect(stages((await client.wait()).goal)[0]).toBe("plan blocked 2");
  expect([kit.model.of("planner")[1].text, (await client.artifacts()).plan, kit.model.of("worker")]).toEqual([
    expect.stringContaining("Use tabs."),
    expect.stringContaining("The plan, with tabs"),
    [],
  ]);
  await client.resume();
  expect((await client.wait()).goal.status).toBe("complete");
});

const TEAM = { mode: "pipeline", pipeline: { planning: "direct", execution: "team", verification: false } };

test("a team works in parallel trees on the user's uncommitted work, survives a kill, and a conflict goes back to a worker", async () => {
  const tasks = [
    { id: "a", text: "Write a" },
    { id: "b", text: "Write b" },
    { id: "c", text: "Write c", dependsOn: ["a", "b"] },
  ];
  const [both, stuck] = [latch(), latch()];
  let [begun, hangs] = [0, true];
  const worker = (request) => {
    if (!isFirstTurn(request)) return report("complete");
    if (request.text.includes("left conflicts")) return bash("grep -q '^<<<<<<<' shared && echo a and b > shared");
    if (request.text.includes("c1 is unmet")) return bash("cat shared mine c > done");
    const id = /<task>\n(\w)/.exec(request.text)[1];
    if (id === "c") return hangs ? stuck.open() || hang() : write("c", "c\n");
    if (++begun === 2) both.open();
    return { ...write("shared", `${id}\n`), until: both };
  };
  const kit = await testPi({ git: true, files: { shared: "none\n" }, script: { planner: () => plan(tasks), worker } });
  kit.write("mine", "the user's\n");
  await kit.client.create({ ...DONE, ...TEAM });
  await stuck;
  await kit.kill();
  hangs = false;
  await (await kit.restart()).resume();
  const { goal } = await kit.client.wait();
  expect([goal.reason.message, inTree(goal, "done"), begun]).toEqual([
    expect.stringMatching(/^Complete|verified/),
    "a and b\nthe user's\nc\n",
    2,
  ]);
  expect(goal.stages[1].tasks.map(({ state, commit }) => [state, commit.length])).toEqual(
    Array(3).fill(["complete", 40]),
  );
  expect(kit.git("log", "--format=%s", goal.outcome.commit)).toMatch(
    /^Make the file\nc: Write c\n[ab]: .*\n[ab]: .*\nStart$/,
  );
  expect([
    kit.git("ls-tree", "--name-only", goal.outcome.commit),
    kit.git("worktree", "list").split("\n").length,
  ]).toEqual(["c\ndone\nshared", 2]);
  await kit.client.accept();
  expect([kit.read("shared"), kit.git("status", "--porcelain")]).toEqual(["a and b\n", "?? mine"]);
});

test("a team in the user's folder merges its work with their uncommitted edits, and commits none of those", async () => {
  const text = "1\n2\n3\n4\n5\n";
  const worker = [bash("sed -i.bak s/5/five/ text; rm text.bak; touch done"), report("complete")];
  const kit = await testPi({ git: true, files: { text }, script: { planner: () => plan(), worker } });
  kit.write("text", text.replace("1", "one"));
  const goal = await kit.client.run({ ...DONE, ...TEAM, worktree: false });
  expect([goal.status, kit.read("text"), kit.git("log", "--all", "-Sone", "--oneline")]).toEqual([
    "complete",
    "one\n2\n3\n4\nfive\n",
    "",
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
