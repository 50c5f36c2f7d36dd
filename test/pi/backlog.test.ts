// A backlog in the user's own folder: its file, its branch, and what the user and the workers do to both.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { start } from "pi-goalctl/client";
import { approve, bash, hang, verdict, write } from "pi-goalctl/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { has, isAlive, latch, PIS, pidIn, refusal, testPi, workspace } from "../support/kit.ts";
import { BACKLOG, filesIn, hook, prd, resumed, states, titles, workers } from "../support/tasks.ts";

const inRepository = (stories, worker, files = {}) =>
  testPi({ git: true, files: { "prd.json": prd(stories), ...files }, script: { worker } });
const commit = (kit, message) => [kit.git("add", "--all"), kit.git("commit", `--message=${message}`)];

describe.each(PIS)("Pi $version", (pi) => {
  test("stories are verified, marked and committed in order, and the rest of the file is kept", async () => {
    const story = (id, priority, passes) => ({
      id,
      title: `Story ${id}; $(touch x)`,
      acceptanceCriteria: [`${id} exists`],
      priority,
      passes,
      extra: [1],
    });
    const userStories = [story("B", 2, false), story("A", 1, undefined), story("Z", 0, true)];
    const json = JSON.stringify({ project: "Café", branchName: "ralph/new", userStories }, null, "\t");
    const text = `\ufeff${json.replaceAll("\n", "\r\n")}`;
    const worker = [bash("sed -i.bak s/false/true/ prd.json; rm prd.json.bak"), "All pass."];
    worker.push(write("A", ""), "A uses tabs.", write("B", ""), "B done.");
    const kit = await testPi({
      pi,
      git: true,
      files: { "prd.json": text, "progress.txt": "# Progress on ralph/old\nOld notes\n" },
      script: { worker, evaluator: [verdict({ objective: "unmet" }), approve, approve, approve] },
    });
    const goal = await kit.client.run({ objective: "All stories", mode: "backlog" });
    expect([goal.reason.code, states(goal)]).toEqual(["verified", "Z complete, A complete, B complete"]);
    expect(goal.stages[1]).toMatchObject({ attempts: 2, commit: kit.git("rev-parse", "HEAD~"), usage: { turns: 6 } });
    expect(goal.stages[1].usage.tokens).toBe(660);
    expect(titles(kit, "ralph/new")).toEqual(["A: Story A; $(touch x)", "B: Story B; $(touch x)"]);
    expect(kit.git("show", "HEAD~:prd.json")).toContain('"passes": false');
    expect(kit.read("prd.json")).toBe(
      text.replace("false", "true").replace(/("priority": 1,[^\]]*\])/, '$1,\r\n\t\t\t"passes": true'),
    );
    expect([
      kit.git("status", "--porcelain"),
      kit.git("branch"),
      kit.git("worktree", "list").split("\n").length,
    ]).toEqual(["", "  main\n* ralph/new", 1]);
    expect(kit.read("progress.txt")).toMatch(/^# Progress on ralph\/new[\s\S]*A uses tabs[\s\S]*B done/);
    expect(kit.model.of("worker")[4].text).toMatch(
      /B exists[\s\S]*<story>\nB:[\s\S]*Café[\s\S]*<notes>[\s\S]*A uses tabs/,
    );
    expect(kit.read(`archive/${readdirSync(join(kit.cwd, "archive"))[0]}/progress.txt`)).toContain("Old notes");
  });
});

