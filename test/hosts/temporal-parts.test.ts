// What needs no Temporal server.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import proto from "@temporalio/proto";
import { DefaultLogger, Runtime, Worker } from "@temporalio/worker";
import { expect, onTestFinished, test, vi } from "vitest";
import { newSpec } from "../../src/goal/spec.ts";
import { created } from "../../src/goal/transitions.ts";
import { Clone } from "../../src/hosts/temporal/clone.ts";
import { Keeper, Superseded } from "../../src/hosts/temporal/keeper.ts";
import { newKey } from "../../src/hosts/temporal/parcel.ts";
import { Remote } from "../../src/hosts/temporal/remote.ts";
import { urlsOf } from "../../src/hosts/temporal/send.ts";
import { workflowBundle } from "../../src/hosts/temporal/worker.ts";
import { folderOfSession } from "../../src/os/paths.ts";
import { diskFolder } from "../../src/store/folder.ts";
import { Journal } from "../../src/store/journal.ts";
import { root, runToEnd, workspace } from "../support/kit.ts";
import { SLOW } from "../support/temporal.ts";

const { signal } = new AbortController();

function withEnv(values) {
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

// If this fails, workflows that are running would fail too. Guard the change with `patched`, and keep the history.
// RECORD_HISTORY=FILE has temporal.test.ts record a new one.
test("the workflow replays a recorded history", { timeout: SLOW }, async () => {
  withEnv({ XDG_CACHE_HOME: root("node_modules/.cache") });
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const options = { workflowBundle: await workflowBundle() };
  const recorded = readFileSync(root("test/fixtures/temporal-history.json"), "utf8");
  const replay = (text) =>
    Worker.runReplayHistory(options, proto.temporal.api.history.v1.History.fromObject(JSON.parse(text)));
  await replay(recorded);
  await expect(replay(recorded.replaceAll('"workOnGoal"', '"another"'))).rejects.toThrow(/determinism/i);
});

test("a worker can change nothing on the remote once another has the goal, or it is cleared", async () => {
  const space = await workspace({ git: true });
  withEnv({ ...space.env, PI_GOALCTL_HOME: space.home });
  const remote = join(space.home, "remote.git");
  space.git("clone", "--bare", ".", remote);
  const refs = () => space.git("--git-dir", remote, "for-each-ref", "refs/goalctl");
  const order = { spec: { objective: "Work" }, remote, from: "main" };
  const shift = { id: "goal", remote, key: newKey(), order, number: 1 };
  const goal = created({ id: "goal", key: "key", spec: newSpec(order.spec, {}) }, 0);
  const keeperFor = async (attempt, change) => {
    const clone = new Clone(order, signal);
    await clone.init();
    const journal = new Journal(diskFolder(folderOfSession(clone.sessionFile)));
    journal.lock();
    journal.append({ goal, workers: {} });
    const keeper = new Keeper({ ...shift, ...change }, attempt, clone);
    await keeper.claim();
    return keeper;
  };

  const stale = await keeperFor(1);
  await stale.save();
  const current = await keeperFor(3);
  const claimed = refs();
  await expect(stale.save()).rejects.toThrow(/stale info/);
  await expect(stale.save()).rejects.toThrow(Superseded);
  await expect(keeperFor(2)).rejects.toThrow(Superseded);
  await expect(keeperFor(4, { key: newKey() })).rejects.toThrow(/belongs to another goal/);
  expect(refs()).toBe(claimed);

  await current.save();
  await new Remote({ cwd: space.cwd, signal }, remote).forget("goal");
  await expect(current.save()).rejects.toThrow(/stale info/);
  expect(refs()).toBe("");
});

test("a token in the remote's URL is not given to the workflow", async () => {
  const space = await workspace({ git: true });
  space.git("remote", "add", "origin", "https://me:token@git.example.invalid/a@b.git");
  expect((await urlsOf({ cwd: space.cwd, signal }, "origin")).shared).toBe("https://git.example.invalid/a@b.git");
});

test("without Temporal's packages its commands say what to install, and the others work", async () => {
  const space = await workspace({ git: true });
  const installed = join(space.home, "pi-goalctl");
  for (const name of ["bin", "dist", "schema", "package.json"])
    cpSync(root(name), join(installed, name), { recursive: true });
  mkdirSync(join(installed, "node_modules"));
  for (const name of readdirSync(root("node_modules")).filter((name) => name !== "@temporalio"))
    symlinkSync(root(`node_modules/${name}`), join(installed, "node_modules", name));
  const goalctl = (...args) => runToEnd(space, [process.execPath, join(installed, "bin/goalctl.js"), ...args]);

  expect(await goalctl("list", "--all")).toMatchObject({ code: 0, stderr: "" });
  expect(await goalctl("run", "Work", "--include", "file")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("go with --temporal"),
  });
  expect(await goalctl("temporal", "worker")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/npm install .*@temporalio\/worker/),
  });
  expect(await goalctl("list", "--temporal", "unused")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("npm install @temporalio/client"),
  });
});
