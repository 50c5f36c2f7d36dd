// Which server to talk to. Temporal's own variables and profiles give the namespace, TLS and the API key.
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { messageOf } from "../../protocol/errors.ts";
import { oneLine } from "../../text/strings.ts";

type Options = ReturnType<typeof loadClientConnectConfig>["connectionOptions"];

export async function connectTo<C>(
  given: string | undefined,
  connect: (options: Options) => Promise<C>,
): Promise<{ connection: C; namespace: string; address: string }> {
  const { connectionOptions, namespace = "default" } = loadClientConnectConfig();
  const address = given ?? connectionOptions.address;
  if (!address) throw new Error("Give --address HOST:PORT, or set TEMPORAL_ADDRESS.");
  try {
    return { connection: await connect({ ...connectionOptions, address }), namespace, address };
  } catch (error) {
    // An API key turns TLS on, which a local server does not speak.
    const how = connectionOptions.tls ? " over TLS" : "";
    const cause = messageOf((error instanceof Error && error.cause) || error);
    throw new Error(`The Temporal server at ${address} could not be reached${how}: ${oneLine(cause, 300)}`);
  }
}
