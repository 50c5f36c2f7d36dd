import type { Methods, Notifications } from "./generated/types.ts";

export type * from "./generated/types.ts";

export type MethodName = keyof Methods;
export type Params<M extends MethodName> = Methods[M]["params"];
export type Result<M extends MethodName> = Methods[M]["result"];

/** Calls one method of the contract. Every way in ends in one of these. */
export type Call = <M extends MethodName>(method: M, params: Params<M>) => Promise<Result<M>>;

export type Notification = { [M in keyof Notifications]: { method: M; params: Notifications[M] } }[keyof Notifications];

/** The name of the slash command and of the status key that carry the contract in Pi's RPC mode. */
export const CHANNEL = "goal-rpc";

export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

/** What a result may hold, so that it still fits a message with its envelope. */
export const MAX_PAYLOAD_BYTES = 3 * 1024 * 1024;
