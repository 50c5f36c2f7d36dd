// Reaching the controller through Pi's RPC mode.
import { CHANNEL } from "../../src/protocol/types.ts";
import { startInBackground } from "./background.ts";
import { GoalClient, type OpenOptions, type Transport } from "./client.ts";
import { findPackage, ownPackage } from "./locate.ts";
import { ConnectionError, type DialogHandler, PiConnection, type PiStreams, spawnPi } from "./pi-connection.ts";
import { ExtensionMissing, findExtension } from "./pi-extension.ts";
import type { StartOptions } from "./start-options.ts";

/** What to pass to `pi -e`. Empty in a bundle that has no pi-goalctl installed beside it. */
export const extensionPath: string = ownPackage ?? "";

const SESSION_CHANGES = ["new_session", "switch_session", "fork", "clone"];

function channelOf(pi: PiConnection, close: () => Promise<void>): Transport {
  let checked: Promise<unknown> | undefined;
  // Another session may have other extensions.
  pi.onEvent(({ type, command }) => {
    if (type === "response" && SESSION_CHANGES.includes(String(command))) checked = undefined;
  });
  return {
    pi,
    closed: pi.closed,
    close,
    onMessage: (listener) => void pi.onStatus(CHANNEL, listener),
    async send(text) {
      // Without the extension, Pi would send the message to a model.
      checked ??= findExtension(pi);
      await checked;
      await pi.request({ type: "prompt", message: `/${CHANNEL} ${text}` });
    },
  };
}

/** Starts Pi and connects to it. */
export async function start(options: StartOptions = {}): Promise<GoalClient> {
  const { command, args = [], loadExtension = !command, background, signal, activity, ...spawnOptions } = options;
  signal?.throwIfAborted();
  if (background) return startInBackground(options);
  // A bundle may find no package. Pi's own copy then has to do.
  const extension = loadExtension ? findPackage(options.env) : undefined;
  const own = ["--mode", "rpc", ...(extension ? ["-e", extension] : [])];
  const { connection, child, stop } = spawnPi([...(command ?? ["pi"]), ...own, ...args], spawnOptions);
  // A Pi that is still starting does not notice that its input has ended.
  const giveUp = (): void => void child.kill();
  signal?.addEventListener("abort", giveUp);
  try {
    return await GoalClient.connect({ ...channelOf(connection, stop), pid: child.pid }, { signal, activity });
  } catch (error) {
    if (!extension || !(error instanceof ConnectionError)) throw error;
    // A Pi that has its own copy does not run with a second. If it has none, the first failure is the one to report.
    return start({ ...options, loadExtension: false }).catch((second: unknown) => {
      throw second instanceof ExtensionMissing ? error : second;
    });
  } finally {
    signal?.removeEventListener("abort", giveUp);
  }
}

export interface JoinOptions extends OpenOptions {
  /** Without one, dialogs are cancelled. `false` leaves them to the host that owns the streams. */
  onDialog?: DialogHandler | false;
}

/** Connects over the streams of a `pi --mode rpc` that the host already has. Closing leaves them open. */
export function join(streams: PiStreams, { onDialog, ...options }: JoinOptions = {}): Promise<GoalClient> {
  const pi = new PiConnection(streams, onDialog);
  const onEnd = (): void => pi.end("Pi's output has ended.");
  if (streams.output.readable) streams.output.on("end", onEnd).on("close", onEnd);
  else onEnd();
  const close = async (): Promise<void> => {
    streams.output.off("end", onEnd).off("close", onEnd);
    pi.end("The client was closed.");
  };
  return GoalClient.connect(channelOf(pi, close), options);
}
