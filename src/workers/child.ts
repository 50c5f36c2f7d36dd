import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type DialogHandler, type PiProcess, spawnPi } from "../../clients/typescript/pi-connection.ts";
import type { AgentEvent, RequestKind, RunEnd, Supervisor } from "../controller/ports/agents.ts";
import { kill, sweep, TAG } from "../os/processes.ts";
import { type ChildOptions, childCommand } from "../pi/child-command.ts";
import { packagePath } from "../protocol/package.ts";
import { type ChildJob, createLink, LINK, PARENT } from "./link.ts";

/** One child `pi --mode rpc`, which runs jobs one after another, each in a new session. */
export class Child {
  /** The transcript of the job that comes next. */
  sessionFile: string | null;
  onDialog: DialogHandler | undefined;
  readonly #process: PiProcess;
  readonly #tag = randomUUID();
  #hasExtension: Promise<void> | undefined;

  /** Transcripts go to `sessionDir`; without one, none is kept. */
  constructor(options: ChildOptions, sessionDir: string | null) {
    this.sessionFile = sessionDir && join(sessionDir, `${this.#tag}.jsonl`);
    const session =
      sessionDir && this.sessionFile ? ["--session-dir", sessionDir, "--session", this.sessionFile] : ["--no-session"];
    const args = [...options.args, ...session, "-e", packagePath("src/workers/child-extension.ts")];
    const { command, env } = childCommand({ ...options, args });
    this.#process = spawnPi(command, {
      cwd: options.cwd,
      // With PI_SUBAGENT_CHILD, neither pi-subagents nor pi-goalctl offers anything in the child or below it.
      env: { ...process.env, ...env, [TAG]: this.#tag, [PARENT]: String(process.pid), PI_SUBAGENT_CHILD: "1" },
      // Its own group, so that Ctrl-C reaches only the parent, which then ends it in order.
      detached: true,
      onDialog: (dialog) => this.onDialog?.(dialog),
    });
    void this.closed.then(() => sweep(this.#tag));
  }

  get pid(): number | null {
    return this.#process.child.pid ?? null;
  }

  get closed(): Promise<Error> {
    return this.#process.connection.closed;
  }

  get isAlive(): boolean {
    const { exitCode, signalCode, killed } = this.#process.child;
    return exitCode === null && signalCode === null && !killed;
  }

  /** Rejects with the cause if the child ends first. */
  async run(job: ChildJob, supervisor: Supervisor): Promise<RunEnd> {
    const { connection, child } = this.#process;
    // Without the extension, Pi would hand the link's messages to a model.
    this.#hasExtension ??= connection
      .request<{ commands: { name: string }[] }>({ type: "get_commands" })
      .then(({ commands }) => {
        if (!commands.some(({ name }) => name === LINK))
          throw new Error("The child Pi did not load the worker extension.");
      });
    await this.#hasExtension;
    const link = createLink(
      (text) => void connection.request({ type: "prompt", message: `/${LINK} ${text}` }).catch(() => {}),
    );
    link.addMethod("admit", ({ kind }: { kind: RequestKind }) => supervisor.admit(kind));
    link.addMethod("news", () => supervisor.news());
    link.addMethod("observe", (event: AgentEvent) => supervisor.observe(event));
    const stopListening = connection.onStatus(LINK, (text) => void link.receiveAndSend(JSON.parse(text)));
    const onExit = (): void => void this.closed.then(({ message }) => link.rejectAllPendingRequests(message));
    child.on("exit", onExit);
    try {
      if (!this.isAlive) throw await this.closed;
      return await link.request("run", job);
    } finally {
      stopListening();
      child.off("exit", onExit);
    }
  }

  /** A fresh context without a restart. */
  async reset(): Promise<void> {
    const { connection } = this.#process;
    const { cancelled } = await connection.request<{ cancelled: boolean }>({ type: "new_session" });
    if (cancelled) throw new Error("An extension kept the session from being replaced.");
    this.sessionFile = (await connection.request<{ sessionFile?: string }>({ type: "get_state" })).sessionFile ?? null;
  }

  async kill(): Promise<void> {
    if (this.pid !== null && this.isAlive) kill(this.pid);
    await this.closed;
  }

  stop(): Promise<void> {
    return this.#process.stop();
  }
}
