// What a goal spends is counted only while its worker reaches the server. The guard lets it work only then.
import { type ChildProcess, spawn } from "node:child_process";
import { packagePath } from "../../protocol/package.ts";

/** Tells the guard's process that the goal in the clone `root` is still this worker's. */
export interface Word {
  root: string;
  timeoutMs: number;
  /** The process group to hold. */
  pi?: number | undefined;
  isOver?: boolean;
}

/** One serves all of this process's shifts, and ends after it. */
let program: ChildProcess | undefined;

function startProgram(): ChildProcess {
  // A group of its own, so that Ctrl-Z does not stop it with the worker.
  const child = spawn(process.execPath, [packagePath("dist/temporal-guard.js")], {
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
  });
  const forget = (): void => {
    program = undefined;
  };
  child.on("error", forget).on("exit", forget).unref();
  child.stdin?.on("error", () => {});
  return child;
}

/** After a short silence, Pi is held. After `timeoutMs`, the clone's processes are ended. */
export class Guard {
  #word: Word;

  constructor(root: string, timeoutMs: number) {
    this.#word = { root, timeoutMs };
    this.reassure();
  }

  /** Without `pi`, nothing is held. */
  watch(pi: number | undefined): void {
    this.#word = { ...this.#word, pi };
    this.reassure();
  }

  reassure(): void {
    program ??= startProgram();
    program.stdin?.write(`${JSON.stringify(this.#word)}\n`);
  }

  close(): void {
    this.#word = { ...this.#word, isOver: true };
    this.reassure();
  }
}
