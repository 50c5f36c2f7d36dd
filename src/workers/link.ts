// JSON-RPC between the controller and a child Pi, carried like the host's channel.
import { JSONRPCClient, JSONRPCServer, JSONRPCServerAndClient } from "json-rpc-2.0";
import type { ToolAccess } from "./tool-access.ts";

/** The child's slash command and status key. */
export const LINK = "goalctl-worker";

/** The variable that holds the parent's pid. */
export const PARENT = "PI_GOALCTL_PARENT";

export interface ChildJob {
  id: string;
  prompt: string;
  tools: ToolAccess;
}

export function createLink(send: (text: string) => void): JSONRPCServerAndClient {
  return new JSONRPCServerAndClient(new JSONRPCServer(), new JSONRPCClient((message) => send(JSON.stringify(message))));
}
