import { attach, connect } from "pi-goalctl/client";
import { approve, hang, report } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import {
  DONE,
  eventually,
  FINISH,
  fixture,
  goalWhere,
  has,
  isAlive,
  launch,
  PIS,
  runToEnd,
  withGoalctl,
  workspace,
} from "../support/kit.ts";
import { checkMessage } from "../support/wire.ts";

const CHECK = ["--check", "test -f done || { printf '\\033[2Jmissing'; exit 1; }"];
const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function setUp(options) {
  const space = await workspace(options);
  const command = withGoalctl(space);
  return { space, command, goalctl: (...args) => runToEnd(space, [...command, ...args]) };
}

describe.each(PIS)("Pi $version", (pi) => {
  test("run ends with the verdict and its evidence, and exits by the outcome", async () => {
    const { goalctl } = await setUp({ pi, script: { main: ["No.", ...FINISH], evaluator: approve } });
    const short = await goalctl("run", "Make", "it\x1b[31m", ...CHECK, "--tokens", "100");
    expect(short).toMatchObject({
      code: 4,
      stdout: expect.stringMatching(/attempt 1 began[\s\S]*budget limited[\s\S]*✗ c1[\s\S]*Exit 1\.\s+missing/),
    });
    expect(short.stdout).not.toContain("\x1b");
    const session = /--resume (\S+)/.exec(short.stderr)[1];
    const resumed = await goalctl("run", "--resume", session, "--tokens", "none", "--json");
    const events = jsonLines(resumed.stdout);
    for (const event of events) checkMessage({ jsonrpc: "2.0", ...event });
    expect([resumed.code, resumed.stderr, events.at(-1).params.goal.status]).toEqual([0, "", "complete"]);
  });

  test("Ctrl-C pauses, and the command that it prints resumes", async () => {
    const { space, command } = await setUp({ pi, script: { worker: [hang(), ...FINISH] } });
    space.write(
      "my goal.json",
      `\ufeff${JSON.stringify({ $schema: "goal.json", ...DONE }, null, 2).replaceAll("\n", "\r\n")}`,
    );
    const { child, done } = launch(
      space,
      [...command, "run", "--file", "my goal.json", "--worker", "--", "--append-system-prompt", "It's fine"],
      { detached: true },
    );
    await space.model.request("worker");
    process.kill(-child.pid, "SIGINT");
    const { code, stdout, stderr } = await done;
    expect([code, stdout]).toEqual([4, expect.stringContaining("paused (requested)")]);
    const again = await runToEnd(space, [
      "sh",
      "-c",
      `"$0" "$1" ${/To resume: goalctl (.*)/.exec(stderr)[1]}`,
      ...command,
    ]);
    expect([again.code, space.model.requests.at(-1).text]).toEqual([0, expect.stringContaining("It's fine")]);
  });
});

test("bad usage exits 2 and a failure 1, each with its cause", async () => {
  const { space, goalctl } = await setUp({ files: { "bad.json": '{\n  "objective": "x",\n  "critera": []\n}' } });
  const cases = [
    [["run"], 2, "Give an objective"],
    [["run", "x", "--chek", "y"], 2, "unknown option"],
    [["run", "fix", "it", "--protect", "a", "b"], 2, '"b" stands apart'],
    [["run", "x", "--for", "soon"], 2, "--for needs"],
    [["run", "--file", "bad.json"], 2, "bad.json:3:14: /critera: is not a known property"],
    [["run", "x", "--cwd", "nowhere"], 2, "not a folder"],
    [["run", "x", "--protect", "none/**"], 2, "matches no file"],
    [["run", "x", "--pi", "/no/pi"], 1, "Could not start /no/pi"],
    [["run", "x", "--pi", "/no/pi", "--detach"], 1, "Could not start /no/pi"],
    [["status"], 1, "No Pi"],
  ];
  for (const [args, code, cause] of cases)
    expect(await goalctl(...args)).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  expect(space.model.requests).toEqual([]);
});

test("a detached run is steered from the command line, asks its clients, and ends once it is cleared", async () => {
  const script = {
    worker: [report("waiting"), FINISH[0], report("waiting"), ...FINISH],
    main: hang,
    evaluator: approve,
  };
  const { space, goalctl } = await setUp({ script });
  const json = async (...args) => JSON.parse((await goalctl(...args, "--json")).stdout);
  const { pid, socket } = JSON.parse(
    (await goalctl("run", "Make it", ...CHECK, "--worker", "--detach", "--json", "--", "-e", fixture("ask-first")))
      .stdout,
  );
  try {
    await space.model.request("worker");
    expect(await json("list")).toMatchObject([{ socket, goal: { objective: "Make it" } }]);
    expect(await goalctl("wait", "--timeout", "10ms")).toMatchObject({ code: 4 });
    expect((await json("update", "--cost", "3")).goal.limits.costUsd).toBe(3);
    expect((await json("update", "--criterion", "Neat")).goal.criteria).toMatchObject([
      { check: CHECK[1] },
      { id: "c2" },
    ]);
    await goalctl("steer", "Go", "on");
    // The dialog waits with nobody attached, and outlives an editor that leaves it unanswered.
    await eventually(async () => expect((await json("status")).goal.waitingFor?.kind).toBe("dialog"));
    const asked = [];
    const reloading = await attach({ socket, onDialog: (dialog) => new Promise(() => asked.push(dialog)) });
    await eventually(() => expect(asked).toHaveLength(1));
    await reloading.close();
    const editor = await attach({ socket, onDialog: (dialog) => ({ confirmed: asked.push(dialog) > 2 }) });
    expect((await space.model.request("worker", 3)).fresh).toBe("Declined.");
    expect(asked[1]).toEqual(asked[0]);
    await goalWhere(editor, ({ waitingFor }) => waitingFor?.kind === "model");
    expect((await goalctl("pause")).stdout).toContain("paused");
    await goalctl("resume", "Try again");
    expect(await goalctl("watch", "--after", "0")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/attempt 1 began[\s\S]*resumed[\s\S]*✓ objective/),
    });
    await editor.close();
    expect((await json("workers")).workers).toHaveLength(3);
    expect((await json("create", "Another")).goal.status).toBe("active");
    expect((await goalctl("status")).stdout).toContain("Goal: Another");
    expect(await json("clear")).toMatchObject({ cleared: true });
    await eventually(() => expect(isAlive(pid)).toBe(false));
  } finally {
    if (isAlive(pid)) process.kill(pid);
  }
});

test("serve hands dialogs to its host, and ends Pi with it", async () => {
  const { space, command } = await setUp({ script: { main: [FINISH[0], "Declined.", ...FINISH] } });
  const { child, done } = launch(space, [...command, "serve", "--", "-e", fixture("ask-first")]);
  const answers = [{ value: "yes" }, { confirmed: true }];
  const client = await connect({ input: child.stdin, output: child.stdout }, { onDialog: () => answers.shift() });
  expect(await client.run(DONE)).toMatchObject({ status: "complete", usage: { attempts: 2 } });
  child.stdin.end();
  expect([(await done).code, has(space, "done")]).toEqual([0, true]);
});