test("a backlog that cannot be worked is refused with its cause, and changes nothing", async () => {
  const kit = await testPi({ git: true, files: { ".gitignore": ".env" } });
  const why = async (text) => {
    if (text) kit.write("my prd.json", text);
    return (await refusal(kit.client.create({ ...BACKLOG, backlog: { file: "my prd.json" } }))).message;
  };
  expect(await why()).toContain("does not exist");
  expect(await why('{"epics": []}')).toContain("userStories, stories, tasks or features");
  expect(await why(prd(["A"], "--force"))).toContain("not a valid branch name");
  expect(await why(prd([{ id: "A", dependsOn: ["X"] }]))).toContain('A depends on "X"');
  expect(
    await why(
      prd([
        { id: "A", dependsOn: ["B"] },
        { id: "B", dependsOn: ["A"] },
      ]),
    ),
  ).toContain("A → B → A");

  kit.git("switch", "--create", "work");
  kit.write(".env", "the branch's");
  kit.git("add", "--force", ".env");
  kit.git("commit", "--message=Env");
  kit.git("switch", "main");
  kit.write(".env", "my secret");
  expect([await why(prd(["A"])), kit.read(".env")]).toEqual([expect.stringContaining("overwritten"), "my secret"]);
  expect(kit.git("branch")).toBe("* main\n  work");
});

test("a branch that is left from an earlier run gets the new stories, and one on a remote is continued", async () => {
  const worker = workers();
  const kit = await inRepository(["A"], worker);
  await kit.client.run(BACKLOG);
  kit.git("switch", "main");
  kit.write("prd.json", prd(["A", "B"]));
  commit(kit, "Plan B");
  const second = await kit.client.run(BACKLOG);
  expect([states(second), worker.begun, kit.git("status", "--porcelain")]).toEqual([
    "A complete, B complete",
    ["A", "B"],
    "",
  ]);

  kit.write("prd.json", kit.read("prd.json").replace(/\n {2}\]/, ',{"id": "C", "title": "Write C"}]'));
  commit(kit, "Plan C");
  kit.git("switch", "main");
  kit.git("clone", "--bare", ".", "../origin.git");
  kit.git("remote", "add", "origin", "../origin.git");
  kit.git("fetch", "origin");
  kit.git("branch", "--delete", "--force", "work");
  await kit.client.run(BACKLOG);
  expect([worker.begun, titles(kit, "work")]).toEqual([
    ["A", "B", "C"],
    ["A: Write A", "B: Write B", "Plan C", "C: Write C"],
  ]);
});

test("whatever a worker does with git, its story lands, earlier ones stay, and nothing else is committed", async () => {
  const worker = workers({
    A: ["git switch -c mine && echo A > A && git add A && git commit -m Mine && git clean -fd"],
    B: ["git reset --hard HEAD~1 && echo B > B"],
    C: ["mkdir -p node_modules/x; echo 1 > node_modules/x/a.js; echo KEY=1 > .env; truncate -s 60M big; echo C > C"],
  });
  const files = { ".gitignore": "archive/\n", "package.json": "{}", "tasks/progress.txt": "# Progress on old\n" };
  const kit = await testPi({ git: true, files, script: { worker } });
  kit.write("tasks/prd.json", prd(["A", "B", "C"]));
  const goal = await kit.client.run({
    ...BACKLOG,
    backlog: { file: "tasks/prd.json" },
    protect: ["**/*.json", "**/*.txt"],
  });
  expect([goal.status, titles(kit)]).toEqual(["complete", ["A: Write A", "B: Write B", "C: Write C"]]);
  expect(filesIn(kit)).toEqual([".gitignore", "A", "B", "C", "package.json", "tasks/progress.txt"]);
  expect(goal.outcome.leftOut.map(({ path }) => path).sort()).toEqual([".env", "big", "node_modules"]);
  expect([kit.read("tasks/prd.json"), kit.git("status", "--porcelain"), has(kit, "tasks/archive")]).toEqual([
    prd(["A", "B", "C"]).replaceAll("false", "true"),
    "?? tasks/prd.json",
    true,
  ]);
});

