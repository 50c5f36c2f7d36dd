// The sessions that the editor has open, each with a Pi of its own.
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import {
  type AgentContext,
  type ClientCapabilities,
  type ListSessionsRequest,
  type ListSessionsResponse,
  type LoadSessionResponse,
  type NewSessionRequest,
  type NewSessionResponse,
  RequestError,
  type ResumeSessionRequest,
} from "@agentclientprotocol/sdk";
import { createQueue } from "../../async/queue.ts";
import type { LaunchOptions } from "../launch.ts";
import { Editor } from "./editor.ts";
import { Session } from "./session.ts";
import { findSession, listSessions } from "./session-files.ts";

function assertFolder(cwd: string): void {
  if (!isAbsolute(cwd) || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw RequestError.invalidParams(undefined, `${cwd} is not the absolute path of a folder.`);
}

function noSuchSession(id: string): RequestError {
  const { code, data } = RequestError.sessionNotFound(id);
  return new RequestError(code, `There is no session ${id}. Pi stores one only once something was said in it.`, data);
}

export class Sessions {
  capabilities: ClientCapabilities = {};
  readonly #options: LaunchOptions;
  /** Also those that are still starting. */
  readonly #all = new Set<Session>();
  /** Two loads at once must not start two Pis on one file. */
  readonly #inTurn = createQueue();
  #isClosed = false;

  constructor(options: LaunchOptions) {
    this.#options = options;
  }

  get(id: string): Session {
    const session = this.#find(id);
    if (!session) throw noSuchSession(id);
    return session;
  }

  async create(client: AgentContext, request: NewSessionRequest): Promise<NewSessionResponse> {
    const session = await this.#start(client, request);
    const configOptions = await session.configOptions();
    // The editor can place updates only once the answer has told it the id.
    setImmediate(() => void session.show({ replays: false }).catch(() => {}));
    return { sessionId: session.id, configOptions };
  }

  load(client: AgentContext, request: ResumeSessionRequest, how: { replays: boolean }): Promise<LoadSessionResponse> {
    return this.#inTurn(async () => {
      const session = this.#find(request.sessionId) ?? (await this.#start(client, request, request.sessionId));
      await session.show(how);
      return { configOptions: await session.configOptions() };
    });
  }

  list(request: ListSessionsRequest): Promise<ListSessionsResponse> {
    return listSessions(this.#options.piArgs, request);
  }

  async cancel(id: string): Promise<void> {
    await Promise.all(
      [...this.#all].map((session) => (session.id === id ? session.cancel() : session.stopSubagent(id))),
    );
  }

  close(id: string): Promise<void> {
    return this.#inTurn(() => this.#end(this.get(id)));
  }

  async closeAll(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#all].map((session) => this.#end(session)));
  }

  #find(id: string): Session | undefined {
    return id ? [...this.#all].find((session) => session.id === id) : undefined;
  }

  async #start(
    client: AgentContext,
    { cwd, mcpServers = [] }: Pick<ResumeSessionRequest, "cwd" | "mcpServers">,
    id?: string,
  ): Promise<Session> {
    assertFolder(cwd);
    if (this.#isClosed) throw new Error("The agent is shutting down.");
    const file = id === undefined ? undefined : findSession(this.#options.piArgs, cwd, id);
    if (id !== undefined && !file) throw noSuchSession(id);
    const session = new Session(new Editor(client, this.capabilities), { ...this.#options, cwd, mcpServers, file });
    this.#all.add(session);
    try {
      await session.start();
      return session;
    } catch (error) {
      await this.#end(session);
      throw error;
    }
  }

  #end(session: Session): Promise<void> {
    this.#all.delete(session);
    return session.close();
  }
}
