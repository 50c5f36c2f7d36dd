// JSON-RPC between the controller and a child Pi, carried like the host's channel.
import { JSONRPCClient, JSONRPCServer, JSONRPCServerAndClient } from "json-rpc-2.0";
import type { Image } from "../protocol/types.ts";

/** The child's slash command and status key. */
export const LINK = "goalctl-worker";

/** The variable that holds the parent's pid. */
export const PARENT = "PI_GOALCTL_PARENT";

/** The variable that holds the tag which all jobs of the parent's session carry. */
export const SESSION_TAG = "PI_GOALCTL_SESSION_TAG";

export interface ChildJob {
  id: string;
  prompt: string;
  images?: Image[] | undefined;
  /** What the model is shown at first. The last is its report tool. */
  tools: string[];
  mcpServers?: Record<string, object> | undefined;
}

export function createLink(send: (text: string) => void): JSONRPCServerAndClient {
  return new JSONRPCServerAndClient(new JSONRPCServer(), new JSONRPCClient((message) => send(JSON.stringify(message))));
}
