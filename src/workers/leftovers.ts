// What jobs leave running, such as a server that a check needs. It lives until the goal stops.
import type { ProcessId } from "../os/process-table.ts";
import { onBackgroundJobs, sweep, treeOf, watchChildren } from "../os/processes.ts";
import type { Parent } from "../pi/parent.ts";
import { digest } from "../text/strings.ts";

export class Leftovers {
  /** Every job of the session carries it. A Pi that reopens the session after a crash arrives at the same one. */
  readonly tag: string;
  readonly #byJob = new Map<string, ProcessId[]>();

  constructor({ ctx: { sessionManager } }: Parent) {
    this.tag = `session-${digest(sessionManager.getSessionFile() ?? sessionManager.getSessionId())}`;
  }

  add(jobId: string, processes: ProcessId[]): void {
    this.#byJob.set(jobId, [...(this.#byJob.get(jobId) ?? []), ...processes]);
  }

  /** For a job in this process, whose id is in each of its commands. Returns a function that stops following. */
  followShells(jobId: string, signal: AbortSignal): () => void {
    const running = new Set<number>();
    const stopWatching = watchChildren((shell) => {
      const { pid, spawnargs } = shell;
      if (!pid || !spawnargs.some((word) => word.includes(jobId))) return;
      running.add(pid);
      shell.once("exit", () => running.delete(pid));
      onBackgroundJobs(shell, (processes) => this.add(jobId, processes));
    });
    // Once a shell has been aborted, nothing leads to the processes that left its group.
    const noteTrees = (): void => {
      for (const pid of running) this.add(jobId, treeOf(pid));
    };
    signal.addEventListener("abort", noteTrees);
    return () => {
      stopWatching();
      signal.removeEventListener("abort", noteTrees);
    };
  }

  endJob(jobId: string): void {
    sweep(jobId, this.#byJob.get(jobId));
    this.#byJob.delete(jobId);
  }

  endAll(): void {
    sweep(this.tag, [...this.#byJob.values()].flat());
    this.#byJob.clear();
  }
}
