// goalctl run --detach: a background process that holds Pi and serves a socket.
import { fork } from "node:child_process";
import { once } from "node:events";
import {
  type GoalClient,
  GoalError,
  type GoalResult,
  type RpcError,
  type Session,
} from "../../../clients/typescript/index.ts";
import { messageOf } from "../../protocol/errors.ts";
import { validating } from "../../protocol/validate.ts";
import { createEndpoint, notificationText } from "../../rpc/endpoint.ts";
import { type SocketServer, serveSocket } from "../../rpc/socket.ts";
import { shortId } from "../../text/describe-work.ts";
import { stripControls } from "../../text/strings.ts";
import { launch, onEndSignal } from "../launch.ts";
import { writeReport } from "../report/write.ts";
import { begin, launchOptionsOf, type Order } from "./order.ts";
import { printJson } from "./output.ts";

/** How long a stopped goal stays reachable with no client. Its session can be resumed after that too. */
const LINGER_MS = 3_600_000;
const LOOK_MS = 500;

type Outcome = { error: RpcError } | (GoalResult & { pid: number; socket: string; session: Session });

export async function detach(order: Order, isJson = false): Promise<void> {
  const child = fork(process.argv[1] ?? "", ["detached-host"], {
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  child.send(order);
  const outcome = await new Promise<Outcome>((resolve, reject) => {
    child
      .once("message", resolve)
      .once("disconnect", () => reject(new Error("The background process ended before the goal began.")));
  });
  if (child.connected) child.disconnect();
  child.unref();
  if ("error" in outcome) throw GoalError.fromJSON(outcome.error);
  if (isJson) return printJson(outcome);
  const { goal, pid, socket, session } = outcome;
  console.log(
    stripControls(
      `Goal ${shortId(goal.id)} runs in the background, as process ${pid}.\nSocket: ${socket}\nSession: ${session.file}\nFollow it with: goalctl watch`,
    ),
  );
}

/** Resolves once the goal is cleared, or has been stopped for long, and no client is attached. */
function nobodyNeeds(client: GoalClient, socket: SocketServer): Promise<void> {
  let leaveAt = Infinity;
  let isCleared = false;
  client.on("goal/updated", ({ goal }) => {
    isCleared = !goal;
    leaveAt = goal?.status === "active" ? Infinity : Date.now() + LINGER_MS;
  });
  return new Promise((resolve) => {
    setInterval(() => socket.clients() === 0 && (isCleared || Date.now() >= leaveAt) && resolve(), LOOK_MS).unref();
  });
}

/** Writes the report each time that the goal stops. Returns the way to wait for one that is being written. */
function keepReport(client: GoalClient, file: string | undefined): () => Promise<void> {
  let writing = Promise.resolve();
  client.on("goal/updated", ({ goal }) => {
    // Nobody is there to be told of a failure. `goalctl report` gives the cause.
    if (file && goal?.reason) writing = writing.then(() => writeReport(client, goal, file)).catch(() => {});
  });
  return () => writing;
}

export async function host(): Promise<void> {
  const [order] = (await once(process, "message")) as [Order];
  const tell = (outcome: Outcome): void => void process.send?.(outcome, undefined, undefined, () => {});
  let socket: SocketServer | undefined;
  let client: GoalClient | undefined;
  try {
    const pi = await launch(launchOptionsOf(order), (dialog) => socket?.ask(dialog));
    client = pi;
    socket = await serveSocket(createEndpoint(validating((method, params) => pi.request(method, params))));
    pi.onNotification((notification) => socket?.broadcast(notificationText(notification)));
    const done = Promise.race([nobodyNeeds(pi, socket), pi.closed, new Promise<void>(onEndSignal)]);
    const reported = keepReport(pi, order.report);
    tell({ ...(await begin(pi, order.first)), pid: process.pid, socket: socket.path, session: pi.info.session });
    await done;
    await reported();
  } catch (error) {
    tell({ error: (error instanceof GoalError ? error : new GoalError("unavailable", messageOf(error))).toJSON() });
  } finally {
    await client?.close();
    socket?.close();
  }
}
