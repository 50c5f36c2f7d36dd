import { approve, hang, report, write } from "pi-goalctl/testing";
import { describe, expect, it } from "vitest";
import { choose, editor, shown } from "../support/acp.ts";
import { FINISH, fixture, has, PIS, root, runToEnd, withGoalctl, workspace } from "../support/kit.ts";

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
    expect(turn.calls.map(({ title }) => title)).toEqual(
      expect.arrayContaining([expect.stringMatching(/^worker/i), expect.stringContaining("Allow this write?")]),
    );
    expect(turn.calls.filter(({ status }) => !["completed", "failed"].includes(status))).toEqual([]);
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
