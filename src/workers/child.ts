import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DialogHandler, type PiProcess, spawnPi } from "../../clients/typescript/pi-connection.ts";
import type { AgentEvent, RequestKind, RunEnd, Supervisor } from "../controller/ports/agents.ts";
import type { ProcessId } from "../os/process-table.ts";
import { kill, sweep, TAG, treeOf } from "../os/processes.ts";
import { type ChildOptions, childCommand } from "../pi/child-command.ts";
import { packagePath } from "../protocol/package.ts";
import { type ChildJob, createLink, LINK, PARENT, SESSION_TAG } from "./link.ts";

/** How long a child gets to abort its tools, and to quit, before it is killed. */
const ABORT_MS = 300;
const QUIT_MS = 3000;

/** What a child asks of its parent during a job. */
export interface JobListener {
  supervisor: Supervisor;
  mayUse(tool: string): Promise<boolean>;
  leftRunning(processes: ProcessId[]): void;
}

/** One child `pi --mode rpc`, which runs jobs one after another, each in a new session. */
export class Child {
  /** The transcript of the job that comes next. */
  sessionFile: string | null;
  onDialog: DialogHandler | undefined;
  readonly #process: PiProcess;
  readonly #tag = randomUUID();
  #hasExtension: Promise<void> | undefined;

  /** Transcripts go to `sessionDir`; without one, none is kept. */
  constructor(options: ChildOptions, sessionDir: string | null, sessionTag: string) {
    this.sessionFile = sessionDir && join(sessionDir, `${this.#tag}.jsonl`);
    const session =
      sessionDir && this.sessionFile ? ["--session-dir", sessionDir, "--session", this.sessionFile] : ["--no-session"];
    const args = [...options.args, ...session, "-e", packagePath("src/workers/child-extension.ts")];
    const { command, env } = childCommand({ ...options, args });
    const marks = { [TAG]: this.#tag, [SESSION_TAG]: sessionTag, [PARENT]: String(process.pid) };
    this.#process = spawnPi(command, {
      cwd: options.cwd,
      // With PI_SUBAGENT_CHILD, neither pi-subagents nor pi-goalctl offers anything in the child or below it.
      env: { ...process.env, ...env, ...marks, PI_SUBAGENT_CHILD: "1" },
      // Its own group, so that Ctrl-C reaches only the parent, which then ends it in order.
      detached: true,
      onDialog: (dialog, options) => this.onDialog?.(dialog, options),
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
    const { exitCode, signalCode } = this.#process.child;
    return exitCode === null && signalCode === null;
  }

  /** Rejects with the cause if the child ends first. */
  async run(job: ChildJob, { supervisor, mayUse, leftRunning }: JobListener): Promise<RunEnd> {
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
    link.addMethod("mayUse", ({ name }: { name: string }) => mayUse(name));
    link.addMethod("leftRunning", leftRunning);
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

  /** Ends it in the middle of a job. The abort comes first, since only a tool can end work that it does elsewhere. */
  async interrupt(): Promise<void> {
    // Noted now: once a shell has been aborted, nothing leads to the processes that left its group.
    const below = this.pid !== null && this.isAlive ? treeOf(this.pid) : [];
    const aborted = this.#process.connection.request({ type: "abort" }).catch(() => {});
    await Promise.race([aborted, sleep(ABORT_MS)]);
    await this.kill();
    sweep(this.#tag, below);
  }

  /** Lets an idle child quit in order. Closing its input would tell it that its parent has died. */
  async stop(): Promise<void> {
    const timer = setTimeout(() => void this.kill(), QUIT_MS);
    this.#process.child.kill("SIGTERM");
    await this.closed;
    clearTimeout(timer);
  }
}
