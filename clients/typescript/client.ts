import { randomUUID } from "node:crypto";
import { createJSONRPCErrorResponse, JSONRPCClient, type JSONRPCRequest, type JSONRPCResponse } from "json-rpc-2.0";
import { GoalError } from "../../src/protocol/errors.ts";
import {
  CANCEL,
  type CreateParams,
  type Goal,
  type InitializeResult,
  MAX_MESSAGE_BYTES,
  type MethodName,
  type Notification,
  type Notifications,
  type Params,
  type Result,
  type RpcError,
} from "../../src/protocol/types.ts";
import { followEvents } from "./events.ts";
import { Listeners } from "./listeners.ts";
import { type ConnectionError, type PiConnection, parseLine } from "./pi-connection.ts";

/** Carries JSON-RPC messages as text. */
export interface Transport {
  send(text: string): Promise<void>;
  onMessage(listener: (text: string) => void): void;
  closed: Promise<ConnectionError>;
  close(): Promise<void>;
  pi?: PiConnection;
  pid?: number | undefined;
}

export interface CallOptions {
  /** Stops waiting for the answer. A change that was already sent still applies. */
  signal?: AbortSignal | undefined;
}

export interface OpenOptions extends CallOptions {
  /** Asks for `goal/activity`: what the agents and checks do, as they do it. */
  activity?: boolean | undefined;
}

type Method<M extends MethodName> = (
  ...args: object extends Params<M>
    ? [params?: Params<M>, options?: CallOptions]
    : [params: Params<M>, options?: CallOptions]
) => Promise<Result<M>>;

/** The code with which the library fails a request that got no answer. */
const UNANSWERED = 0;

/** A refusal rejects with a GoalError, and a lost connection with a ConnectionError. Get one from `start`, `join` or `attach`. */
export class GoalClient {
  readonly create: Method<"goal/create"> = this.#method("goal/create");
  readonly get: Method<"goal/get"> = this.#method("goal/get");
  readonly update: Method<"goal/update"> = this.#method("goal/update");
  readonly pause: Method<"goal/pause"> = this.#method("goal/pause");
  readonly resume: Method<"goal/resume"> = this.#method("goal/resume");
  readonly steer: Method<"goal/steer"> = this.#method("goal/steer");
  readonly complete: Method<"goal/complete"> = this.#method("goal/complete");
  readonly clear: Method<"goal/clear"> = this.#method("goal/clear");
  readonly wait: Method<"goal/wait"> = this.#method("goal/wait");
  readonly log: Method<"goal/log"> = this.#method("goal/log");
  readonly enqueue: Method<"goal/enqueue"> = this.#method("goal/enqueue");
  readonly skip: Method<"goal/skip"> = this.#method("goal/skip");
  readonly artifacts: Method<"goal/artifacts"> = this.#method("goal/artifacts");
  readonly attempts: Method<"goal/attempts"> = this.#method("goal/attempts");
  readonly diff: Method<"goal/diff"> = this.#method("goal/diff");
  readonly rollback: Method<"goal/rollback"> = this.#method("goal/rollback");
  readonly reopen: Method<"goal/reopen"> = this.#method("goal/reopen");
  readonly accept: Method<"goal/accept"> = this.#method("goal/accept");
  readonly discard: Method<"goal/discard"> = this.#method("goal/discard");
  /** The project's goals. The package's own `list()` gives the running Pis instead. */
  readonly list: Method<"goal/list"> = this.#method("goal/list");
  readonly workers: Method<"worker/status"> = this.#method("worker/status");
  readonly stopWorkers: Method<"worker/stop"> = this.#method("worker/stop");

  /** Resolves with the cause once the connection is over. */
  readonly closed: Promise<ConnectionError>;
  readonly #transport: Transport;
  readonly #rpc = new JSONRPCClient((request: JSONRPCRequest) => this.#send(request));
  readonly #listeners = new Listeners<Notification>();
  /** A joined stream may carry another client's messages too. */
  readonly #prefix = randomUUID().slice(0, 8);
  #sent = 0;
  #seq = 0;
  #isClosing = false;
  #info: InitializeResult | undefined;

