import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { CHECK_TIMEOUT_SEC } from "../../goal/spec.ts";
import { kill, sweep, TAG } from "../../os/processes.ts";
import type { Criterion, Finding } from "../../protocol/types.ts";
import { EVIDENCE_CHARS, stripControls, truncate } from "../../text/strings.ts";

const TAIL_BYTES = 16 * 1024;
/** How long to read on after the exit, when a background child keeps the pipe open. */
const DRAIN_MS = 50;

/**
 * Runs its arguments with both outputs on one pipe. A watcher ends the check's whole session once
 * descriptor 3 closes, which happens after the last check, and also if Pi is killed. Only a
 * daemon, which leaves the session on purpose, lives on.
 */
const GUARD = '(read -r _ <&3; nice pkill -KILL -s 0; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 2>&1 3<&-';

export interface Shell {
  commandLine(command: string): string[];
  env: NodeJS.ProcessEnv;
}

/** Runs each criterion's check in order. A server that one starts lives until the last has ended. */
export async function runChecks(
  shell: Shell,
  cwd: string,
  criteria: Criterion[],
  signal: AbortSignal,
): Promise<Finding[]> {
  const children: ChildProcess[] = [];
  const findings: Finding[] = [];
  try {
    for (const { id, check = "", timeoutSec = CHECK_TIMEOUT_SEC } of criteria) {
      signal.throwIfAborted();
      const tag = randomUUID();
      const child = spawn("/bin/sh", ["-c", GUARD, "check", ...shell.commandLine(check)], {
        cwd,
        env: { ...shell.env, [TAG]: tag },
        detached: true,
        stdio: ["ignore", "pipe", "ignore", "pipe"],
      });
      children.push(child);
      // A broken pipe must not end Pi. The exit code still decides.
      for (const stream of child.stdio ?? []) stream?.on("error", () => {});
      findings.push({ id, by: "check", ...(await outcomeOf(child, tag, timeoutSec, signal)) });
    }
    signal.throwIfAborted();
    return findings;
  } finally {
    for (const stream of children.flatMap(({ stdio }) => stdio ?? [])) stream?.destroy();
  }
}

function outcomeOf(
  child: ChildProcess,
  tag: string,
  timeoutSec: number,
  signal: AbortSignal,
): Promise<Pick<Finding, "state" | "evidence">> {
  return new Promise((resolve, reject) => {
    let tail: Buffer = Buffer.alloc(0);
    let bytes = 0;
    let timedOut = false;
    const stop = (): void => {
      if (child.pid) kill(child.pid);
      sweep(tag);
    };
    const timer = setTimeout(() => {
      timedOut = true;
      stop();
    }, timeoutSec * 1000);
    const stopWatching = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
    };
    signal.addEventListener("abort", stop);
    child.stdout?.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      tail = (chunk.length >= TAIL_BYTES ? chunk : Buffer.concat([tail, chunk])).subarray(-TAIL_BYTES);
    });
    child.on("error", (error) => {
      stopWatching();
      reject(new Error(`A check could not be started; is the workspace still there? ${error.message}.`));
    });
    child.on("exit", (code, exitSignal) => {
      stopWatching();
      const finish = (): void => {
        clearTimeout(drain);
        const status = timedOut
          ? `Timed out after ${timeoutSec} seconds.`
          : exitSignal
            ? `Ended by ${exitSignal}.`
            : `Exit ${code}.`;
        const head = bytes > TAIL_BYTES ? `${status} It wrote ${bytes} bytes.` : status;
        const output = truncate(stripControls(tail.toString()).trimEnd(), EVIDENCE_CHARS - head.length - 1, 0);
        resolve({ state: code === 0 && !timedOut ? "met" : "unmet", evidence: output ? `${head}\n${output}` : head });
      };
      const drain = setTimeout(finish, DRAIN_MS);
      if (child.stdout?.readableEnded) finish();
      else child.stdout?.once("end", finish);
    });
  });
}
