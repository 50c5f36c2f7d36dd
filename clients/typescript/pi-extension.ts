import { CHANNEL } from "../../src/protocol/types.ts";
import { ConnectionError, type PiConnection } from "./pi-connection.ts";

interface PiCommand {
  name: string;
  source: string;
  sourceInfo?: { path?: string };
}

export class ExtensionMissing extends ConnectionError {}

/** Throws unless Pi has loaded the extension once. Resolves with its file, where Pi names one. */
export async function findExtension(pi: PiConnection): Promise<string | undefined> {
  const { commands } = await pi.request<{ commands: PiCommand[] }>({ type: "get_commands" });
  const channel = commands.find(({ name, source }) => name === CHANNEL && source === "extension");
  if (channel) return channel.sourceInfo?.path;
  if (commands.some(({ name }) => name.startsWith(`${CHANNEL}:`)))
    throw new ConnectionError("Pi has loaded pi-goalctl twice. Remove one copy.");
  throw new ExtensionMissing(
    "Pi has not loaded the pi-goalctl extension. Install it with `pi install`, or start Pi with `-e <its folder>`.",
  );
}