test("a story that edits a submodule does not pass", async () => {
  const kit = await inRepository(["A"], workers({ A: ["echo more >> library/code"] }));
  kit.write("../library/code", "one\n");
  for (const args of [["init"], ["add", "code"], ["commit", "--message=Code"]]) kit.git("-C", "../library", ...args);
  kit.git("-c", "protocol.file.allow=always", "submodule", "add", "../library");
  commit(kit, "Library");
  const goal = await kit.client.run({ ...BACKLOG, limits: { attempts: 1 } });
  expect([states(goal), titles(kit), kit.read("library/code")]).toEqual(["A blocked", ["Library"], "one\n"]);
  expect(goal.verdict.criteria.at(-1).evidence).toContain("library/code");
});

test("the user goes on editing, committing and adding stories, and none of their files is committed or overwritten", async () => {
  const meanwhile = (action, command) => () => [action(), command][1];
  const addStory = () => kit.write("prd.json", prd(["A", "B", "C"]));
  const commitOwn = () => [kit.write("theirs", ""), kit.git("add", "theirs"), kit.git("commit", "--message=Mine")];
  const worker = workers({
    A: [meanwhile(() => [kit.write("mine", "saved"), addStory()], "test ! -f draft && echo A > A")],
    B: [meanwhile(commitOwn, "echo B > B")],
    C: [meanwhile(() => kit.write("text", "one\n2\n3\n4\n"), "printf '1\\n2\\n3\\nfour\\n' > text")],
  });
  const kit = await inRepository(["A", "B"], worker, { text: "1\n2\n3\n4\n" });
  kit.write("draft", "");
  const goal = await kit.client.run(BACKLOG);
  expect([states(goal), titles(kit), kit.read("text")]).toEqual([
    "A complete, B complete, C complete",
    ["A: Write A", "Mine", "B: Write B"],
    "one\n2\n3\n4\n",
  ]);
  expect(goal.reason.message).toMatch(/work is behind.*goal\/accept/);
  expect([filesIn(kit, goal.outcome.commit), goal.outcome.changedFiles]).toEqual([
    ["A", "B", "prd.json", "progress.txt", "text", "theirs"],
    ["A", "B", "prd.json", "progress.txt", "text"],
  ]);

  await kit.client.accept();
  expect([kit.read("text"), kit.read("prd.json"), kit.read("mine"), kit.git("branch")]).toEqual([
    "one\n2\n3\nfour\n",
    prd(["A", "B", "C"]).replaceAll("false", "true"),
    "saved",
    "  main\n* work",
  ]);
});

test("after the user switches branch, theirs is left alone, and a second Pi is refused the same backlog", async () => {
  const [started, mayGoOn] = [latch(), latch()];
  const kit = await inRepository(["A"], workers({ A: [() => started.open() || mayGoOn.then(() => "echo A > A")] }));
  await kit.client.create(BACKLOG);
  await started;
  expect((await refusal((await kit.startAnother()).create(BACKLOG))).message).toContain("in another Pi");
  kit.git("switch", "main");
  mayGoOn.open();
  expect([(await kit.client.wait()).goal.status, titles(kit, "work")]).toEqual(["complete", ["A: Write A"]]);
  expect([kit.git("status", "--porcelain", "--branch"), kit.read("prd.json")]).toEqual(["## main", prd(["A"])]);
});

test("hooks run on each commit: a refusal goes to a worker, a pause ends one, and failed signing stops the goal", async () => {
  const worker = workers({ A: ["echo A > A", "touch linted"] });
  const kit = await inRepository(["A", "B"], worker);
  const pidFile = join(kit.cwd, ".git/pid");
  const hangOnce = `test -f ${pidFile} || { echo $$ > ${pidFile}; sleep 600; }`;
  hook(kit, "pre-commit", `${hangOnce}\ntest -f linted || { echo hook says no; exit 1; }\necho formatted > A`);
  hook(kit, "commit-msg", 'grep -q "^feat: " "$1"');
  await kit.client.create({ ...BACKLOG, backlog: { maxParallel: 1 } });
  const pid = await pidIn(kit, ".git/pid");
  await kit.client.pause();
  expect([isAlive(pid), titles(kit)]).toEqual([false, []]);

  kit.model.script.worker = (request) => {
    if (request.text.includes("<story>\nB"))
      for (const setting of [
        ["commit.gpgSign", "true"],
        ["gpg.program", "false"],
      ])
        kit.git("config", ...setting);
    return worker(request);
  };
  expect((await resumed(kit.client)).reason).toMatchObject({
    code: "setup_error",
    message: expect.stringContaining("signed"),
  });
  expect([titles(kit), kit.read("A"), kit.model.of("worker")[2].text]).toEqual([
    ["feat: a: Write A"],
    "formatted\n",
    expect.stringContaining("hook says no"),
  ]);
  kit.git("config", "commit.gpgSign", "false");
  expect([(await resumed(kit.client)).status, worker.begun]).toEqual(["complete", ["A", "A", "B"]]);
});

