import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { CheckOptions } from "../../controller/ports/index.ts";
import { CHECK_TIMEOUT_SEC } from "../../goal/spec.ts";
import { kill, sweep, TAG } from "../../os/processes.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { Criterion, Finding } from "../../protocol/types.ts";
import { GO_PROGRESS, verboseGoFlags } from "./go-flags.ts";
import { saveLog } from "./logs.ts";
import { CheckOutput } from "./output.ts";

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

interface Ending {
  /** null unless the check exited by itself. */
  exitCode: number | null;
  status: string;
  durationMs: number;
}

interface TimeLimit {
  ms: number;
  status: string;
}

/** Runs each criterion's check in order. A server that one starts lives until the last has ended. */
export async function runChecks(
  shell: Shell,
  cwd: string,
  criteria: Criterion[],
  signal: AbortSignal,
  { logFolder, endBy = Infinity, rewrite = (text) => text, onStart, onEnd }: CheckOptions = {},
): Promise<Finding[]> {
  const children: ChildProcess[] = [];
  const findings: Finding[] = [];
  let isPastDeadline = false;
  const env = Object.fromEntries(Object.entries(shell.env).map(([name, value]) => [name, value && rewrite(value)]));
  try {
    for (const criterion of criteria) {
      const { id, timeoutSec = CHECK_TIMEOUT_SEC } = criterion;
      const check = rewrite(criterion.check ?? "");
      const goFlags = await verboseGoFlags(check, cwd, env);
      signal.throwIfAborted();
      if (isPastDeadline || Date.now() >= endBy) {
        findings.push({ id, by: "check", state: "unmet", evidence: "Not run: the goal's deadline ended the checks." });
        continue;
      }
      onStart?.(criterion);
      const tag = randomUUID();
      const child = spawn("/bin/sh", ["-c", GUARD, "check", ...shell.commandLine(check)], {
        cwd,
        env: { ...env, ...(goFlags && { GOFLAGS: goFlags }), [TAG]: tag },
        detached: true,
        stdio: ["ignore", "pipe", "ignore", "pipe"],
      });
      children.push(child);
      // A broken pipe must not end Pi. The exit code still decides.
      for (const stream of child.stdio ?? []) stream?.on("error", () => {});

      const timeout = { ms: timeoutSec * 1000, status: `Timed out after ${timeoutSec} seconds.` };
      const deadline = { ms: endBy - Date.now(), status: "The goal's deadline ended it." };
      const output = new CheckOutput(goFlags ? GO_PROGRESS : undefined);
      const ending = await endingOf(child, tag, output, deadline.ms < timeout.ms ? deadline : timeout, signal);
      // A timer can fire a moment before the clock shows its time.
      isPastDeadline = ending.status === deadline.status;
      const finding = findingOf(id, ending, output, logFolder);
      findings.push(finding);
      if (!signal.aborted) onEnd?.(finding);
    }
    signal.throwIfAborted();
    return findings;
  } finally {
    for (const stream of children.flatMap(({ stdio }) => stdio ?? [])) stream?.destroy();
  }
}

function findingOf(id: string, ending: Ending, output: CheckOutput, logFolder: string | undefined): Finding {
  const { exitCode, status, durationMs } = ending;
  const { evidence, tests, log: content } = output.end(status);
  const log = logFolder && saveLog(logFolder, content);
  const state = exitCode === 0 ? "met" : "unmet";
  return { id, by: "check", state, evidence, exitCode, durationMs, ...(log && { log }), ...(tests && { tests }) };
}

function endingOf(
  child: ChildProcess,
  tag: string,
  output: CheckOutput,
  limit: TimeLimit,
  signal: AbortSignal,
): Promise<Ending> {
  return new Promise((resolve, reject) => {
    const startedAt = performance.now();
    let isOutOfTime = false;
    const stop = (): void => {
      if (child.pid) kill(child.pid);
      sweep(tag);
    };
    const timer = setTimeout(() => {
      isOutOfTime = true;
      stop();
    }, limit.ms);
    const stopWatching = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
    };
    const read = (chunk: Buffer): void => output.add(chunk);
    signal.addEventListener("abort", stop);
    child.stdout?.on("data", read);
    child.on("error", (error) => {
      stopWatching();
      reject(
        new GoalError("unavailable", `A check could not be started; is the workspace still there? ${error.message}.`),
      );
    });
    child.on("exit", (code, exitSignal) => {
      stopWatching();
      const durationMs = Math.round(performance.now() - startedAt);
      const finish = (): void => {
        clearTimeout(drain);
        // The stream flows on, so that a server which the check left is never blocked by a full pipe.
        child.stdout?.off("data", read);
        if (isOutOfTime) resolve({ exitCode: null, status: limit.status, durationMs });
        else resolve({ exitCode: code, status: exitSignal ? `Ended by ${exitSignal}.` : `Exit ${code}.`, durationMs });
      };
      // Timers run before reads. After a busy spell, the summary may still be waiting in the pipe.
      const drain = setTimeout(() => setImmediate(finish), DRAIN_MS);
      if (child.stdout?.readableEnded) finish();
      else child.stdout?.once("end", finish);
    });
  });
}
