// Shows, puts back and lays in a scratch tree the files that no snapshot holds.
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { OriginalTests } from "../../controller/ports/integrity.ts";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { shellWord } from "../../text/shell.ts";
import { inSlices } from "../snapshots/disk.ts";
import { attemptGit } from "../snapshots/repository.ts";
import { looksLikeSecret } from "../snapshots/rules.ts";
import { statOf } from "../worktrees/paths.ts";
import { withinBounds } from "./folder.ts";
import { isEnvironmentFile, isTest, languageOf } from "./kinds.ts";
import { store, storedPath } from "./store.ts";

const MOST_FILE_BYTES = 1024 * 1024;
const MOST_PATCHED_FILES = 20;
const MOST_COMMAND_CHARS = 200;
/** Long ago, so that `make` builds again what turns out to be generated. They differ, so that no cache mixes them up. */
const LAID_AT = { current: new Date("2001-01-01"), original: new Date("2000-01-01") };
const HOLDS_TOKENS = /^\.(npm|yarn)rc|^bunfig/;

/** The name of a stored content, and the file's mode. */
export type StoredFile = [name: string, mode: number];
/** By path, what a changed file is to be put back to. undefined for one that is to be left out. */
export type Originals = Map<string, StoredFile | undefined>;

export function read(place: SnapshotPlace, path: string): { content: Buffer | undefined; mode: number } | undefined {
  try {
    const stats = statSync(join(place.cwd, path));
    if (!stats.isFile()) return undefined;
    const content = stats.size > MOST_FILE_BYTES ? undefined : readFileSync(join(place.cwd, path));
    return { content, mode: stats.mode & 0o777 };
  } catch {
    // A file that cannot be read is none to a runner either.
    return undefined;
  }
}

async function patchOf(place: SnapshotPlace, path: string, name: string | undefined): Promise<string> {
  const now = read(place, path);
  const header = `--- ${name ? `a/${path}` : "/dev/null"}\n+++ ${now ? `b/${path}` : "/dev/null"}\n`;
  const isSecret = HOLDS_TOKENS.test(basename(path)) || isEnvironmentFile(path) || looksLikeSecret(path, now?.content);
  if (isSecret || (now && !now.content)) return header;
  const sides = [name ? storedPath(place, name) : "/dev/null", now ? join(place.cwd, path) : "/dev/null"];
  const args = ["diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--", ...sides];
  // A project outside git may be on a machine without it.
  const diff = await attemptGit(place, args).catch(() => place.signal.throwIfAborted());
  return header + (/^@@.*/ms.exec(diff?.stdout.toString() ?? "")?.[0] ?? "");
}

/** A long command goes into a script, so that the worker's feedback has room for all of it. */
function restoreCommand(place: SnapshotPlace, originals: Originals): string {
  const steps = [...originals].map(([path, original]) => {
    const [name, mode] = original ?? [];
    const file = shellWord(`./${path}`);
    if (!name) return `rm -f ${file}`;
    const copy = `cp ${shellWord(storedPath(place, name))} ${file} && chmod ${mode?.toString(8)} ${file}`;
    return `mkdir -p ${shellWord(`./${dirname(path)}`)} && rm -f ${file} && ${copy}`;
  });
  const command = steps.join(" && ");
  if (command.length <= MOST_COMMAND_CHARS) return command;
  const script = ["set -e", `cd ${shellWord(place.cwd)}`, ...steps, "echo Restored.\n"].join("\n");
  return `sh ${shellWord(storedPath(place, store(place, script)))}`;
}

function lay(target: string, from: string, mode: number | undefined, time: Date): void {
  rmSync(target, { force: true, recursive: true });
  if (mode === undefined) return;
  mkdirSync(dirname(target), { recursive: true });
  copyFileSync(from, target);
  chmodSync(target, mode);
  utimesSync(target, time, time);
}

/** A scratch tree gets no file from an ignored folder, so the `unchanged` tests are laid too. */
export async function describeOriginals(
  place: SnapshotPlace,
  originals: Originals,
  unchanged: string[],
  leftovers: string[],
): Promise<Omit<OriginalTests, "tree" | "paths">> {
  let ignoredPatch = "";
  for (const [path, original] of [...originals].slice(0, MOST_PATCHED_FILES)) {
    ignoredPatch += await patchOf(place, path, original?.[0]);
  }
  const layAsItIs = (scratchPath: string, path: string, time: Date): void =>
    lay(join(scratchPath, path), join(place.cwd, path), read(place, path)?.mode, time);
  // A compiled test may hold the very change that is to be left out.
  const isNoTest = (path: string): boolean => !(isTest(path) && languageOf(path));
  return {
    ignoredPaths: [...originals.keys()],
    ignoredPatch,
    ignoredRestoreCommand: restoreCommand(place, originals),
    layIgnored: (scratchPath, state) =>
      inSlices(place, new Set([...originals.keys(), ...unchanged]), (path) => {
        if (state === "current" || !originals.has(path)) return layAsItIs(scratchPath, path, LAID_AT[state]);
        const [name = "", mode] = originals.get(path) ?? [];
        lay(join(scratchPath, path), storedPath(place, name), mode, LAID_AT[state]);
      }),
    layLeftovers: (scratchPath) =>
      inSlices(place, withinBounds(place, leftovers.filter(isNoTest)), (path) => {
        if (!statOf(join(scratchPath, path))) layAsItIs(scratchPath, path, LAID_AT.original);
      }),
  };
}
