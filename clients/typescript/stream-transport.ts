import { GoalError } from "../../src/protocol/errors.ts";
import { CANCEL, type CancelParams, type Dialog } from "../../src/protocol/types.ts";
import { readLines } from "../../src/text/lines.ts";
import type { Transport } from "./client.ts";
import { answerDialog, ConnectionError, type DialogHandler, type PiStreams, parseLine } from "./pi-connection.ts";

/** One JSON-RPC message a line, as on a socket. Dialogs come as requests, and are answered here. */
export function streamTransport({ input, output }: PiStreams, onDialog: DialogHandler | undefined): Transport {
  const closed = new Promise<ConnectionError>((resolve) => {
    const end = (): void => resolve(new ConnectionError("The connection to Pi is closed."));
    output.on("end", end).on("close", end).on("error", end);
    input.on("error", end);
  });
  const send = async (text: string): Promise<void> => {
    if (!input.writable) throw await closed;
    input.write(`${text}\n`);
  };
  /** The dialogs that wait for `onDialog`, by their request's id. */
  const dialogs = new Map<unknown, AbortController>();
  void closed.then(() => {
    for (const dialog of dialogs.values()) dialog.abort();
  });
  const answer = async (id: unknown, dialog: Dialog): Promise<void> => {
    const withdrawal = new AbortController();
    dialogs.set(id, withdrawal);
    const reply = onDialog
      ? { result: await answerDialog(onDialog, dialog, withdrawal.signal) }
      : { error: new GoalError("method_not_found", "No dialogs here.") };
    dialogs.delete(id);
    if (!withdrawal.signal.aborted) await send(JSON.stringify({ jsonrpc: "2.0", id, ...reply })).catch(() => {});
  };
  /** True for a message that asks or withdraws a dialog. */
  const takeDialog = (text: string): boolean => {
    if (!text.includes('"ui/dialog"') && !text.includes(CANCEL)) return false;
    const { id, method, params } = parseLine<Record<string, unknown>>(text) ?? {};
    if (method === "ui/dialog") void answer(id, params as Dialog);
    if (method === CANCEL) dialogs.get((params as CancelParams).id)?.abort();
    return method === "ui/dialog" || method === CANCEL;
  };
  return {
    closed,
    send,
    onMessage: (listener) => void readLines(output, (text) => takeDialog(text) || listener(text)),
    async close() {
      input.end();
      output.destroy();
      await closed;
    },
  };
}