test("a kill loses none of a story's work, and edits to the file are read on resuming", async () => {
  const stuck = latch();
  const worker = workers({ B: ["echo half > B", "echo done >> B"] });
  const script = (request) =>
    request.fresh.includes("no output") && worker.begun.join() === "A,B" ? stuck.open() || hang() : worker(request);
  const kit = await inRepository(["A", "B", "C"], script);
  await kit.client.create(BACKLOG);
  await stuck;
  await kit.kill();
  const client = await kit.restart();
  expect(states((await client.get()).goal)).toBe("A complete, B active, C pending");
  kit.write("prd.json", "{");
  expect((await refusal(client.resume())).message).toContain("prd.json:1:2");
  kit.write("prd.json", prd([{ id: "A", passes: true }, "B", "D"]));
  expect([states(await resumed(client)), kit.read("B")]).toEqual([
    "A complete, B complete, D complete",
    "half\ndone\n",
  ]);
  expect([kit.git("worktree", "list").split("\n").length, kit.git("status", "--porcelain")]).toEqual([1, ""]);
});

test("a rollback takes later stories off the branch, can be undone, and a reopened backlog gets one more commit", async () => {
  const worker = workers({ closing: ["touch more"] });
  const kit = await inRepository(["A", "B"], worker);
  const { client } = kit;
  await client.run(BACKLOG);
  const { attempts } = await client.attempts();
  expect(
    attempts.map(({ stage, changedFiles, verdict, usage }) => [stage, changedFiles, verdict.met, usage.turns]),
  ).toEqual([
    ["A", ["A"], true, 2],
    ["B", ["B"], true, 2],
  ]);
  expect((await client.diff()).files.map(({ path }) => path)).toEqual(["A", "B", "prd.json", "progress.txt"]);

  kit.write("B", "edited");
  expect((await refusal(client.rollback({ to: 1 }))).kind).toBe("invalid_state");
  kit.git("commit", "--allow-empty", "--message=Mine");
  expect((await refusal(client.rollback({ to: 1 }))).message).toContain("You have committed");
  kit.write(".git/index.lock", "");
  expect([(await refusal(client.rollback({ to: 1, force: true }))).kind, kit.read("B")]).toEqual([
    "invalid_state",
    "edited",
  ]);
  rmSync(join(kit.cwd, ".git/index.lock"));
  const { goal, previous } = await client.rollback({ to: 1, force: true });
  expect([goal.status, states(goal), titles(kit), has(kit, "B")]).toEqual([
    "paused",
    "A complete, B pending",
    ["A: Write A"],
    false,
  ]);
  const undone = (await client.rollback({ to: previous })).goal;
  expect([states(undone), titles(kit).at(-1), kit.read("B")]).toEqual(["A complete, B complete", "Mine", "edited"]);
  await client.rollback({ to: 0, force: true });
  expect([kit.read("prd.json"), kit.git("status", "--porcelain")]).toEqual([prd(["A", "B"]), ""]);
  expect([(await resumed(client)).status, worker.begun]).toEqual(["complete", ["A", "B", "A", "B"]]);

  await client.reopen({ message: "Add more" });
  expect([(await client.wait()).goal.status, titles(kit)]).toEqual([
    "complete",
    ["A: Write A", "B: Write B", "Add more"],
  ]);
});

