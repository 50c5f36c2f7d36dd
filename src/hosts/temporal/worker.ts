// goalctl temporal worker
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { replaceFile } from "../../os/atomic-write.ts";
import { packagePath } from "../../protocol/package.ts";
import { UsageError } from "../../text/options.ts";
import { digest } from "../../text/strings.ts";
import { launch } from "../launch.ts";
import { createActivities } from "./activities.ts";
import { removeOrphans } from "./clone.ts";
import { connectTo } from "./connection.ts";
import { TASK_QUEUE } from "./contract.ts";
import { Server } from "./server.ts";
import type { WorkerOptions } from "./shift.ts";

interface ServeOptions extends WorkerOptions {
  address?: string;
  slots: number;
  taskQueue?: string;
  longWait?: number;
}

/** Bundling takes about ten seconds, so its result is kept for as long as the workflow and the SDK stay the same. */
export async function workflowBundle(): Promise<{ code: string }> {
  const workflowsPath = packagePath("dist/temporal-workflow.js");
  const { version } = createRequire(import.meta.url)("@temporalio/worker/package.json");
  const name = `workflow-${version}-${digest(readFileSync(workflowsPath, "utf8"))}.js`;
  const file = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pi-goalctl", name);
  if (existsSync(file)) return { code: readFileSync(file, "utf8") };
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("ERROR") });
  try {
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, code);
  } catch {
    // With a read-only home, each start bundles.
  }
  return { code };
}

/** A worker whose Pi cannot start would take goals only to fail them. */
async function assertPiStarts({ pi, model, piArgs = [] }: WorkerOptions): Promise<void> {
  const client = await launch({
    ...(pi && { pi }),
    ...(model && { model }),
    cwd: tmpdir(),
    piArgs: [...piArgs, "--no-session"],
  });
  await client.close();
}

/** Temporal's worker waits half a minute for a silent server, and never exits if its namespace is missing. */
async function assertServerAnswers(address: string | undefined): Promise<void> {
  const server = await Server.connect(address);
  await server.assertNamespace().finally(() => server.close());
}

export async function serveGoals(options: ServeOptions): Promise<void> {
  const { slots, taskQueue = TASK_QUEUE, longWait } = options;
  if (slots < 1) throw new UsageError("--slots must be at least 1.");
  await assertServerAnswers(options.address);
  Runtime.install({ logger: new DefaultLogger("WARN"), shutdownSignals: ["SIGINT", "SIGTERM", "SIGHUP"] });
  const { connection, namespace, address } = await connectTo(options.address, (to) => NativeConnection.connect(to));
  try {
    const [bundle] = await Promise.all([workflowBundle(), assertPiStarts(options), removeOrphans()]);
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue,
      workflowBundle: bundle,
      activities: createActivities({ ...options, longWaitSec: longWait }),
      maxConcurrentActivityTaskExecutions: slots,
      // What was spent reaches the server in heartbeats, so they must not be held back for long.
      maxHeartbeatThrottleInterval: "500 ms",
      // A goal's next step must not wait for a worker that has died.
      stickyQueueScheduleToStartTimeout: "2 seconds",
    });
    console.log(`Taking goals from ${address}, namespace ${namespace}, task queue ${taskQueue}: ${slots} at a time.`);
    await worker.run();
  } finally {
    await connection.close();
  }
}
