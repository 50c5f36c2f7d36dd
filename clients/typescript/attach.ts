// Reaching the controller over plain JSON-RPC: a running Pi's socket, or `goalctl serve`.
import { once } from "node:events";
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { connect as connectSocket } from "node:net";
import { dirname, join } from "node:path";
import { socketFolder } from "../../src/os/paths.ts";
import { GoalError, messageOf } from "../../src/protocol/errors.ts";
import type { Goal, Session } from "../../src/protocol/types.ts";
import { stateOf } from "../../src/text/describe.ts";
import { oneLine, stripControls } from "../../src/text/strings.ts";
import { GoalClient, type OpenOptions } from "./client.ts";
import { ConnectionError, type DialogHandler, type PiStreams } from "./pi-connection.ts";
import { streamTransport } from "./stream-transport.ts";

const ANSWER_MS = 3000;

export interface ConnectOptions extends OpenOptions {
  /** Without one, a dialog is left to other clients. A background Pi keeps it for the next; `goalctl serve` declines it. */
  onDialog?: DialogHandler | undefined;
}

export interface AttachOptions extends ConnectOptions {
  /** A socket's path. Default: that of the one Pi that runs in `cwd`, or nearest above it in its repository. */
  socket?: string | undefined;
  cwd?: string | undefined;
  /** Where HOME and PI_GOALCTL_HOME are read. Default: this process's. */
  env?: NodeJS.ProcessEnv;
}

export interface RunningPi {
  socket: string;
  session: Session;
  goal: Goal | null;
}

/** Connects over streams of one JSON-RPC message a line, such as those of `goalctl serve`. Closing ends `input`. */
export function connect(streams: PiStreams, { onDialog, ...options }: ConnectOptions = {}): Promise<GoalClient> {
  return GoalClient.connect(streamTransport(streams, onDialog), options);
}

/** `pid` is the process behind the socket, where the caller knows it. */
export async function openSocket(
  path: string,
  { onDialog, ...options }: ConnectOptions,
  pid?: number,
): Promise<GoalClient> {
  const socket = connectSocket(path);
  try {
    await once(socket, "connect");
  } catch (error) {
    throw new ConnectionError(`Could not attach to ${path}: ${messageOf(error)}`, { cause: error });
  }
  return GoalClient.connect({ ...streamTransport({ input: socket, output: socket }, onDialog), pid }, options);
}

/** A Pi whose storage cannot be read still runs. */
async function goalOf(client: GoalClient, signal: AbortSignal): Promise<Goal | null> {
  try {
    return (await client.get({}, { signal })).goal;
  } catch (error) {
    if (error instanceof GoalError) return null;
    throw error;
  }
}

/** Every Pi of this user that serves a socket and answers. Sockets whose Pi is gone are removed. */
export async function list({ env }: Pick<AttachOptions, "env"> = {}): Promise<RunningPi[]> {
  const folder = socketFolder(env);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".sock")) : [];
  const look = async (socket: string): Promise<RunningPi[]> => {
    const signal = AbortSignal.timeout(ANSWER_MS);
    let client: GoalClient | undefined;
    try {
      client = await openSocket(socket, { signal });
      return [{ socket, session: client.info.session, goal: await goalOf(client, signal) }];
    } catch (error) {
      if (((error as Error).cause as NodeJS.ErrnoException | undefined)?.code === "ECONNREFUSED")
        rmSync(socket, { force: true });
      return [];
    } finally {
      await client?.close();
    }
  };
  const found = (await Promise.all(names.sort().map((name) => look(join(folder, name))))).flat();
  // A detached run's Pi may serve a socket of its own as well.
  return found.filter((pi) => pi === found.find(({ session }) => session.id === pi.session.id));
}

export function describeRunning({ socket, session, goal }: RunningPi): string {
  return `${stripControls(`${socket}  ${session.cwd}`)}  ${goal ? `${stateOf(goal)}  ${oneLine(goal.objective, 60)}` : "no goal"}`;
}

/** A Pi further up, or above a folder that is in no repository, works on something else. */
function upToRepository(folder: string): string[] {
  const folders = [folder];
  for (let last = folder; !existsSync(join(last, ".git")); folders.push(last)) {
    if (last === dirname(last)) return [folder];
    last = dirname(last);
  }
  return folders;
}

/** The Pis that run in `cwd`, or else nearest above it in its repository. */
export async function runningIn({ cwd = ".", env }: AttachOptions): Promise<RunningPi[]> {
  const here = realpathSync(cwd);
  const folderOf = ({ session }: RunningPi): string =>
    existsSync(session.cwd) ? realpathSync(session.cwd) : session.cwd;
  const folders = upToRepository(here);
  const above = (await list({ env })).filter((pi) => folders.includes(folderOf(pi)));
  const nearest = Math.max(...above.map((pi) => folderOf(pi).length));
  return above.filter((pi) => folderOf(pi).length === nearest);
}

async function socketOf(options: AttachOptions): Promise<string> {
  const here = realpathSync(options.cwd ?? ".");
  const choices = await runningIn(options);
  if (choices.length > 1) {
    throw new ConnectionError(
      `Several Pis run in ${here}. Choose one by its socket:\n${choices.map(describeRunning).join("\n")}`,
    );
  }
  if (!choices[0])
    throw new ConnectionError(
      `No Pi with a goal socket runs in ${here}. Start one with \`pi --goal-socket\` or \`goalctl run --detach\`.`,
    );
  return choices[0].socket;
}

/** Connects to a running Pi that serves a socket. Closing leaves it running. */
export async function attach(options: AttachOptions = {}): Promise<GoalClient> {
  return openSocket(options.socket ?? (await socketOf(options)), options);
}
