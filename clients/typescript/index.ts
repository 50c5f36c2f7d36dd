export { type ErrorKind, GoalError } from "../../src/protocol/errors.ts";
export type * from "../../src/protocol/generated/types.ts";
export type { MethodName, Notification, Params, Result } from "../../src/protocol/types.ts";
export { type AttachOptions, attach, type ConnectOptions, connect, list, type RunningPi } from "./attach.ts";
export { type CallOptions, GoalClient, type OpenOptions } from "./client.ts";
export {
  ConnectionError,
  type DialogHandler,
  type PiConnection,
  type PiRecord,
  type PiStreams,
} from "./pi-connection.ts";
export { extensionPath, type JoinOptions, join, start } from "./start.ts";
export type { StartOptions } from "./start-options.ts";
