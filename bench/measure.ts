import { type GoalClient, type GoalSpec, start } from "../clients/typescript/index.ts";
import { type PiProcess, spawnPi } from "../clients/typescript/pi-connection.ts";
import { bash, createWorkspace, type Responder, type Workspace, type WorkspaceOptions } from "../src/testing/index.ts";

/** A goal that never ends by itself. */
export const ENDLESS = {
  objective:
    "Port the importer to streams, keep its public interface as it is, and make every one of its tests pass".slice(
      0,
      100,
    ),
  criteria: [{ text: "The tests pass", check: "echo 1 failed; exit 1" }],
  limits: { attempts: null, noProgress: null, turns: null, costUsd: null },
} satisfies GoalSpec;

export const forAttempts = (attempts: number, more: Partial<GoalSpec> = {}): GoalSpec => ({
  ...ENDLESS,
  ...more,
  limits: { ...ENDLESS.limits, attempts },
});

/** Each attempt is one bash call and one reply. */
export const oneCallOneReply: Responder = ({ body }) =>
  body.messages.at(-1)?.role === "tool" ? "Still failing." : bash("true");

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function timed(action: () => unknown): Promise<number> {
  const began = performance.now();
  await action();
  return performance.now() - began;
}

/** The median of each sampler. They take turns, so that a slow moment of the machine hits them alike. */
export async function inTurns(rounds: number, ...samplers: (() => Promise<number>)[]): Promise<number[]> {
  const samples = samplers.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, sample] of samplers.entries()) samples[index]?.push(await sample());
  }
  // The first round warms the caches.
  return samples.map((values) => median(values.slice(1)));
}

export async function inWorkspace<T>(options: WorkspaceOptions, use: (space: Workspace) => Promise<T>): Promise<T> {
  const space = await createWorkspace(options);
  try {
    return await use(space);
  } finally {
    await space.close();
  }
}

export function barePi({ pi, cwd, env }: Workspace, ...args: string[]): PiProcess {
  return spawnPi([...pi.command, "--mode", "rpc", ...args], { cwd, env });
}

export function goalPi({ pi, cwd, env }: Workspace, ...args: string[]): Promise<GoalClient> {
  return start({ command: pi.command, loadExtension: true, args, cwd, env });
}

export const ms = (value: number): string => `${Number(value.toPrecision(3))} ms`;

export function table(...headings: string[]): void {
  console.log(`\n| ${headings.join(" | ")} |\n|${"---|".repeat(headings.length)}`);
}

export function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function target(name: string, value: number, most: number, detail = "", unit = ""): void {
  const shown = unit ? value.toFixed(2) : Math.round(value);
  row(name, `${shown}${unit}${detail && ` (${detail})`}`, `≤ ${most}${unit}`, value <= most ? "holds" : "MISSED");
}

export function ratio(name: string, value: number, baseline: number, most: number): void {
  target(name, value / baseline, most, `${ms(value)} / ${ms(baseline)}`, "×");
}

export function countOf(option: string, given: string): number {
  if (!/^[1-9]\d*$/.test(given)) throw new Error(`--${option} takes a whole number above 0.`);
  return Number(given);
}
