import type { GoalClient } from "../../../clients/typescript/index.ts";
import { FRAMINGS, framingOfHost } from "../../rpc/framing.ts";
import { Peer } from "../../rpc/peer.ts";
import { relayTo } from "../../rpc/relay.ts";
import { notificationText } from "../../rpc/subscriber.ts";
import { type LaunchOptions, launch, onEndSignal } from "../launch.ts";

export interface ServeOptions extends LaunchOptions {
  /** Default: that of the host's first message. */
  framing?: keyof typeof FRAMINGS;
}

/** Serves until its input has ended and every request is answered, or until its output or Pi is gone. */
export async function serve(options: ServeOptions): Promise<void> {
  const { stdin, stdout } = process;
  const framing = options.framing ? FRAMINGS[options.framing] : framingOfHost();
  // The host is listened to from the start, since an extension may open a dialog while Pi loads.
  const starting: Promise<GoalClient> = launch(options, (dialog, { signal }) => peer.ask(dialog, signal));
  const peer = new Peer(
    { send: (text) => void stdout.write(framing.frame(text)), isBlocked: () => stdout.writableLength > 0 },
    relayTo(async (method, params, callOptions) => (await starting).request(method, params, callOptions)),
  );
  framing.read(stdin, (text) => void peer.receive(text));
  const hostLeft = new Promise<undefined>((resolve) => {
    stdin.on("end", () => {
      peer.endInput();
      // The last message may lack its line end, and is then read by a later listener of this event.
      setImmediate(() => void peer.answered().then(() => resolve(undefined)));
    });
    stdout.on("error", () => resolve(undefined));
    onEndSignal(() => resolve(undefined));
  });
  try {
    const client = await starting;
    client.onNotification((notification) => peer.notify(notification, notificationText(notification)));
    const lost = await Promise.race([hostLeft, client.closed]);
    await client.close();
    if (lost) throw lost;
  } finally {
    await peer.answered();
    stdin.destroy();
  }
}
