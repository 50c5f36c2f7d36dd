import { rmSync } from "node:fs";
import { join } from "node:path";
import { bash, hang } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { command, DONE, eventually, fixture, has, isAlive, PIS, pidIn, testPi } from "../support/kit.ts";
import { RUNNERS } from "../support/runners.ts";

/** A plain job, a daemon, and a job whose tag cannot be read, as with Apple's programs on macOS. */
const JOBS = bash(
  [
    "sleep 600 >/dev/null 2>&1 & echo $! > job",
    "(setsid sh -c 'echo $$ > daemon; exec sleep 600' >/dev/null 2>&1 &)",
    "env -i sleep 600 >/dev/null 2>&1 & echo $! > untagged",
  ].join("\n"),
);
const jobsOf = (kit) => Promise.all(["job", "daemon", "untagged"].map((name) => pidIn(kit, name)));
const allEnd = (pids) => eventually(() => expect(pids.filter(isAlive)).toEqual([]));

describe.each(RUNNERS)("Pi $pi.version, runner $runner", ({ pi, runner, extensions }) => {
  const SPEC = { ...DONE, mode: "worker", worker: { runner } };

  test("background jobs serve later attempts and checks, and end with the goal, unlike the user's own", async () => {
    const kit = await testPi({ pi, extensions, script: { worker: [JOBS, "They run.", bash("touch done"), "Done."] } });
    await kit.client.pi.request({ type: "bash", command: "sleep 600 >/dev/null 2>&1 & echo $! > users" });
    const check = "test -f done && ! ps -o state= -p $(cat job),$(cat daemon),$(cat untagged) | grep -c S | grep -vx 3";
    expect((await kit.client.run({ ...SPEC, criteria: [{ text: "They serve", check }] })).status).toBe("complete");
    await allEnd(await jobsOf(kit));
    const users = await pidIn(kit, "users");
    expect(isAlive(users)).toBe(true);
    process.kill(users);
  });

  test("a pause ends a shell that has no tag, before its next command", async () => {
    const script = "exec env -i sh -c 'setsid sleep 600 & echo $! > below; echo $$ > shell; sleep 600; touch next'";
    const kit = await testPi({ pi, extensions, script: { worker: [bash(script)] } });
    await kit.client.create(SPEC);
    const pids = [await pidIn(kit, "shell"), await pidIn(kit, "below")];
    await kit.client.pause();
    await allEnd(pids);
    expect(has(kit, "next")).toBe(false);
  });

  test("the jobs of an earlier attempt end when Pi is killed", async () => {
    const kit = await testPi({ pi, extensions, script: { worker: [JOBS, "They run.", hang()] } });
    await kit.client.create(SPEC);
    await kit.model.request("worker", 3);
    const pids = await jobsOf(kit);
    await kit.kill();
    if (runner === "pi-subagents") {
      // That runner has no process that outlives Pi, so jobs are found later, and by their tag alone.
      process.kill(pids.pop());
      await (await kit.restart()).get();
    }
    await allEnd(pids);
  });
});

test.each(PIS)("Pi $version keeps a child for each folder, which reads that folder as it then is", async (pi) => {
  const files = { "../a/AGENTS.md": "First task", "../b/file": "", "../c/file": "" };
  const kit = await testPi({ pi, files, extensions: [fixture("jobs-in-folders")], script: { worker: () => "Done." } });
  const folder = (name) => join(kit.cwd, "..", name);
  const pidsOfJobsIn = async (...names) =>
    JSON.parse(await command(kit.client, `/jobs ${names.map(folder).join(" ")}`));
  const [a, b, c] = await pidsOfJobsIn("a", "b", "c");
  expect(await pidsOfJobsIn("c", "b", "a")).toEqual([c, b, a]);

  kit.write("../a/AGENTS.md", "Second task");
  expect(await pidsOfJobsIn("a")).toEqual([a]);
  expect(kit.model.requests.at(-1).text).toContain("Second task");

  rmSync(folder("b"), { recursive: true });
  kit.write("../b/file", "");
  const [anew] = await pidsOfJobsIn("b");
  expect([typeof anew, anew === b]).toEqual(["number", false]);
  await pidsOfJobsIn();
  expect([a, b, c, anew].filter(isAlive)).toEqual([]);
});
