// Git without the repository's hooks, and the few facts about a repository that everything here starts from.
import { realpathSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import type { GitOptions } from "../git/run.ts";
import { encodeName, records } from "../snapshots/names.ts";
import { attemptGit, git as gitBytes, type Repository as WorkTree } from "../snapshots/repository.ts";

export interface Repository extends WorkTree {
  /** The git folder that all its worktrees share. */
  commonDir: string;
}

const withoutLastBreak = (output: Buffer): string => output.toString().replace(/\n$/, "");

export async function git(place: Place, args: string[], options?: GitOptions): Promise<string> {
  return withoutLastBreak(await gitBytes(place, args, options));
}

/** The records that a command prints with `-z`. */
export async function list(place: Place, [command = "", ...args]: string[], options?: GitOptions): Promise<string[]> {
  return records(await gitBytes(place, [command, "-z", ...args], options));
}

/** Git's answer, or undefined where a failure means that there is none. */
export async function ask(place: Place, args: string[]): Promise<string | undefined> {
  const { ok, stdout } = await attemptGit(place, args);
  return ok ? withoutLastBreak(stdout) : undefined;
}

export function at({ signal }: Place, cwd: string): Place {
  return { cwd, signal };
}

export function toNul(items: string[]): Buffer {
  return Buffer.concat(items.map((item) => encodeName(`${item}\0`)));
}

export async function repositoryOf(place: Place): Promise<Repository> {
  const questions = [
    "--show-object-format",
    "--show-toplevel",
    "--absolute-git-dir",
    "--git-common-dir",
    "--show-prefix",
  ];
  const answers = await git(place, ["rev-parse", ...questions]);
  const [hash = "", top = "", gitDir = "", commonDir = "", prefix = ""] = answers.split("\n");
  return {
    ...at(place, top),
    subfolder: prefix.slice(0, -1),
    hash,
    gitDir: realpathSync(gitDir),
    commonDir: realpathSync(resolve(top, prefix, commonDir)),
  };
}

/** Until the index is refreshed, git takes every file that it did not write itself for changed. */
export async function refreshIndex(place: Place): Promise<void> {
  await attemptGit(place, ["update-index", "-q", "--unmerged", "--refresh"]);
}

export function commitOf(place: Place, revision: string): Promise<string | undefined> {
  return ask(place, ["rev-parse", "--quiet", "--verify", `${revision}^{commit}`]);
}

export function treeOf(place: Place, revision: string): Promise<string> {
  return git(place, ["rev-parse", "--verify", `${revision}^{tree}`]);
}

export async function isAncestor(place: Place, commit: string, of: string): Promise<boolean> {
  return (await attemptGit(place, ["merge-base", "--is-ancestor", commit, of])).ok;
}

export async function inTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "goalctl-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
