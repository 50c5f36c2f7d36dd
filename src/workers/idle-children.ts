// Children that wait for the next job in their folder, each with a fresh session.
import { existsSync } from "node:fs";
import { loadedInstructions } from "../pi/api.ts";
import type { Child } from "./child.ts";

const RESET_MS = 10_000;

interface Idle {
  cwd: string;
  /** What the child was started with, and cannot change. */
  setup: string;
  /** The folder's AGENTS.md and its kin, as the fresh session read them. */
  instructions: string;
  child: Child;
  /** Never rejects. */
  isReady: Promise<boolean>;
}

/** A fresh session, or else a dead child. */
function reset(child: Child): Promise<boolean> {
  const timer = setTimeout(() => void child.kill(), RESET_MS);
  return child
    .reset()
    .then(
      () => true,
      () => child.kill().then(() => false),
    )
    .finally(() => clearTimeout(timer));
}

export class IdleChildren {
  readonly #leaving = new Set<Promise<void>>();
  /** Oldest first. */
  #idle: Idle[] = [];

  has(setup: string): boolean {
    return this.#idle.some((idle) => idle.setup === setup);
  }

  /** A child that is ready for a job, if one was started with this setup. */
  async take(setup: string): Promise<Child | undefined> {
    const idle = this.#idle.find((candidate) => candidate.setup === setup);
    if (!idle) return undefined;
    this.#idle = this.#idle.filter((other) => other !== idle);
    const { child, cwd, instructions, isReady } = idle;
    if (!(await isReady) || !child.isAlive) return undefined;
    // A work tree gets the next task's files after its last job has ended.
    return instructions === loadedInstructions(cwd) || (await reset(child)) ? child : undefined;
  }

  /** The next session is made now, while the controller verifies. At most `most` children stay. */
  keep(child: Child, { cwd, setup }: Pick<Idle, "cwd" | "setup">, most: number): void {
    this.#idle.push({ cwd, setup, child, instructions: loadedInstructions(cwd), isReady: reset(child) });
    const staying = this.#idle.filter((idle) => existsSync(idle.cwd)).slice(-most);
    for (const idle of this.#idle) if (!staying.includes(idle)) this.dismiss(idle.child);
    this.#idle = staying;
  }

  /** Keeps a child that has only just been started. */
  keepNew(child: Child, { cwd, setup }: Pick<Idle, "cwd" | "setup">): void {
    const idle = { cwd, setup, child, instructions: loadedInstructions(cwd), isReady: Promise.resolve(true) };
    this.#idle.push(idle);
    // No job is there to pass a question on, so the job will start a child of its own, which asks again.
    child.onDialog = async () => {
      this.#idle = this.#idle.filter((other) => other !== idle);
      await child.kill();
      return undefined;
    };
  }

  dismiss(child: Child): void {
    const leaving: Promise<void> = child.stop().finally(() => this.#leaving.delete(leaving));
    this.#leaving.add(leaving);
  }

  async dismissAll(): Promise<void> {
    for (const { child } of this.#idle.splice(0)) this.dismiss(child);
    await Promise.all(this.#leaving);
  }
}
