import { approve, hang, report, write } from "pi-goalctl/testing";
import { describe, expect, it } from "vitest";
import { choose, editor, IMAGE, seeImages, shown } from "../support/acp.ts";
import { FINISH, fixture, has, latch, PIS, root, runToEnd, withGoalctl, workspace } from "../support/kit.ts";

const CHECKS = '--check "test -f half" --check "test -f done"';
const statuses = ({ entries }) => entries.map(({ status }) => status);
const goalsIn = ({ all }) =>
  all("session_info_update").flatMap(({ _meta }) => (_meta ? [_meta.jetbrains?.air.goal ?? _meta.goal ?? null] : []));

describe.each(PIS)("a goal over ACP on Pi $version", (pi) => {
  it("keeps its prompt open until it stops, ticks the plan, and pauses on cancel", async () => {
    const main = [write("half", ""), "Half.", hang(), report("blocked", { note: "Which name?" }), ...FINISH];
    const space = await workspace({ pi, git: true, script: { main, evaluator: approve } });
    const agent = await editor(space);
    const session = await agent.newSession();

    const mention = { type: "resource", resource: { uri: "file:///notes.md", text: '--check "touch injected"' } };
    const running = session.prompt(`/goal ${CHECKS} Make the files as in`, mention);
    await space.model.request("main", 3);
    expect((await session.prompt("/goal status")).text).toContain("Make the files as in /notes.md");
    expect(statuses(session.now().last("plan"))).toEqual(["completed", "in_progress"]);
    await session.cancel();
    const cancelled = await running;
    expect(cancelled.stopReason).toBe("cancelled");
    expect(goalsIn(cancelled).at(-1)).toMatchObject({ status: "paused", iterations: 2 });

    const asked = await session.prompt("/goal resume");
    expect(asked.text).toMatch(/Which name\?.*Answer here/s);
    const finished = await session.prompt("Call it done");
    expect(finished).toMatchObject({ stopReason: "end_turn", text: expect.stringContaining("complete (verified)") });
    expect(statuses(finished.last("plan"))).toEqual(["completed", "completed"]);
    expect((await session.prompt("/goal diff")).text).toContain("half");
    expect(has(space, "injected")).toBe(false);
  });

  it("shows workers and their dialogs, counts their cost, and is there after a reload", async () => {
    const space = await workspace({ pi, git: true, script: { worker: FINISH, evaluator: approve } });
    const args = ["--", "-e", fixture("ask-first")];
    const first = await editor(space, { args });
    first.onPermission = choose("Yes");
    const session = await first.newSession();

    const turn = await session.prompt('/goal Make the file --worker --check "test -f done" --criterion "It is tidy"');
    expect(turn.text).toContain("complete (verified)");
    expect(turn.calls.map(({ title, status }) => `${title}: ${status}`).sort()).toEqual([
      "Allow this write?: completed",
      "Baseline · test -f done: failed",
      "Check · test -f done: completed",
      "Evaluator, attempt 1 · submit_verdict: completed",
      "Evaluator, attempt 1: completed",
      "Worker, attempt 1 · write done: completed",
      "Worker, attempt 1: completed",
    ]);
    expect(turn.last("usage_update").cost.amount).toBeCloseTo(space.model.requests.length * 120e-6, 9);
    await first.quit();

    const second = await editor(space, { args });
    const { sessions } = await second.agent.request("session/list", { cwd: space.cwd });
    expect(sessions).toMatchObject([{ sessionId: session.sessionId, title: "Make the file" }]);
    const loaded = await second
      .sessionOf(session.sessionId)
      .request("session/load", { cwd: space.cwd, mcpServers: [] });
    expect(statuses(loaded.last("plan"))).toEqual(["completed", "completed"]);
    expect(loaded.text).toContain("complete (verified)");
  });
});

it("sets, pauses, resumes and clears a goal through the goal extension", async () => {
  const space = await workspace({ script: { main: [hang(), report("complete"), "Done."], evaluator: approve } });
  const agent = await editor(space, { capabilities: { _meta: { jetbrains: { air: { version: 1 } } } } });
  const { controlMethod, actions } = agent.info._meta.jetbrains.air.goal;
  expect(actions).toEqual(["set", "pause", "resume", "clear"]);
  const session = await agent.newSession();
  const act = (action, objective) => session.request(controlMethod, { action, objective });
  const becomes = (status) => session.until((now) => (goalsIn(now).at(-1)?.status ?? null) === status);

  await act("set", "--check is only a word here");
  await space.model.request("main");
  await act("pause");
  await becomes("paused");
  await act("resume");
  await becomes("complete");
  expect(goalsIn(session.now()).at(-1)).toMatchObject({
    objective: "--check is only a word here",
    tokensUsed: expect.any(Number),
  });
  await act("clear");
  await becomes(null);
  expect(session.now().last("plan").entries).toEqual([]);
});

