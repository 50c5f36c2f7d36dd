// goalctl run --detach: a background process that holds Pi and serves a socket.
import { once } from "node:events";
import { type DialogHandler, type GoalClient, GoalError } from "../../../clients/typescript/index.ts";
import { Condition } from "../../async/condition.ts";
import { messageOf } from "../../protocol/errors.ts";
import { relayTo } from "../../rpc/relay.ts";
import { type SocketServer, serveSocket } from "../../rpc/socket.ts";
import { shortId } from "../../text/describe-work.ts";
import { stripControls } from "../../text/strings.ts";
import { launch, onEndSignal } from "../launch.ts";
import { writeReport } from "../report/write.ts";
import { type HostOrder, type HostOutcome, startHost } from "./background.ts";
import { begin, launchOptionsOf, type Order } from "./order.ts";
import { printJson } from "./output.ts";

/** How long a stopped goal stays reachable with no client. Its session can be resumed after that too. */
const LINGER_MS = 3_600_000;
/** How long a Pi with no goal waits for its first client. */
const WELCOME_MS = 60_000;
const LOOK_MS = 500;

export async function detach(order: Order, isJson = false): Promise<void> {
  const outcome = await startHost(order);
  if (isJson) return printJson(outcome);
  const { goal, pid, socket, session } = outcome;
  console.log(
    stripControls(
      `Goal ${shortId(goal.id)} runs in the background, as process ${pid}.\nSocket: ${socket}\nSession: ${session.file}\nFollow it with: goalctl watch`,
    ),
  );
}

/** Resolves once the goal is cleared, or has been stopped for long, and no client is attached. */
function nobodyNeeds(client: GoalClient, socket: SocketServer, isIdle: boolean): Promise<void> {
  let leaveAt = Infinity;
  // An order with no first call may never bring a goal.
  if (isIdle) leaveAt = Date.now() + WELCOME_MS;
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
  const [order] = (await once(process, "message")) as [HostOrder];
  const tell = (outcome: HostOutcome): void => void process.send?.(outcome, undefined, undefined, () => {});
  let socket: SocketServer | undefined;
  let client: GoalClient | undefined;
  const serving = new Condition();
  // A dialog may open while Pi starts, before there is a socket to keep it.
  const ask: DialogHandler = async (dialog, { signal }) => {
    await serving.until(() => socket !== undefined, Infinity, signal);
    return socket?.ask(dialog, signal);
  };
  try {
    const pi = await launch(order.first ? launchOptionsOf(order) : order.launch, ask);
    client = pi;
    socket = await serveSocket(relayTo((method, params, options) => pi.request(method, params, options)));
    serving.notify();
    pi.onNotification((notification) => socket?.broadcast(notification));
    // The socket goes first, so that nobody joins a Pi that is leaving.
    const unneeded = nobodyNeeds(pi, socket, !order.first).then(socket.close);
    const done = Promise.race([unneeded, pi.closed, new Promise<void>(onEndSignal)]);
    const reported = keepReport(pi, order.report);
    const begun = order.first && (await begin(pi, order.first));
    tell({ ...begun, pid: process.pid, socket: socket.path, session: pi.info.session });
    await done;
    await reported();
  } catch (error) {
    tell({ error: (error instanceof GoalError ? error : new GoalError("unavailable", messageOf(error))).toJSON() });
  } finally {
    await client?.close();
    socket?.close();
  }
}
