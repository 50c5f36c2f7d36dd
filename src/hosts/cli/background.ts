// Starting the background process that holds Pi, for `run --detach` and for `serve --background`.
import { fork } from "node:child_process";
import { GoalError, type GoalResult, type RpcError } from "../../../clients/typescript/index.ts";
import { type BackgroundPi, lastBackgroundPi, recordBackgroundPi } from "../../os/background-record.ts";
import { folderOf } from "../folders.ts";
import type { LaunchOptions } from "../launch.ts";
import { takingTurns, unfinishedIn } from "../stored/background.ts";
import type { Order } from "./order.ts";
import { printJson } from "./output.ts";

/** With no first call, Pi waits for its clients. */
export type HostOrder = Order | { launch: LaunchOptions; first?: undefined; report?: undefined };

/** What the background process tells the one that started it. */
export type HostOutcome = { error: RpcError } | (BackgroundPi & Partial<GoalResult>);

/** Pi's own ways to choose a session. */
const SESSION_FLAG = /^(-c|-r|--(continue|resume|fork|session|session-id|no-session))(=|$)/;

/** Resolves once its socket is up and the first call is answered. */
export function startHost(order: Order): Promise<BackgroundPi & GoalResult>;
export function startHost(order: HostOrder): Promise<BackgroundPi>;
export async function startHost(order: HostOrder): Promise<BackgroundPi> {
  const child = fork(process.argv[1] ?? "", ["detached-host"], {
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  child.send(order);
  const outcome = await new Promise<HostOutcome>((resolve, reject) => {
    child
      .once("message", resolve)
      .once("disconnect", () => reject(new Error("The background process ended before Pi was ready.")));
  });
  if (child.connected) child.disconnect();
  child.unref();
  if ("error" in outcome) throw GoalError.fromJSON(outcome.error);
  recordBackgroundPi(folderOf(order.launch.cwd), outcome);
  return outcome;
}

/** A goal that the folder's last Pi left unfinished is there again in the next. */
function goingOnFrom(last: BackgroundPi | undefined, launch: LaunchOptions): LaunchOptions {
  const file = launch.piArgs.some((arg) => SESSION_FLAG.test(arg)) ? null : last?.session.file;
  const session = file && unfinishedIn(file);
  if (!session) return launch;
  return { ...launch, model: launch.model ?? session.model, piArgs: [...launch.piArgs, "--session", session.file] };
}

/** Prints where the folder's background Pi is, after starting it if there is none. */
export async function serveInBackground(launch: LaunchOptions): Promise<void> {
  const cwd = folderOf(launch.cwd);
  const pi = await takingTurns(cwd, async () => {
    const last = lastBackgroundPi(cwd);
    return last?.isRunning ? last.pi : startHost({ launch: goingOnFrom(last?.pi, launch) });
  });
  printJson(pi);
}