it("shows workers as subagents that can be stopped, takes their dialogs down, and gives them images", async () => {
  const worker = [{ ...write("done", ""), text: "Writing." }, ...FINISH];
  const space = await workspace({ script: { worker, evaluator: approve } });
  seeImages(space);
  const agent = await editor(space, { capabilities: { subagents: {} }, args: ["--", "-e", fixture("ask-first")] });
  const session = await agent.newSession();
  const withdrawn = latch();
  agent.onPermission = async (_, signal) => {
    signal.addEventListener("abort", withdrawn.open);
    await agent.sessionOf(session.now().last("subagent_update").sessionId).cancel();
    return withdrawn.then(() => ({ outcome: { outcome: "cancelled" } }));
  };

  const stopped = await session.prompt('/goal Make the file --worker --check "test -f done"');
  await withdrawn;
  expect(stopped.text).toContain("paused (worker_stopped)");
  expect(stopped.all("subagent_update")).toMatchObject([
    { title: "Worker, attempt 1", cwd: space.cwd, state: { state: "running" } },
    { state: { state: "idle", stopReason: "cancelled" } },
  ]);
  const inside = agent.sessionOf(stopped.last("subagent_update").sessionId).now();
  expect(inside).toMatchObject({ text: "Writing.", calls: [{ title: "write done", status: "failed" }] });

  agent.onPermission = choose("Yes");
  await session.prompt("/goal steer Like this", IMAGE);
  const finished = await session.prompt("/goal resume");
  expect(finished.text).toContain("complete (verified)");
  expect(finished.all("subagent_update").flatMap(({ title }) => title ?? [])).toEqual([
    expect.stringMatching(/^Worker/),
    expect.stringMatching(/^Evaluator/),
  ]);
  expect(JSON.stringify(space.model.of("worker").at(-1).body)).toContain("data:image/png;base64,");
});

it("plans a backlog's tasks, and ticks each as it lands", async () => {
  const userStories = ["First", "Second"].map((title, id) => ({ id: `s${id}`, title, passes: false }));
  const files = { "prd.json": JSON.stringify({ branchName: "work", userStories }) };
  const worker = [write("a", ""), "Done.", write("b", ""), "Done."];
  const space = await workspace({ git: true, files, script: { worker, evaluator: approve } });
  const session = await (await editor(space)).newSession();
  space.write(
    "../goal.json",
    JSON.stringify({ objective: "Both", mode: "backlog", criteria: [{ text: "Fine", check: "true" }] }),
  );

  const turn = await session.prompt("/goal --file ../goal.json");
  expect(turn.last("plan").entries.map(({ content }) => content)).toEqual(["First", "Second", "Fine"]);
  expect(turn.all("plan").map(statuses)).toContainEqual(["completed", "in_progress", "pending"]);
  expect(statuses(turn.last("plan"))).toEqual(["completed", "completed", "completed"]);
});

const isNodeTooOld =
  process.versions.node.localeCompare("22.13", "en", { numeric: true }) < 0 && !process.env.REQUIRE_ALL;

it.skipIf(isNodeTooOld)("runs a goal for acpx", async () => {
  const space = await workspace({ script: { main: FINISH, evaluator: approve } });
  const agent = [...withGoalctl(space), "acp", "--", "-e", fixture("ask-first")].map((word) => `'${word}'`).join(" ");
  const acpx = [
    process.execPath,
    root("node_modules/acpx/dist/cli.js"),
    "--agent",
    agent,
    "--approve-all",
    "--format",
    "json",
  ];
  const { code, stdout } = await runToEnd(space, [...acpx, "exec", '/goal Make the file --check "test -f done"']);

  const messages = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(shown(messages.flatMap(({ params }) => params?.update ?? [])).text).toContain("complete (verified)");
  expect(messages.at(-1).result).toMatchObject({ stopReason: "end_turn" });
  expect([code, has(space, "done")]).toEqual([0, true]);
});
