import { processWide } from "../pi/api.ts";
import type { Endpoint } from "../rpc/endpoint.ts";
import type { SocketServer } from "../rpc/socket.ts";
import type { Subscriber } from "../rpc/subscriber.ts";

/** Other extensions send JSON-RPC messages on the first; answers and notifications come on the second. */
export const BUS = { request: "goal-rpc:request", message: "goal-rpc:message" };

/** The hosts' connections: all that outlives an extension instance. */
export interface Hosts {
  /** Set once a host has written on Pi's channel. From then on it gets notifications. */
  channel?: Subscriber;
  socket?: SocketServer;
  /** The current instance's. */
  endpoint?: Endpoint;
}

/** By the file of the session that comes next, since one process can hold several sessions. */
function handed(): Map<string | undefined, Hosts> {
  return processWide("hosts", () => new Map());
}

export function handOver(nextSessionFile: string | undefined, hosts: Hosts): void {
  handed().set(nextSessionFile, hosts);
}

export function takeOver(sessionFile: string | undefined): Hosts | undefined {
  const hosts = handed().get(sessionFile);
  handed().delete(sessionFile);
  return hosts;
}
