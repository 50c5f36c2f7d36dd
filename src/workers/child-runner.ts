import { mkdirSync, statSync } from "node:fs";
import type { Job, JobKind, RunEnd, Runner, Supervisor } from "../controller/ports/agents.ts";
import { type ExtensionAPI, type ExtensionContext, startingProvider } from "../pi/api.ts";
import type { DialogDesk } from "../pi/dialogs.ts";
import { Inheritance, type Resources } from "../pi/inheritance.ts";
import { parentOf } from "../pi/parent.ts";
import { messageOf } from "../protocol/errors.ts";
import { Child } from "./child.ts";
import { forward } from "./dialogs.ts";
import { IdleChildren } from "./idle-children.ts";
import { Leftovers } from "./leftovers.ts";
import { isJudge, mayUseLateTool, startingTools } from "./tool-access.ts";

/** For each job that runs at one time: a child for those who work in its folder, and one for those who judge. */
const IDLE_PER_JOB = 2;

interface Launch {
  args: string[];
  resources: Resources;
  /** Equal for jobs that can share a child. */
  setup: string;
}

/** The default runner: child Pi processes, kept between jobs. */
export class ChildRunner implements Runner {
  readonly #pi: ExtensionAPI;
  readonly #ctx: ExtensionContext;
  readonly #sessionDir: string | null;
  readonly #desk: DialogDesk;
  readonly #inheritance: Inheritance;
  readonly #leftovers: Leftovers;
  readonly #idle = new IdleChildren();
  #running = 0;
  #mostAtOnce = 0;
  #preparing = Promise.resolve();

  constructor(pi: ExtensionAPI, ctx: ExtensionContext, sessionDir: string | null, desk: DialogDesk) {
    this.#desk = desk;
    this.#pi = pi;
    this.#ctx = ctx;
    this.#sessionDir = sessionDir;
    this.#inheritance = new Inheritance(parentOf(pi));
    this.#leftovers = new Leftovers(parentOf(pi));
  }

  async isAvailable(): Promise<boolean> {
    return true;
  }

  prepare(kind: JobKind): Promise<void> {
    const start = async (): Promise<void> => {
      const launch = await this.#launchOf(kind);
      if (this.#idle.has(launch.setup)) return;
      this.#idle.keepNew(this.#spawn(kind, launch), { cwd: kind.cwd, setup: launch.setup });
    };
    this.#preparing = this.#preparing.then(start).catch(() => {});
    return this.#preparing;
  }

  async run(job: Job, supervisor: Supervisor, signal: AbortSignal): Promise<RunEnd> {
    const dialogs = new AbortController();
    let child: Child | undefined;
    let interrupted: Promise<void> | undefined;
    const stop = (): void => {
      dialogs.abort();
      interrupted = child?.interrupt();
    };
    signal.addEventListener("abort", stop);
    this.#mostAtOnce = Math.max(this.#mostAtOnce, ++this.#running);
    try {
      const launch = await this.#launchOf(job);
      await this.#preparing;
      child = await this.#idle.take(launch.setup);
      signal.throwIfAborted();
      child ??= this.#spawn(job, launch);
      child.onDialog = (dialog, own) =>
        forward(this.#desk, dialog, { supervisor, signal: AbortSignal.any([dialogs.signal, own.signal]) });
      supervisor.observe({ type: "launched", pid: child.pid, sessionFile: child.sessionFile });
      const { id, prompt, images } = job;
      const end = await child.run(
        { id, prompt, images, tools: startingTools(this.#pi, job), mcpServers: launch.resources.mcpServers },
        {
          supervisor,
          mayUse: (tool) => mayUseLateTool(this.#pi, job, tool),
          leftRunning: (processes) => this.#leftovers.add(id, processes),
        },
      );
      child.onDialog = undefined;
      const next = await this.#launchOf(job).catch(() => undefined);
      signal.throwIfAborted();
      // A new session loads the project's files again, so a child cannot stay once they have changed.
      if (next?.setup !== launch.setup) this.#idle.dismiss(child);
      else this.#idle.keep(child, { cwd: job.cwd, setup: launch.setup }, IDLE_PER_JOB * this.#mostAtOnce);
      return end;
    } catch (error) {
      await (interrupted ?? child?.kill());
      this.#leftovers.endJob(job.id);
      return signal.aborted ? { kind: "ended" } : { kind: "crashed", error: messageOf(error) };
    } finally {
      this.#running--;
      signal.removeEventListener("abort", stop);
      dialogs.abort();
    }
  }

  async release(): Promise<void> {
    await this.#preparing;
    this.#mostAtOnce = 0;
    this.#leftovers.endAll();
    this.#inheritance.release();
    await this.#idle.dismissAll();
  }

  async #launchOf(job: JobKind): Promise<Launch> {
    const args = ["--model", job.model, "--thinking", this.#pi.getThinkingLevel()];
    const resources = await (isJudge(job) ? this.#inheritance.forJudge() : this.#inheritance.forWorker(job.cwd));
    // A child would stay behind in a folder that was removed and made again.
    const { ino } = statSync(job.cwd);
    return { args, resources, setup: JSON.stringify([job.cwd, ino, job.reportTool, args, resources]) };
  }

  #spawn({ cwd, model, reportTool }: JobKind, { args, resources }: Launch): Child {
    if (this.#sessionDir) mkdirSync(this.#sessionDir, { recursive: true, mode: 0o700 });
    const keepsApiKey = model.startsWith(`${startingProvider(this.#ctx)}/`);
    return new Child({ cwd, keepsApiKey, reportTool, args, resources }, this.#sessionDir, this.#leftovers.tag);
  }
}
