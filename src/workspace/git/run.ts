import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Place } from "../../controller/ports/workspace.ts";
import { sweep, TAG } from "../../os/processes.ts";
import { GoalError } from "../../protocol/errors.ts";
import { stripControls } from "../../text/strings.ts";

/** Commit hooks may run a test suite. */
const TIMEOUT_MS = 600_000;
const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
  maxBuffer?: number;
}

export interface GitResult {
  ok: boolean;
  stdout: string;
  /** What git said of a failure. */
  message: string;
}

/** Rejects only if the place's signal is aborted, which also ends git and its hooks. */
export function tryGit({ cwd, signal }: Place, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { input, maxBuffer = MOST_OUTPUT_BYTES } = options;
  const tag = randomUUID();
  // Reading must not take the index's lock from under a worker, and nothing may wait for a person.
  const unattended = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };
  const env = { ...process.env, ...unattended, ...options.env, [TAG]: tag };
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = execFile("git", args, { cwd, env, maxBuffer, timeout: TIMEOUT_MS }, (error, stdout, stderr) => {
      signal.removeEventListener("abort", stop);
      if (error && signal.aborted) return reject(signal.reason);
      const message = error ? stripControls(`${stderr}\n${stdout.slice(-2000)}`).trim() || error.message : "";
      resolve({ ok: !error, stdout, message });
    });
    // Git gets the time to remove its locks. The hook that it was running does not.
    const stop = (): void => void child.kill();
    signal.addEventListener("abort", stop);
    child.on("exit", () => child.killed && sweep(tag));
    // Git may exit without reading its input, and its exit code then says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Git's output without the last line break. Throws `unavailable` with git's message. */
export async function runGit(place: Place, args: string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, message } = await tryGit(place, args, options);
  if (!ok) throw new GoalError("unavailable", `git ${args[0]} failed: ${message}`);
  return stdout.replace(/\n$/, "");
}

export async function succeeds(place: Place, args: string[]): Promise<boolean> {
  return (await tryGit(place, args)).ok;
}

/** The names that a command lists. undefined if it fails, as outside a repository. */
export async function listed(place: Place, [command = "", ...args]: string[]): Promise<string[] | undefined> {
  const { ok, stdout } = await tryGit(place, [command, "-z", ...args]);
  return ok ? [...new Set(stdout.split("\0").filter(Boolean))] : undefined;
}
