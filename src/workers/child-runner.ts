import { mkdirSync } from "node:fs";
import type { Job, RunEnd, Runner, Supervisor } from "../controller/ports/agents.ts";
import { sweep } from "../os/processes.ts";
import {
  type ExtensionAPI,
  type ExtensionContext,
  type ExtensionUIContext,
  projectTrust,
  startingProvider,
} from "../pi/api.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Dialog, DialogAnswer } from "../protocol/types.ts";
import { stripControls } from "../text/strings.ts";
import { Child } from "./child.ts";
import { toolAccess } from "./tool-access.ts";

/** One for those who work and one for those who judge. */
const MOST_IDLE = 2;
const RESET_MS = 10_000;

interface Idle {
  /** What a child is started with, and cannot change. */
  setup: string;
  child: Child;
  /** Never rejects. */
  isReady: Promise<boolean>;
}

/** The default runner: child Pi processes, kept between jobs. */
export class ChildRunner implements Runner {
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #sessionDir: string | null;
  readonly #leaving = new Set<Promise<void>>();
  #idle: Idle[] = [];

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, sessionDir: string | null) {
    this.#pi = pi;
    this.#ctx = ctx;
    this.#sessionDir = sessionDir;
  }

  async isAvailable(): Promise<boolean> {
    return true;
  }

  async run(job: Job, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd> {
    const dialogs = new AbortController();
    let child: Child | undefined;
    const stop = (): void => void child?.kill();
    signal.addEventListener("abort", stop);
    try {
      const args = ["--model", job.model, "--thinking", this.#pi.getThinkingLevel()];
      // A worker can write AGENTS.md, which would be its judge's system prompt.
      if (job.reportTool === "submit_verdict") args.push("--no-context-files");
      const setup = JSON.stringify([job.cwd, args]);
      const idle = this.#takeIdle(setup);
      child = idle?.child;
      const isWarm = (await idle?.isReady) && child?.isAlive;
      signal.throwIfAborted();
      if (!child || !isWarm) child = this.#spawn(job, args);
      child.onDialog = (dialog) => forward(this.#ctx.ui, dialog, dialogs.signal);
      supervisor.observe({ type: "launched", pid: child.pid, sessionFile: child.sessionFile });
      const end = await child.run({ id: job.id, prompt: job.prompt, tools: toolAccess(this.#pi, job) }, supervisor);
      signal.throwIfAborted();
      this.#keep(setup, child);
      return end;
    } catch (error) {
      await child?.kill();
      sweep(job.id);
      return signal.aborted ? { kind: "ended" } : { kind: "crashed", error: messageOf(error) };
    } finally {
      signal.removeEventListener("abort", stop);
      dialogs.abort();
    }
  }

  async release(): Promise<void> {
    for (const { child } of this.#idle.splice(0)) this.#dismiss(child);
    await Promise.all(this.#leaving);
  }

  #spawn({ cwd, model }: Job, args: string[]): Child {
    const ctx = this.#ctx;
    if (this.#sessionDir) mkdirSync(this.#sessionDir, { recursive: true, mode: 0o700 });
    const keepsApiKey = model.startsWith(`${startingProvider(ctx)}/`);
    return new Child({ home: ctx.cwd, cwd, trusted: projectTrust(ctx), keepsApiKey, args }, this.#sessionDir);
  }

  #takeIdle(setup: string): Idle | undefined {
    const idle = this.#idle.find((candidate) => candidate.setup === setup);
    this.#idle = this.#idle.filter((candidate) => candidate !== idle);
    return idle;
  }

  /** The next session is made now, while the controller verifies. */
  #keep(setup: string, child: Child): void {
    child.onDialog = undefined;
    const timer = setTimeout(() => void child.kill(), RESET_MS);
    const isReady = child
      .reset()
      .then(
        () => true,
        () => child.kill().then(() => false),
      )
      .finally(() => clearTimeout(timer));
    this.#idle.push({ setup, child, isReady });
    for (const oldest of this.#idle.splice(0, this.#idle.length - MOST_IDLE)) this.#dismiss(oldest.child);
  }

  #dismiss(child: Child): void {
    const leaving: Promise<void> = child.stop().finally(() => this.#leaving.delete(leaving));
    this.#leaving.add(leaving);
  }
}

/** Asks the parent's user or host. Where there is none, Pi declines. */
async function forward(ui: ExtensionUIContext, dialog: Dialog, signal: AbortSignal): Promise<DialogAnswer> {
  const { method, message = "", options = [], placeholder, prefill, timeout } = dialog;
  const title = stripControls(dialog.title);
  if (method === "confirm") return { confirmed: await ui.confirm(title, stripControls(message), { signal, timeout }) };
  if (method === "select") return { value: await ui.select(title, options, { signal, timeout }) };
  return {
    value: await (method === "input" ? ui.input(title, placeholder, { signal, timeout }) : ui.editor(title, prefill)),
  };
}
