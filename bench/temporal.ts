// 24 goals that wait on the model: three Temporal workers against one.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellWords } from "../src/hosts/cli/output.ts";
import { type GoalOrder, type GoalSummary, WORKFLOW_TYPE } from "../src/hosts/temporal/contract.ts";
import { packagePath } from "../src/protocol/package.ts";
import { type Responder, type Workspace, write } from "../src/testing/index.ts";
import { inWorkspace, row, timed } from "./measure.ts";
import { DevServer } from "./temporal-server.ts";

const GOALS = Number(process.env.BENCH_GOALS ?? 24);
const SLOTS = Number(process.env.BENCH_SLOTS ?? 2);
/** Each goal has two replies. All workers share this machine's cores, so the wait must outweigh a goal's own work. */
const REPLY_MS = Number(process.env.BENCH_REPLY_MS ?? 15_000);
const LEAST = 2.5;
const FIGURE = `Three Temporal workers over one, ${GOALS} goals, ${SLOTS} slots each, ${REPLY_MS / 1000} s a reply`;

const worker: Responder = ({ body }) => ({
  ...(body.messages.at(-1)?.role === "tool" ? { text: "Finished." } : write("done", "")),
  delayMs: REPLY_MS,
});

async function timeWith(count: number, space: Workspace, address: string): Promise<number> {
  const { Client, Connection } = await import("@temporalio/client");
  const taskQueue = `workers-${count}`;
  const remote = join(space.home, `${taskQueue}.git`);
  execFileSync("git", ["clone", "--quiet", "--bare", ".", remote], space);
  const options = [
    "--address",
    address,
    "--task-queue",
    taskQueue,
    "--slots",
    String(SLOTS),
    "--pi",
    join(space.home, "pi"),
  ];
  const workers = Array.from({ length: count }, () =>
    spawn(process.execPath, [packagePath("bin/goalctl.js"), "temporal", "worker", ...options], {
      cwd: space.cwd,
      env: space.env,
      stdio: ["ignore", "pipe", "inherit"],
    }),
  );
  const exits = workers.map((child) => once(child, "exit"));
  const failure = Promise.race(exits).then(() => Promise.reject(new Error("A worker has ended.")));
  const ready = Promise.all(workers.map(({ stdout }) => once(stdout, "data")));
  try {
    await Promise.race([ready, failure]);
    const connection = await Connection.connect({ address });
    const { workflow } = new Client({ connection });
    const order: GoalOrder = {
      spec: { objective: "Make the file", criteria: [{ text: "It exists", check: "test -f done" }], evaluator: false },
      remote,
      from: "main",
      endWhenStopped: true,
    };
    const runOne = async (_: unknown, index: number): Promise<void> => {
      const workflowId = `${taskQueue}-${index}`;
      const { status }: GoalSummary = await workflow.execute(WORKFLOW_TYPE, { taskQueue, workflowId, args: [order] });
      if (status !== "complete") throw new Error(`A goal ended as ${status}.`);
    };
    const all = (): Promise<unknown> => Promise.race([Promise.all(Array.from({ length: GOALS }, runOne)), failure]);
    return await timed(all).finally(() => connection.close());
  } finally {
    for (const child of workers) child.kill();
    await Promise.all(exits);
  }
}

export async function temporalWorkers(): Promise<void> {
  if (spawnSync("temporal", ["--version"]).status !== 0)
    return row(FIGURE, "needs `temporal` on the PATH", `≥ ${LEAST}×`, "not measured");
  const server = new DevServer();
  try {
    await server.start();
    await inWorkspace({ git: true, script: { worker } }, async (space) => {
      writeFileSync(join(space.home, "pi"), `#!/bin/sh\nexec ${shellWords(space.pi.command)} "$@"\n`, { mode: 0o755 });
      const one = await timeWith(1, space, server.address);
      const three = await timeWith(3, space, server.address);
      const measured = `${(one / three).toFixed(2)}× (${Math.round(one / 1000)} s / ${Math.round(three / 1000)} s)`;
      row(FIGURE, measured, `≥ ${LEAST}×`, one / three >= LEAST ? "holds" : "MISSED");
    });
  } finally {
    await server.remove();
  }
}
