import type { Dialog, Methods, Notifications } from "./generated/types.ts";

export type * from "./generated/types.ts";

export type MethodName = keyof Methods;
export type Params<M extends MethodName> = Methods[M]["params"];
export type Result<M extends MethodName> = Methods[M]["result"];

/** Calls one method of the contract. Every way in ends in one of these. */
export type Call = <M extends MethodName>(
  method: M,
  params: Params<M>,
  /** Aborted once the caller no longer wants the answer. That ends a wait, and never a change. */
  options?: { signal?: AbortSignal | undefined },
) => Promise<Result<M>>;

export type Notification = { [M in keyof Notifications]: { method: M; params: Notifications[M] } }[keyof Notifications];

/** The name of the slash command and of the status key that carry the contract in Pi's RPC mode. */
export const CHANNEL = "goal-rpc";

/** A dialog as an extension asks it. */
export type Question = Omit<Dialog, "id" | "workerId">;

/** The status key under which Pi's RPC mode carries a `DialogNote`. */
export const DIALOG_NOTES = "goal-dialog";

/** What Pi's own protocol does not say of a dialog: who asks the next one, and that one is over. */
export type DialogNote = { opens: string; workerId: string | null } | { closed: string };

/** The notification that takes back a request, in either direction. */
export const CANCEL = "$/cancelRequest";

export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

/** What a result may hold, so that it still fits a message with its envelope. */
export const MAX_PAYLOAD_BYTES = 3 * 1024 * 1024;
