import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { plain } from "../protocol/text.ts";
import { sweep, TAG } from "../workers/processes.ts";

/** Commit hooks may run a test suite. */
const TIMEOUT_MS = 600_000;
const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;

export interface GitResult {
  ok: boolean;
  stdout: string;
  /** What git said of a failure. */
  message: string;
}

export function attempt(
  cwd: string,
  args: string[],
  { maxBuffer = MOST_OUTPUT_BYTES, signal }: { maxBuffer?: number; signal?: AbortSignal } = {},
): Promise<GitResult> {
  const tag = randomUUID();
  // Reading must not take the index's lock from under a worker, and nothing may wait for a person.
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true", [TAG]: tag };
  return new Promise((resolve) => {
    signal?.throwIfAborted();
    const child = execFile("git", args, { cwd, env, maxBuffer, timeout: TIMEOUT_MS }, (error, stdout, stderr) => {
      signal?.removeEventListener("abort", stop);
      resolve({
        ok: !error,
        stdout,
        message: error ? plain(`${stderr}\n${stdout.slice(-2000)}`).trim() || error.message : "",
      });
    });
    // Git gets the time to remove its locks. The hook that it was running does not.
    const stop = (): void => void child.kill();
    signal?.addEventListener("abort", stop);
    child.on("exit", () => child.killed && sweep(tag));
    child.stdin?.destroy();
  });
}

/** Its output without the last line break. Throws git's message. */
export async function run(cwd: string, ...args: string[]): Promise<string> {
  const { ok, stdout, message } = await attempt(cwd, args);
  if (!ok) throw new Error(`git ${args[0]} failed: ${message}`);
  return stdout.replace(/\n$/, "");
}

export async function succeeds(cwd: string, ...args: string[]): Promise<boolean> {
  return (await attempt(cwd, args)).ok;
}

/** The names that a command lists. undefined if it fails, as outside a repository. */
export async function listed(cwd: string, command: string, ...args: string[]): Promise<string[] | undefined> {
  const { ok, stdout } = await attempt(cwd, [command, "-z", ...args]);
  return ok ? [...new Set(stdout.split("\0").filter(Boolean))] : undefined;
}
