import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import type { Place } from "../../controller/ports/workspace.ts";
import { sweep, TAG } from "../../os/processes.ts";
import { GoalError } from "../../protocol/errors.ts";
import { stripControls } from "../../text/strings.ts";

/** Commit hooks may run a test suite. */
const TIMEOUT_MS = 600_000;
const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;
const MOST_MESSAGE_CHARS = 1024 * 1024;

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
  maxBuffer?: number;
  /** Settings for this run alone, each as `name=value`. */
  config?: string[];
  /** Takes the output as it comes, which is then not kept. If it throws, git is ended and the call rejects. */
  onOutput?: (chunk: Buffer) => void;
}

export interface GitResult<Output = string> {
  ok: boolean;
  stdout: Output;
  /** What git said of a failure. */
  message: string;
}

/** Rejects if the place's signal is aborted, which also ends git and its hooks. A failure of git's is a result. */
export function tryGitBytes(place: Place, args: string[], options: GitOptions = {}): Promise<GitResult<Buffer>> {
  const { cwd, signal } = place;
  const { input, maxBuffer = MOST_OUTPUT_BYTES, config = [], onOutput } = options;
  const tag = randomUUID();
  // Reading must not take the index's lock from under a worker, and nothing may wait for a person.
  const unattended = { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };
  const env = { ...process.env, ...unattended, ...options.env, [TAG]: tag };
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn("git", [...config.flatMap((setting) => ["-c", setting]), ...args], { cwd, env });
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    let fault = "";
    let thrown: unknown;

    // Git gets the time to remove its locks. The hook that it was running does not.
    const stop = (why: string): void => {
      fault ||= why;
      child.kill();
      child.stdout?.destroy();
      child.stderr?.destroy();
    };
    const abort = (): void => stop("It was stopped.");
    const timer = setTimeout(stop, TIMEOUT_MS, `It did not end within ${TIMEOUT_MS / 1000} seconds.`);
    signal.addEventListener("abort", abort);

    const collect = (chunk: Buffer): void => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBuffer) stop("It printed too much.");
    };
    child.stdout?.on("data", (chunk: Buffer) => {
      try {
        (onOutput ?? collect)(chunk);
      } catch (error) {
        thrown ??= error;
        abort();
      }
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-MOST_MESSAGE_CHARS);
    });
    child.on("error", (error) => {
      fault = existsSync(cwd) ? error.message : `The folder ${cwd} does not exist.`;
    });
    child.on("exit", () => child.killed && sweep(tag));
    child.on("close", (code, endedBy) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      const ok = code === 0 && !fault;
      if (!ok && signal.aborted) return reject(signal.reason);
      if (thrown) return reject(thrown);
      const stdout = Buffer.concat(chunks, Math.min(size, maxBuffer));
      if (ok) return resolve({ ok, stdout, message: "" });
      const said = stripControls(`${stderr}\n${stdout.subarray(-2000)}\n${fault}`).trim();
      resolve({ ok, stdout, message: said || `It ended with ${endedBy ?? `exit code ${code}`}.` });
    });
    // Git may exit without reading its input, and its exit code then says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function tryGit(place: Place, args: string[], options?: GitOptions): Promise<GitResult> {
  const result = await tryGitBytes(place, args, options);
  return { ...result, stdout: result.stdout.toString() };
}

/** Throws `unavailable` with git's message. */
export async function runGitBytes(place: Place, args: string[], options?: GitOptions): Promise<Buffer> {
  const { ok, stdout, message } = await tryGitBytes(place, args, options);
  if (!ok) throw new GoalError("unavailable", `git ${args[0]} failed: ${message}`);
  return stdout;
}

/** Git's output without the last line break. Throws `unavailable` with git's message. */
export async function runGit(place: Place, args: string[], options?: GitOptions): Promise<string> {
  return (await runGitBytes(place, args, options)).toString().replace(/\n$/, "");
}

export async function succeeds(place: Place, args: string[]): Promise<boolean> {
  return (await tryGit(place, args)).ok;
}

/** The names that a command lists. undefined if it fails, as outside a repository. */
export async function listed(place: Place, [command = "", ...args]: string[]): Promise<string[] | undefined> {
  const { ok, stdout } = await tryGit(place, [command, "-z", ...args]);
  return ok ? [...new Set(stdout.split("\0").filter(Boolean))] : undefined;
}
