import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { DIALOG_NOTES, type Dialog, type DialogAnswer, type DialogNote } from "../../src/protocol/types.ts";
import { readLines } from "../../src/text/lines.ts";
import { stripControls } from "../../src/text/strings.ts";
import { Listeners } from "./listeners.ts";

/** A record of Pi's RPC mode: a command, a response or an event. */
export interface PiRecord {
  type: string;
  [field: string]: unknown;
}

/** Returning nothing, or throwing, declines the dialog. `signal` is aborted when it is withdrawn: take the prompt down. */
export type DialogHandler = (
  dialog: Dialog,
  options: { signal: AbortSignal },
) => DialogAnswer | undefined | Promise<DialogAnswer | undefined>;

export interface PiStreams {
  /** Pi's stdin. */
  input: Writable;
  /** Pi's stdout. */
  output: Readable;
}

/** The other side cannot be reached: it is missing, has exited or lacks the extension. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
}

const DIALOGS = ["select", "confirm", "input", "editor"];
const STDERR_CHARS = 4000;
const EXIT_GRACE_MS = 10_000;

export async function answerDialog(
  handler: DialogHandler | undefined,
  dialog: Dialog,
  signal: AbortSignal,
): Promise<DialogAnswer> {
  try {
    const { value, confirmed, cancelled } = (await handler?.(dialog, { signal })) ?? {};
    if (!cancelled && dialog.method === "confirm" && typeof confirmed === "boolean") return { confirmed };
    if (!cancelled && dialog.method !== "confirm" && typeof value === "string") return { value };
  } catch {
    // A handler that fails has approved nothing.
  }
  return { cancelled: true };
}

/** Pi's own RPC protocol: its commands, events and dialogs. */
export class PiConnection {
  /** Resolves with the cause once the connection is over. */
  readonly closed: Promise<ConnectionError>;
  readonly #input: Writable;
  readonly #listeners = new Listeners<PiRecord>();
  readonly #pending = new Map<unknown, { resolve(data: unknown): void; reject(error: Error): void }>();
  readonly #prefix = randomUUID().slice(0, 8);
  readonly #stopReading: () => void;
  /** The dialogs that wait for their handler, by id. */
  readonly #dialogs = new Map<string, AbortController>();
  /** What the extension has said of the dialog that comes next. */
  #opening: Extract<DialogNote, { opens: string }> | undefined;
  #sent = 0;
  #cause: ConnectionError | undefined;
  #announceClose = (_: ConnectionError): void => {};

  /** With `onDialog: false`, dialogs are left to whoever else reads the stream. */
  constructor({ input, output }: PiStreams, onDialog?: DialogHandler | false) {
    this.#input = input;
    this.closed = new Promise((resolve) => {
      this.#announceClose = resolve;
    });
    // A broken pipe means that Pi has gone, which its exit or its output's end reports better.
    input.on("error", () => {});
    this.#stopReading = readLines(output, (line) => {
      const record = parseLine<PiRecord>(line);
      if (!record) return;
      if (record.type === "response") this.#settle(record);
      if (record.type === "extension_ui_request" && DIALOGS.includes(String(record.method)) && onDialog !== false) {
        void this.#answer(record, onDialog);
      }
      this.#listeners.tell(record);
    });
    this.onStatus(DIALOG_NOTES, (text) => {
      const note: DialogNote = JSON.parse(text);
      this.#opening = "opens" in note ? note : undefined;
      if ("closed" in note) this.#dialogs.get(note.closed)?.abort();
    });
  }

  /** Sends one of Pi's commands, and resolves with its response's `data`. */
  request<T = unknown>(command: PiRecord): Promise<T> {
    if (this.#cause) return Promise.reject(this.#cause);
    const id = `${this.#prefix}-${this.#sent++}`;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { resolve: (data) => resolve(data as T), reject });
      this.#write({ ...command, id });
    });
  }

  /** Every record that Pi writes. Returns the way to stop listening. */
  onEvent(listener: (record: PiRecord) => void): () => void {
    return this.#listeners.add(listener);
  }

  /** What extensions send under one status key. */
  onStatus(key: string, listener: (text: string) => void): () => void {
    return this.onEvent(({ method, statusKey, statusText }) => {
      if (method === "setStatus" && statusKey === key && typeof statusText === "string") listener(statusText);
    });
  }

  /** Stops using the streams, and rejects what is pending with `cause`. */
  end(cause: string): void {
    if (this.#cause) return;
    this.#cause = new ConnectionError(cause);
    this.#stopReading();
    for (const { reject } of this.#pending.values()) reject(this.#cause);
    this.#pending.clear();
    for (const dialog of this.#dialogs.values()) dialog.abort();
    this.#announceClose(this.#cause);
  }

  async #answer({ type: _, id: requestId, ...asked }: PiRecord, handler: DialogHandler | undefined): Promise<void> {
    const { opens: id = String(requestId), workerId = null } = this.#opening ?? {};
    this.#opening = undefined;
    const dialog = { ...asked, id, workerId } as Dialog;
    const withdrawal = new AbortController();
    this.#dialogs.set(id, withdrawal);
    // Pi stops waiting in silence.
    const timer = dialog.timeout ? setTimeout(() => withdrawal.abort(), dialog.timeout).unref() : undefined;
    const answer = await answerDialog(handler, dialog, withdrawal.signal);
    clearTimeout(timer);
    this.#dialogs.delete(id);
    this.#write({ type: "extension_ui_response", id: requestId, ...answer });
  }

  #write(record: PiRecord): void {
    if (!this.#cause) this.#input.write(`${JSON.stringify(record)}\n`);
  }

  #settle({ id, success, data, error }: PiRecord): void {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (success) pending?.resolve(data);
    else pending?.reject(new Error(String(error)));
  }
}

/** undefined for a line that is no message, such as a login banner. */
export function parseLine<T extends object>(line: string): T | undefined {
  try {
    const value = JSON.parse(line);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export interface PiProcess {
  connection: PiConnection;
  child: ChildProcess;
  /** Asks Pi to quit, kills it if it does not, and resolves once it has exited. */
  stop(): Promise<void>;
}

export function spawnPi(
  [program = "pi", ...args]: string[],
  { onDialog, ...options }: { cwd?: string; env?: NodeJS.ProcessEnv; detached?: boolean; onDialog?: DialogHandler },
): PiProcess {
  const child = spawn(program, args, { ...options, stdio: "pipe" });
  const connection = new PiConnection({ input: child.stdin, output: child.stdout }, onDialog);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARS);
  });
  const gone = new Promise((resolve) => child.on("error", resolve).on("close", resolve));
  child.on("error", ({ message }) =>
    connection.end(`Could not start ${program} in ${options.cwd ?? "this folder"}: ${message}`),
  );
  child.on("exit", (code, signal) => {
    const end = (): void => {
      clearTimeout(timer);
      connection.end(`Pi exited ${signal ? `on ${signal}` : `with code ${code}`}. ${stripControls(stderr)}`.trim());
      for (const stream of child.stdio) stream?.destroy();
    };
    // Its last words come before "close", which a process that it left behind can put off for ever.
    const timer = setTimeout(end, 100);
    child.on("close", end);
  });
  return {
    connection,
    child,
    async stop() {
      child.stdin.end();
      const timer = setTimeout(() => child.kill("SIGKILL"), EXIT_GRACE_MS);
      await Promise.all([gone, connection.closed]);
      clearTimeout(timer);
    },
  };
}
