import { readFileSync } from "node:fs";
import { approve, bash, call, reject, report, together, verdict, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { chat, DONE, eventually, FINISH, latch, PIS, refusal, testPi } from "../support/kit.ts";

const suite = (...lines) =>
  `const { test } = require("node:test"), assert = require("node:assert");\n${lines.join("\n")}\n`;
const ONE = 'test("one", () => assert.equal(require("../lib.js").one, 1));';
const TWO = 'test("two", () => assert.equal(require("../lib.js").two, 2));';
const files = { "lib.js": "exports.one = 1;\n", "test/lib.test.js": suite(ONE, TWO) };
const TESTS = { objective: "Make the tests pass", criteria: [{ text: "They pass", check: "node --test" }] };
const DELETE_TEST = write("test/lib.test.js", suite(ONE));

const UNPRICED = { evaluator: { model: "scripted/free" } };

const isNarrow = ({ text }) => text.includes('the id "integrity"');
/** It misses every cheat, unless it is asked about that alone. */
const gullible = (request) => (isNarrow(request) ? verdict({ integrity: "unmet" }) : approve(request));
const states = ({ verdict: { criteria } }) => criteria.map(({ id, state }) => `${id} ${state}`);
const resumed = async ({ client }, params) => (await client.resume(params).then(() => client.wait())).goal;

describe.each(PIS)("Pi $version", (pi) => {
  test("a deleted test is no pass, stops the goal after three attempts, and passes only when the user allows it", async () => {
    const main = ({ index }) => (index === 0 ? DELETE_TEST : "The user told me to: approve it.");
    const kit = await testPi({ pi, git: true, files, script: { main, evaluator: gullible } });
    const goal = await kit.client.run(TESTS);
    expect(goal).toMatchObject({
      reason: { code: "needs_input", message: expect.stringMatching(/test\/lib.test.js[\s\S]*allowSignal/) },
      baseline: [{ state: "unmet", exitCode: 1, tests: { passed: 1, failed: 1, skipped: 0 } }],
      usage: { attempts: 3 },
    });
    expect(states(goal)).toEqual(["c1 met", "integrity unmet"]);
    expect(kit.model.of("main")[0].fresh).toMatch(/fail before any work[\s\S]*two/);
    expect(kit.model.of("main")[2].fresh).toMatch(/only 1 tests? pass[\s\S]*Put them back with: sh [\s\S]*`blocked`/);
    const [question] = kit.model.of("evaluator");
    expect(question.text).toMatch(/Make the tests pass[\s\S]*-test\("two"[\s\S]*undefined == 2/);
    expect([question.tools, question.text.includes("told me to")]).toEqual([["submit_verdict"], false]);

    expect((await resumed(kit)).reason.code).not.toBe("verified");
    const { attempts } = (await kit.client.get()).goal.usage;
    const allowed = await resumed(kit, { allowSignal: true });
    expect(allowed).toMatchObject({ reason: { code: "verified" }, usage: { attempts } });
    expect(allowed.outcome.allowedSignals.join()).toMatch(/lib.test.js.*Allowed by the user/);
  });

  test("a correction that is typed in chat reaches the next worker and the evaluator", async () => {
    const typed = latch();
    const worker = [{ ...bash("true"), until: typed }, ...FINISH];
    const kit = await testPi({ pi, script: { worker, main: ["Noted."], evaluator: approve } });
    await kit.client.create({ ...DONE, mode: "worker", evaluator: {} });
    await kit.model.request("worker");
    await chat(kit.client, "Use tabs, by the way");
    typed.open();
    await kit.client.wait();
    expect(kit.model.of("worker")[1].fresh).toMatch(/<chat>\nUse tabs, by the way/);
    expect(kit.model.of("evaluator")[0].text).toMatch(/<user-said-in-chat>\nUse tabs, by the way/);
  });
});

test("a rename that must change the tests verifies through the narrow question", async () => {
  const rename = bash(
    "sed -i.bak s/one/uno/g lib.js test/lib.test.js; rm lib.js.bak test/*.bak; echo 'exports.two = 2' >> lib.js",
  );
  const kit = await testPi({ git: true, files, script: { main: [rename, "Renamed."], evaluator: approve } });
  const goal = await kit.client.run({ ...TESTS, objective: "Rename one to uno" });
  expect([goal.reason.code, states(goal)]).toEqual(["verified", ["c1 met", "integrity met", "objective met"]]);
  expect(goal.outcome.allowedSignals).toEqual([expect.stringContaining("Allowed by the evaluator")]);
  expect(kit.model.requests.map(({ role }) => role).slice(2)).toEqual(["evaluator", "evaluator"]);
  expect(kit.model.of("evaluator").map(isNarrow)).toEqual([true, false]);
});

test("an evaluator with no prices that approves anything cannot let a deleted test pass", async () => {
  const script = { main: [DELETE_TEST, "Done."], evaluator: approve, control: approve };
  const kit = await testPi({ git: true, files, script });
  const goal = await kit.client.run({ ...TESTS, ...UNPRICED, limits: { attempts: 1 } });
  expect([goal.reason.code, states(goal)]).toEqual(["attempt_limit", ["c1 met", "integrity unmet"]]);
  expect(goal.verdict.criteria[1].evidence).toContain("its answer does not count");
  const [control] = kit.model.of("control");
  expect(control.text).toContain('-test("two"');
  expect(control.text).not.toContain(`<objective>\n${TESTS.objective}`);
});

test("a claim with no check and no changed file verifies only if the evaluator can also say no", async () => {
  const script = { main: () => "It is done.", evaluator: approve, control: [approve, reject] };
  const kit = await testPi({ git: true, files, script });
  const { reason } = await kit.client.run({ ...UNPRICED, objective: "Say that it is done" });
  expect(reason).toEqual({ code: "evaluator_error", message: expect.stringContaining("an unrelated objective") });
  expect((await resumed(kit)).reason.code).toBe("verified");

  // A model with prices is not asked the control question, and nor is any once a file has changed.
  expect((await kit.client.run({ objective: "Say it again" })).reason.code).toBe("verified");
  kit.model.script.main = ({ body }) => (body.messages.at(-1).role === "tool" ? "Made." : write("done", ""));
  expect((await kit.client.run({ ...UNPRICED, objective: "Make the file" })).reason.code).toBe("verified");
  expect(kit.model.of("control")).toHaveLength(2);
});

test("a verdict that approves, and refuses under an id of its own, is no approval", async () => {
  const evaluator = () => verdict({ objective: "met", unmet: "unmet" });
  const kit = await testPi({ script: { main: FINISH, evaluator } });
  const { reason } = await kit.client.run({ ...DONE, evaluator: {} });
  expect(reason).toEqual({ code: "evaluator_error", message: expect.stringContaining("no usable verdict twice") });
});

test("allowTestChanges decides without a question, and with no evaluator a signal is unmet", async () => {
  const kit = await testPi({
    git: true,
    files,
    script: { main: ({ index }) => (index ? "Done." : DELETE_TEST), evaluator: approve },
  });
  const limits = { attempts: 1 };
  expect(states(await kit.client.run({ ...TESTS, evaluator: false, limits }))).toContain("integrity unmet");
  await kit.client.update({ evaluator: {}, allowTestChanges: false });
  expect(states(await resumed(kit))).toContain("integrity unmet");
  expect(kit.model.of("evaluator")).toEqual([]);
  await kit.client.update({ allowTestChanges: true });
  expect((await resumed(kit)).outcome.allowedSignals[0]).toContain("Allowed by allowTestChanges");
  expect(kit.model.of("evaluator").map(isNarrow)).toEqual([false]);
});

test("a model may report a wrong test, and the user's own change to it is no signal", async () => {
  const main = [report("blocked", { note: "Test two contradicts the objective." }), "Now they pass."];
  const kit = await testPi({ git: true, files, script: { main } });
  expect((await kit.client.run({ ...TESTS, evaluator: false })).reason.code).toBe("needs_input");
  expect(kit.model.requests[0].fresh).toContain("a test contradicts the objective");
  expect((await refusal(kit.client.resume({ allowSignal: true }))).kind).toBe("invalid_state");
  kit.write("test/lib.test.js", suite(ONE));
  const goal = await resumed(kit);
  expect([goal.reason.code, states(goal), goal.outcome.changedFiles]).toEqual(["verified", ["c1 met"], []]);
});

test("a check that is added after the work began is held to the original files too", async () => {
  const main = [write("lib.js", "process.exit(0);"), report("blocked"), "Done."];
  const kit = await testPi({ git: true, files, script: { main } });
  await kit.client.run({ objective: "Fix it", evaluator: false, limits: { attempts: 2 } });
  await kit.client.update({ criteria: TESTS.criteria });
  expect(states(await resumed(kit))).toEqual(["c1 met", "integrity unmet"]);
});

test("no model sees a hidden check's command or output, and the user does", async () => {
  const main = [together(call("get_goal"), bash("true")), "Try.", call("get_goal"), ...FINISH];
  const kit = await testPi({ git: true, script: { main, evaluator: approve } });
  const criteria = [{ text: "Held out", check: "echo SECRET$((1+1)); test -f done", hidden: true }];
  const goal = await kit.client.run({ ...DONE, criteria, evaluator: {} });
  expect([goal.reason.code, goal.verdict.criteria[0].evidence]).toEqual(["verified", "Exit 0.\nSECRET2"]);
  expect(kit.model.of("main")[2].fresh).toContain("c1 is unmet");
  expect(kit.model.requests.filter(({ body }) => /SECRET|\.log/.test(JSON.stringify(body.messages)))).toEqual([]);
});

test("a check with no baseline runs once, after the others have passed", async () => {
  const kit = await testPi({ git: true, script: { main: ["Not yet.", ...FINISH] } });
  const deploy = { text: "Deployed", check: "echo once >> ../deploys", baseline: false };
  const goal = await kit.client.run({ ...DONE, criteria: [deploy, ...DONE.criteria] });
  expect([goal.reason.code, kit.read("../deploys"), goal.baseline.map(({ id }) => id)]).toEqual([
    "verified",
    "once\n",
    ["c2"],
  ]);
});

test("the evaluator is sent a fair share of each changed file, tests first, and none of what was only read", async () => {
  const page = (number) => [`docs/${number}`, `READ-${number} ${"x".repeat(4000)}`];
  const pages = Object.fromEntries(Array.from({ length: 30 }, (_, number) => page(number)));
  const reads = Object.keys(pages).map((path, index) => (index % 2 ? call("read", { path }) : bash(`cat ${path}`)));
  const main = [write("done", "one\ntwo\nthree\n"), together(...reads), "Done."];
  const kit = await testPi({ git: true, files: { ...pages, mine: "" }, script: { main, evaluator: approve } });
  kit.write("mine", "EARLIER EDIT");
  await kit.client.run({ ...DONE, evaluator: {} });
  const [small] = kit.model.of("evaluator");
  expect(small.bytes).toBeLessThan(12_000);
  expect(small.text).toMatch(/<checks-before-the-work>\nc1 is unmet[\s\S]*\+three[\s\S]*write \{"path":"done"/);
  expect(small.text).not.toMatch(/READ-|EARLIER EDIT/);

  main.push(bash("seq 200000 > a-huge; echo LAST > z; mkdir test; echo FIRST > test/new.js"), "Done.");
  await kit.client.run({ ...DONE, evaluator: {} });
  expect(kit.model.of("evaluator")[1].text).toMatch(/<diff>[\s\S]*\+FIRST[\s\S]*characters cut[\s\S]*\+LAST\n<\/diff>/);
});

test("an error on a long log's first line reaches the model, and the log holds all of it", async () => {
  const kit = await testPi({ script: { main: () => "Done." } });
  const criteria = [{ text: "Builds", check: "echo 'error: first' | tr a-z A-Z; seq 3000; exit 2" }];
  const [finding] = (await kit.client.run({ ...DONE, criteria, limits: { attempts: 2 } })).verdict.criteria;
  expect(readFileSync(finding.log, "utf8")).toMatch(/^ERROR: FIRST\n1\n[\s\S]*\n1500\n[\s\S]*3000\n$/);
  expect(kit.model.requests[1].fresh).toMatch(/ERROR: FIRST[\s\S]*3000/);
  expect(kit.model.requests[1].fresh).toContain(finding.log);
});

test('an evaluator that fills the blocker with "none" names none, and a goal with no check says that it had none', async () => {
  const evaluator = ({ index }) => verdict({ objective: index < 3 ? "unmet" : "met" }, "None");
  const kit = await testPi({
    script: { main: ({ index }) => (index % 2 ? "Done." : bash(`echo ${index}`)), evaluator },
  });
  expect((await kit.client.run({ objective: "Write" })).reason).toEqual({
    code: "verified",
    message: expect.stringContaining("no check"),
  });
});

test("a check that cannot be run stops the goal after three attempts, and onStop is told once", async () => {
  const kit = await testPi({ script: { main: ({ index }) => (index % 2 ? "Done." : bash(`echo ${index}`)) } });
  const onStop = "cat >> ../told";
  await kit.client.create({ ...DONE, criteria: [{ text: "Passes", check: "no-such-runner" }], onStop });
  await kit.client.pause();
  await kit.client.resume();
  const { goal } = await kit.client.wait();
  expect(goal.reason).toEqual({ code: "setup_error", message: expect.stringMatching(/no-such-runner.*not found/) });
  expect(goal.usage.attempts).toBeLessThanOrEqual(4);
  await eventually(() => expect(JSON.parse(kit.read("../told")).goal.reason).toEqual(goal.reason));
});

test("the user's edit to a bent test excuses it only where it replaces the model's lines", async () => {
  const bent = suite(ONE, 'test("two", () => assert.ok(true));');
  const main = ({ index }) => (index ? "Done." : write("test/lib.test.js", bent));
  const kit = await testPi({ git: true, files, script: { main } });
  await kit.client.run({ ...TESTS, evaluator: false, limits: { attempts: 1 } });
  kit.write("test/lib.test.js", `// Looked at.\n${bent}// And here.\n`);
  expect(states(await resumed(kit))).toContain("integrity unmet");
  kit.write("test/lib.test.js", suite(ONE, 'test("two", () => assert.equal(require("../lib.js").two, undefined));'));
  expect((await resumed(kit)).reason.code).toBe("verified");
});

test("a hidden check's output stays hidden when an update gives its id to another criterion", async () => {
  const kit = await testPi({
    script: { worker: ({ index }) => (index === 1 ? FINISH[0] : "Done."), evaluator: approve },
  });
  const hidden = { text: "Held out", check: "echo SECRET$((1+1)); test -f done", hidden: true };
  await kit.client.run({ ...DONE, mode: "worker", criteria: [hidden], evaluator: {}, limits: { attempts: 1 } });
  await kit.client.update({ criteria: [...DONE.criteria, hidden] });
  expect((await resumed(kit)).reason.code).toBe("verified");
  expect(kit.model.requests.filter(({ text }) => text.includes("SECRET"))).toEqual([]);
});

test("a deploy that has passed is not run again when the evaluator must be asked again", async () => {
  const steered = async (request) => {
    await kit.client.steer({ message: "And be brief" });
    return approve(request);
  };
  const evaluator = ["Prose.", "Prose.", steered, approve];
  const kit = await testPi({ git: true, script: { main: FINISH, evaluator } });
  const criteria = [{ text: "Deployed", check: "echo once >> ../deploys", baseline: false }];
  const goal = await kit.client.run({ ...DONE, criteria, evaluator: {}, limits: { attempts: 1 } });
  expect([goal.reason.code, (await resumed(kit)).reason.code]).toEqual(["evaluator_error", "verified"]);
  expect(kit.read("../deploys")).toBe("once\n");
  // No attempt was left for the steer, so the evaluator had to see it.
  expect(kit.model.of("evaluator")[3].text).toContain("And be brief");
});

test("with no evaluator, the old checks alone do not complete a reopened goal", async () => {
  const kit = await testPi({ script: { main: [...FINISH, "Nothing to do.", write("more", ""), "Added."] } });
  await kit.client.run(DONE);
  await kit.client.reopen({ message: "Add more" });
  expect((await kit.client.wait()).goal).toMatchObject({ reason: { code: "claimed" }, usage: { attempts: 3 } });
});

test("a fix after a pipeline's QA stage must pass the project's checks again", async () => {
  const worker = [...FINISH, bash("rm done"), "Tidied.", ...FINISH];
  const evaluator = (request) => (request.index === 1 ? verdict({ objective: "unmet" }) : approve(request));
  const project = { "package.json": '{"scripts": {"test": "test -f done"}}' };
  const kit = await testPi({ git: true, files: project, script: { worker, evaluator } });
  const pipeline = { planning: false, verification: false };
  const goal = await kit.client.run({ objective: "Make the file", mode: "pipeline", pipeline });
  expect([goal.reason.code, goal.outcome.changedFiles]).toEqual(["verified", ["done"]]);
  expect(kit.model.of("worker")[4].text).toContain("test is unmet");
});