test("a checklist gets a worktree and a branch of its own, and accepting it keeps a commit for each task", async () => {
  const plan = "Keep it small.\n\n- [x] Old\n- [ ] A first\n- [ ] B second\n";
  const kit = await testPi({ git: true, files: { "fix_plan.md": plan }, script: { worker: workers() } });
  const goal = await kit.client.run({ ...BACKLOG, backlog: { file: "fix_plan.md" } });
  expect([goal.status, goal.workspace.branch, kit.read("fix_plan.md")]).toEqual([
    "complete",
    expect.stringMatching(/^goal\//),
    plan,
  ]);
  expect(kit.model.of("worker")[2].text).toMatch(/Keep it small[\s\S]*Notes on A/);
  rmSync(goal.workspace.path, { recursive: true });
  await kit.client.accept();
  expect([titles(kit, "main"), kit.read("fix_plan.md"), kit.git("status", "--porcelain")]).toEqual([
    ["A first", "B second"],
    plan.replaceAll("[ ]", "[x]"),
    "",
  ]);
});

test("a backlog in a subfolder works with the project's dependencies and line ends, and a cleared mark is worked again", async () => {
  const worker = workers({ A: ["cat node_modules/x/index.js >> A; printf 'two\\r\\n' >> ../text"] });
  const files = {
    ".gitignore": "node_modules\n",
    ".gitattributes": "text eol=crlf\n",
    text: "one\r\n",
    "app/prd.json": prd(["A"]),
  };
  const space = await workspace({ git: true, files, script: { worker } });
  space.write("app/node_modules/x/index.js", "installed\n");
  const client = await start({
    command: space.pi.command,
    loadExtension: true,
    cwd: join(space.cwd, "app"),
    env: space.env,
  });
  onTestFinished(() => client.close());
  const criteria = [{ text: "The lines end alike", check: "! grep -qv $'\\r' ../text" }];
  expect((await client.run({ ...BACKLOG, criteria })).outcome.changedFiles.sort()).toEqual([
    "../text",
    "A",
    "prd.json",
    "progress.txt",
  ]);
  expect([space.read("text"), space.git("show", "HEAD:text"), space.git("status", "--porcelain")]).toEqual([
    "one\r\ntwo\r\n",
    "one\ntwo",
    "",
  ]);

  space.write("app/prd.json", prd(["A"]));
  await client.reopen({ message: "Once more" });
  expect([(await client.wait()).goal.status, space.read("app/A"), space.git("status", "--porcelain")]).toEqual([
    "complete",
    "installed\ninstalled\n",
    "",
  ]);
});

test("a story is judged by the criteria that the user adds while it waits, or while it is verified", async () => {
  const withCriteria = (ofA) =>
    kit.write(
      "prd.json",
      prd([
        { id: "A", acceptanceCriteria: ofA },
        { id: "B", acceptanceCriteria: ["Added early"] },
      ]),
    );
  const worker = workers({ A: [() => withCriteria([]) ?? "echo A > A"] });
  const evaluator = [(request) => withCriteria(["Added late"]) ?? approve(request), approve, approve, approve];
  const kit = await testPi({ git: true, files: { "prd.json": prd(["A", "B"]) }, script: { worker, evaluator } });
  const goal = await kit.client.run({ ...BACKLOG, evaluator: {} });
  expect([goal.reason.code, worker.begun, kit.read("prd.json").includes("false")]).toEqual([
    "verified",
    ["A", "B"],
    false,
  ]);
  expect([kit.model.of("evaluator")[1].text, kit.model.of("worker")[2].text]).toEqual([
    expect.stringContaining("Added late"),
    expect.stringContaining("Added early"),
  ]);
});
