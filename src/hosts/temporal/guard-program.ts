// Runs beside a worker as a process of its own, so that it acts even if the worker is frozen or killed.
import { createInterface } from "node:readline";
import type { Word } from "./guard.ts";
import { endProcessesIn, removeClone } from "./leftovers.ts";

const LONGEST_SILENCE_MS = 5000;

/** By a clone's folder, what calls off the measures that are due if nothing more is heard of it. */
const watched = new Map<string, () => void>();

/** Pi admits every model request of its goal, so none begins while it is stopped. */
function signalGroup(pi: number | undefined, signal: "SIGSTOP" | "SIGCONT"): void {
  try {
    if (pi) process.kill(-pi, signal);
  } catch {
    // It has ended.
  }
}

function watch({ root, pi, timeoutMs }: Word): () => void {
  let isHeld = false;
  const holdPi = (): void => {
    isHeld = true;
    signalGroup(pi, "SIGSTOP");
  };
  const hold = setTimeout(holdPi, Math.min(LONGEST_SILENCE_MS, timeoutMs / 2));
  const end = setTimeout(endProcessesIn, timeoutMs, root);
  return () => {
    clearTimeout(hold);
    clearTimeout(end);
    if (isHeld) signalGroup(pi, "SIGCONT");
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const word: Word = JSON.parse(line);
  watched.get(word.root)?.();
  if (word.isOver) watched.delete(word.root);
  else watched.set(word.root, watch(word));
}
// The worker is gone.
await Promise.allSettled([...watched.keys()].map(removeClone));
process.exit();
