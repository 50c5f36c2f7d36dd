// node start.js "The objective" REMOTE_URL…
import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { Client } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { NativeConnection, Worker } from "@temporalio/worker";

const [objective, ...remotes] = process.argv.slice(2);
const spec = { objective, criteria: [{ text: "The tests pass", check: "npm test" }], limits: { costUsd: 5 } };

const { connectionOptions, namespace } = loadClientConnectConfig();
const connection = await NativeConnection.connect(connectionOptions);
const taskQueue = "fan-out";
const workflowsPath = fileURLToPath(new URL("workflows.js", import.meta.url));
const worker = await Worker.create({ connection, namespace, taskQueue, workflowsPath });

const { workflow } = new Client({ connection, namespace });
const goals = await worker.runUntil(
  workflow.execute("fanOut", { taskQueue, workflowId: randomUUID(), args: [spec, remotes] }),
);
for (const [index, { status, branch }] of goals.entries()) console.log(`${remotes[index]}: ${status} ${branch}`);
await connection.close();
