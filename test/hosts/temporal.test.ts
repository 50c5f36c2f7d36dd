import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { approve, bash, hang, report, write } from "pi-goalctl/testing";
import { describe, expect, test } from "vitest";
import { CHECK } from "../support/goalctl.ts";
import { FINISH, root, runToEnd } from "../support/kit.ts";
import { atLast, cluster, eventsIn, lacksTemporal, lastGoalIn, SLOW, useServer } from "../support/temporal.ts";

const server = useServer();

/** All the text in a history, its payloads' included. */
function textOf(value) {
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  return value && typeof value === "object" ? Object.values(value).map(textOf).join("\n") : String(value);
}

describe.skipIf(lacksTemporal)("goals on Temporal", { timeout: SLOW }, () => {
  test("a goal runs on a worker and comes home, and nothing private reaches the remote or the history", async () => {
    const kit = await cluster(server, {
      files: { ".gitignore": "ignored\ndeps\n", "notes.txt": "old\n" },
      script: { worker: [bash("ls -A . new; cat notes.txt; env"), "Not yet.", ...FINISH], evaluator: approve },
    });
    const { space, on } = kit;
    const untracked = { "diary.txt": "PRIVATE", ignored: "PRIVATE", "new/.env": "PRIVATE", "new/sent.txt": "sent" };
    for (const [path, text] of Object.entries({ ...untracked, "notes.txt": "edited\n" })) space.write(path, text);
    const before = space.git("status", "--porcelain");
    space.env.TEMPORAL_GRPC_META_TOKEN = "for-temporal-alone";
    await kit.worker();

    const page = join(space.home, "report.md");
    const check = ["--check", "echo OUT$((6*7))PUT; test -f deps -a -f done"];
    const options = ["--include", "new", "--setup", "touch deps", "--report", page, "--json"];
    const { code, stdout, stderr } = await kit.run("Make the file", ...check, ...options).done;
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/not sent.*diary.txt, new\/.env/) });
    const numbers = eventsIn(stdout).flatMap(({ params }) => params.seq ?? []);
    expect(numbers).toEqual(numbers.map((_, index) => index + 1));
    const goal = lastGoalIn(stdout);
    expect(goal).toMatchObject({ status: "complete", usage: { attempts: 2 }, outcome: { changedFiles: ["done"] } });
    expect(goal.verdict.criteria[0].evidence).toContain("OUT42PUT");
    expect(kit.onRemote("rev-parse", goal.workspace.branch)).toBe(goal.outcome.commit);
    expect(readFileSync(page, "utf8")).toMatch(/Make the file[\s\S]*done/);
    const seen = space.model.of("worker")[1].fresh;
    expect(seen).toMatch(/sent.txt[\s\S]*edited/);
    expect(seen).not.toMatch(/diary|^ignored|^\.env|for-temporal-alone/m);
    expect(space.git("status", "--porcelain")).toBe(before);

    expect(kit.onRemote("cat-file", "--batch-all-objects", "--batch")).not.toMatch(/PRIVATE|OUT42PUT/);
    const workflow = kit.temporal.workflow.getHandle(goal.id);
    expect(await workflow.result()).toMatchObject({ status: "complete", commit: goal.outcome.commit });
    const payloads = textOf(await workflow.fetchHistory());
    expect(payloads).toContain("Make the file");
    expect(payloads).not.toMatch(/OUT42PUT|Finished|diff --git/);

    expect(await kit.ok("list", ...on)).toMatch(/complete +2 .*Make the file/);
    expect(await kit.ok("diff", ...on)).toMatch(/^diff --git a\/done b\/done/);
    expect(await kit.refused("steer", "More", ...on)).toMatch(/is complete/);
    const accepted = await kit.json("accept", goal.id.slice(0, 8), ...on);
    expect(await kit.json("accept", ...on)).toEqual(accepted);
    expect(accepted.commit).toBe(space.git("rev-parse", "HEAD"));
    expect(await kit.ok("watch", goal.id, ...on)).toContain("Accepted into the checkout.");
    expect(space.git("show", "--format=", "--name-only")).toBe("done");
    expect(space.git("status", "--porcelain")).toBe(before);
    expect(kit.refs()).toEqual([`refs/heads/${goal.workspace.branch}`]);
    expect(space.git("for-each-ref", "refs/goalctl")).toBe("");
    expect((await kit.json("list", "--all")).goals).toEqual([]);
    expect((await kit.json("list", ...on)).goals).toEqual([]);
    space.git("reset", "--quiet", "HEAD^");
    expect(await kit.refused("accept", ...on)).toContain(`accepted as commit ${accepted.commit}`);
    await kit.leavesNothing();
  });

  test("a goal that is blocked, waits for long or is paused holds no slot, and goes on when it is told to", async () => {
    const script = [
      report("blocked", { note: "Which name?" }),
      report("waiting", { seconds: 3000, note: "For the release" }),
      hang(),
      ...FINISH,
    ];
    const kit = await cluster(server, { script: { worker: script, evaluator: approve } });
    const { space, on } = kit;
    const page = join(space.home, "report.json");
    const id = await kit.submit("Make the file", ...CHECK, "--report", page);
    expect(await kit.status(id)).toMatchObject({ status: "active", objective: "Make the file" });
    await kit.worker();
    expect(await kit.goalctl("watch", id, ...on)).toMatchObject({
      code: 4,
      stdout: expect.stringContaining("Which name?"),
    });
    await atLast(() => expect(JSON.parse(readFileSync(page, "utf8")).goal.status).toBe("blocked"));
    await kit.leavesNothing();

    await kit.goalctl("resume", "Call it done", ...on, "--detach");
    expect((await space.model.request("worker", 2)).text).toContain("Call it done");
    await kit.leavesNothing();
    expect(await kit.status(id)).toMatchObject({ status: "active", waitingFor: { note: "For the release" } });

    await kit.goalctl("steer", id, "It is out", ...on);
    expect((await space.model.request("worker", 3)).text).toContain("It is out");
    expect((await kit.goalctl("pause", ...on)).stdout).toMatch(/paused \(requested\)/);
    await kit.leavesNothing();
    expect(await kit.goalctl("resume", ...on)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("complete (verified)"),
    });

    expect(await kit.temporal.workflow.result(id)).toMatchObject({ status: "complete" });
    const { RECORD_HISTORY: file } = process.env;
    if (file) writeFileSync(file, JSON.stringify(await kit.temporal.workflow.getHandle(id).fetchHistory()));
  });

  test("a goal that is refused or cleared leaves nothing behind", async () => {
    const kit = await cluster(server, { script: { worker: hang } });
    const { space, on } = kit;
    const refused = async (...args) => (await kit.run("Work", ...args).done).stderr;
    expect(await refused("--include", "missing")).toMatch(/names no untracked file/);
    space.git("remote", "add", "away", join(space.home, "missing.git"));
    expect(await refused("--remote", "away")).toMatch(/The git remote .*missing.git could not be used/);
    await kit.worker();
    expect(await kit.run("Work", "--protect", "missing").done).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/matches no file/),
    });
    expect(kit.refs()).toEqual([]);

    const running = kit.run("Work");
    const request = await space.model.request("worker");
    await atLast(() => expect(running.out.stdout).toContain("attempt 1 began"));
    expect(await kit.refused("clear", "0123abcd", ...on)).toMatch(/no goal "0123abcd"/);
    expect(await kit.ok("clear", ...on)).toBe("Goal cleared.\n");
    expect((await running.done).stdout).toContain("goal cleared");
    await kit.leavesNothing();
    expect(request.endedAt).toBeDefined();
    expect(kit.refs()).toEqual([]);
  });

  test("the example fans a goal out over several repositories", async () => {
    const worker = ({ body }) => (body.messages.at(-1).role === "tool" ? "Finished." : write("done", ""));
    const kit = await cluster(server, {
      files: { "package.json": '{"scripts": {"test": "test -f done"}}' },
      script: { worker, evaluator: approve },
    });
    const { space } = kit;
    const remotes = ["one", "two"].map((name) => join(space.home, `${name}.git`));
    for (const remote of remotes) space.git("clone", "--bare", ".", remote);
    await kit.worker("--task-queue", "goalctl", "--slots", "2");
    space.env.TEMPORAL_ADDRESS = server.address;
    const { code, stdout } = await runToEnd(space, [
      "node",
      root("examples/fan-out/start.js"),
      "Make the file",
      ...remotes,
    ]);
    expect(code).toBe(0);
    for (const remote of remotes) {
      const branch = new RegExp(`${remote}: complete (\\S+)`).exec(stdout)[1];
      expect(space.git("--git-dir", remote, "diff", "--name-only", "main", branch)).toBe("done");
    }
  });
});
