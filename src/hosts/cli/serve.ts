import { once } from "node:events";
import type { GoalClient } from "../../../clients/typescript/index.ts";
import { validating } from "../../protocol/validate.ts";
import { createEndpoint, notificationText } from "../../rpc/endpoint.ts";
import { Peer } from "../../rpc/peer.ts";
import { type LaunchOptions, launch, onEndSignal } from "../launch.ts";

/** Serves until its input has ended and every request is answered, or until its output or Pi is gone. */
export async function serve(options: LaunchOptions): Promise<void> {
  // The host is listened to from the start, since an extension may open a dialog while Pi loads.
  const starting: Promise<GoalClient> = launch(options, (dialog) => peer.ask(dialog));
  const endpoint = createEndpoint(validating(async (method, params) => (await starting).request(method, params)));
  const peer = new Peer(process.stdin, (line) => process.stdout.write(line), endpoint);
  const hostLeft = new Promise<undefined>((resolve) => {
    void once(process.stdin, "end").then(() => peer.answered().then(() => resolve(undefined)));
    process.stdout.on("error", () => resolve(undefined));
    onEndSignal(() => resolve(undefined));
  });
  try {
    const client = await starting;
    client.onNotification((notification) => peer.send(notificationText(notification)));
    const lost = await Promise.race([hostLeft, client.closed]);
    await client.close();
    if (lost) throw lost;
  } finally {
    await peer.answered();
    process.stdin.destroy();
  }
}
