// A real Temporal server on loopback, a project with a bare remote, and workers as a user starts them.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { DevServer } from "../../bench/temporal-server.ts";
import { systemTable } from "../../src/os/process-table.ts";
import { withCommands } from "./goalctl.ts";
import { launch, root } from "./kit.ts";

export const lacksTemporal = spawnSync("temporal", ["--version"]).status !== 0 && !process.env.REQUIRE_ALL;
export const SLOW = 240_000;
export const atLast = (check) => vi.waitFor(check, { timeout: 120_000, interval: 100 });

/** One server for the file. Each test has a task queue of its own. */
export function useServer(...args) {
  const server = new DevServer(...args);
  beforeAll(() => (lacksTemporal ? undefined : server.start()), SLOW);
  afterAll(() => server.remove());
  return server;
}

let queues = 0;

export async function cluster(server, options) {
  const kit = await withCommands({ git: true, ...options });
  const { space } = kit;
  const remote = join(space.home, "remote.git");
  space.git("init", "--bare", remote);
  space.git("remote", "add", "origin", remote);
  // So that the workflow is bundled once for all tests.
  space.env.XDG_CACHE_HOME = root("node_modules/.cache");
  const queue = `queue-${queues++}`;
  const on = ["--temporal", server.address];
  const connection = await Connection.connect({ address: server.address });
  onTestFinished(() => connection.close());
  const clones = join(space.home, ".pi/goalctl/temporal");
  const onRemote = (...args) => space.git("--git-dir", remote, ...args);
  /** Those of the workers' goals, each as its clone. */
  const processes = () =>
    [...systemTable.variable("PI_GOALCTL_HOME").values()].filter((home) => home.startsWith(clones));
  const run = (...args) => launch(space, [...kit.command, "run", ...args, ...on, "--task-queue", queue]);

  return {
    ...kit,
    remote,
    queue,
    on,
    onRemote,
    run,
    processes,
    temporal: new Client({ connection }),
    refs: () => onRemote("for-each-ref", "--format=%(refname)").split("\n").filter(Boolean),
    /** Resolves with the goal's id. */
    submit: async (...args) => (await kit.json("run", ...args, ...on, "--task-queue", queue, "--detach")).goal.id,
    status: async (id) => (await kit.json("status", id, ...on)).goal,
    async worker(...args) {
      const where = ["--address", server.address, "--task-queue", queue, "--slots", "1"];
      const worker = launch(space, [...kit.command, "temporal", "worker", ...where, ...args]);
      onTestFinished(() => void worker.child.kill("SIGCONT"));
      await atLast(() => expect(worker.out.stdout + worker.out.stderr).toContain("Taking goals"));
      return worker;
    },
    leavesNothing: () =>
      atLast(() => {
        expect(existsSync(clones) ? readdirSync(clones) : []).toEqual([]);
        expect(processes()).toEqual([]);
      }),
  };
}

export const eventsIn = (stdout) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
export const lastGoalIn = (stdout) => eventsIn(stdout).findLast(({ method }) => method === "goal/updated").params.goal;