  private constructor(transport: Transport) {
    this.#transport = transport;
    this.closed = transport.closed;
    transport.onMessage((text) => this.#receive(parseLine(text)));
    void transport.closed.then(({ message }) => this.#rpc.rejectAllPendingRequests(message));
  }

  static async connect(transport: Transport, { activity, ...options }: OpenOptions = {}): Promise<GoalClient> {
    const client = new GoalClient(transport);
    try {
      // Unreadable storage is each later call's own error.
      const position = client.request("goal/get", {}, options).catch(() => {});
      [client.#info] = await Promise.all([
        client.request("initialize", activity ? { activity } : {}, options),
        position,
      ]);
    } catch (error) {
      await transport.close();
      throw error;
    }
    return client;
  }

  /** The result of `initialize`. Its `session` follows Pi's. */
  get info(): InitializeResult {
    return this.#info as InitializeResult;
  }

  /** The latest `seq` that this client has seen. */
  get seq(): number {
    return this.#seq;
  }

  /** Pi's own commands and events. A client on a socket has no way to them. */
  get pi(): PiConnection {
    if (!this.#transport.pi) throw new Error("This client is on a socket, which carries only the goal's contract.");
    return this.#transport.pi;
  }

  /** The process that `start` began, or that holds the background Pi. */
  get pid(): number | undefined {
    return this.#transport.pid;
  }

  async request<M extends MethodName>(method: M, params: Params<M>, { signal }: CallOptions = {}): Promise<Result<M>> {
    signal?.throwIfAborted();
    const id = `${this.#prefix}-${this.#sent++}`;
    const abort = (): void => {
      this.#giveUp(id, signal?.reason);
      if (method === "goal/wait") this.#rpc.notify(CANCEL, { id });
    };
    signal?.addEventListener("abort", abort);
    const { result, error } = await this.#rpc.requestAdvanced({ jsonrpc: "2.0", id, method, params });
    signal?.removeEventListener("abort", abort);
    if (!error) return result;
    throw error.code === UNANSWERED ? (error.data ?? (await this.closed)) : GoalError.fromJSON(error as RpcError);
  }

  /** Every notification as it arrives. Returns the way to stop listening. */
  onNotification(listener: (notification: Notification) => void): () => void {
    return this.#listeners.add(listener);
  }

  on<M extends keyof Notifications>(method: M, listener: (params: Notifications[M]) => void): () => void {
    return this.onNotification(
      (notification) => notification.method === method && listener(notification.params as Notifications[M]),
    );
  }

  /**
   * Notifications after `after` (default: from now), with the numbered ones in order and none missing.
   * It ends on `close()` and on `signal`, and throws if the connection is lost.
   */
  events({ after = this.#seq, signal }: CallOptions & { after?: number } = {}): AsyncGenerator<Notification, void> {
    return followEvents(this, after, signal, () => this.#isClosing);
  }

  /** Creates the goal and resolves with it once it has stopped, for whatever reason. `signal` pauses it, and then rejects. */
  async run(spec: CreateParams, { signal }: CallOptions = {}): Promise<Goal> {
    signal?.throwIfAborted();
    const goalId = (await this.create(spec)).goal.id;
    try {
      const { goal } = await this.wait({ goalId }, { signal });
      if (!goal) throw new GoalError("no_goal", "The goal was cleared or replaced before it stopped.");
      return goal;
    } catch (error) {
      // It may have stopped by itself meanwhile.
      if (signal?.aborted) await this.pause({ goalId }).catch(() => {});
      throw error;
    }
  }

  /** Ends a Pi that `start` began, which pauses an active goal. One in the background, joined or attached to runs on. */
  close(): Promise<void> {
    this.#isClosing = true;
    return this.#transport.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #method<M extends MethodName>(name: M): Method<M> {
    return (...[params, options]) => this.request(name, params ?? ({} as Params<M>), options);
  }

  async #send(request: JSONRPCRequest): Promise<void> {
    try {
      const text = JSON.stringify(request);
      if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) {
        throw new GoalError("invalid_request", "The message is over the limit of 4 MiB.");
      }
      await this.#transport.send(text);
    } catch (error) {
      this.#giveUp(String(request.id), error);
    }
  }

  /** Has the request reject with `cause` itself. The library would keep only its message. */
  #giveUp(id: string, cause: unknown): void {
    this.#rpc.receive(createJSONRPCErrorResponse(id, UNANSWERED, "No answer", cause));
  }

  #receive(message: JSONRPCResponse | Notification | unknown[] | undefined): void {
    if (!message || Array.isArray(message)) return;
    if (!("method" in message)) {
      // An answer can arrive after a notification that is newer than it.
      this.#seq = Math.max(this.#seq, (message.result as { seq?: number } | undefined)?.seq ?? 0);
      this.#rpc.receive(message);
      return;
    }
    const notification = { method: message.method, params: Object(message.params) } as Notification;
    if ("seq" in notification.params) this.#seq = notification.params.seq;
    if (notification.method === "session/changed" && this.#info)
      this.#info = { ...this.#info, session: notification.params.session };
    this.#listeners.tell(notification);
  }
}
