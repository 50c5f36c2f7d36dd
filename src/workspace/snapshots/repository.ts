// Where a repository is, and how snapshots run git in it.
import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import type { Place } from "../../controller/ports/workspace.ts";
import { GoalError } from "../../protocol/errors.ts";
import { type GitOptions, type GitResult, runGitBytes, tryGitBytes } from "../git/run.ts";
import { RecentMap } from "./recent-map.ts";

/** Its `cwd` is the root of the work tree. Paths in this folder's modules start there, unless they say otherwise. */
export interface Repository extends Place {
  /** The caller's folder, from the root. */
  subfolder: string;
  /** "sha1" or "sha256". */
  hash: string;
  gitDir: string;
}

/** The trees that a goal's refs point at. */
class Kept extends Set<string> {
  /** The last ref that this process made. A goal's refs go all together, so while it exists the others do. */
  newestRef: string | undefined;
}

export interface GoalRepository extends Repository {
  refs: string;
  kept: Kept;
  /** Where the goal keeps what belongs to its snapshots. */
  store: string;
  /** The folder whose changes count. */
  scope: string;
}

/** More than the goals and tasks that one process works on at once. */
export const MOST_REMEMBERED = 32;
/** Git reads each ref to list them, and a long goal has thousands. */
const keptByGoal = new RecentMap<Kept>(MOST_REMEMBERED);

const CONFIG = ["core.hooksPath=/dev/null", "core.fsmonitor=", "core.logAllRefUpdates=false"];
const ENV = {
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_DIFF_OPTS: undefined,
};

function withoutHooks(options: GitOptions = {}): GitOptions {
  return { ...options, config: [...CONFIG, ...(options.config ?? [])], env: { ...ENV, ...options.env } };
}

export function git(place: Place, args: string[], options?: GitOptions): Promise<Buffer> {
  return runGitBytes(place, args, withoutHooks(options));
}

export function attemptGit(place: Place, args: string[], options?: GitOptions): Promise<GitResult<Buffer>> {
  return tryGitBytes(place, args, withoutHooks(options));
}

export function lines(output: Buffer): string[] {
  return output.toString().split("\n").slice(0, -1);
}

export function refsOf(key: string): string {
  return `refs/goalctl/${key}/`;
}

/** One run of git tells where the repository is, and what `revisions` point at. A failure gives git's message. */
async function inspect(place: Place, ...revisions: string[]): Promise<(Repository & { ids: string[] }) | string> {
  const questions = ["--is-inside-work-tree", "--show-object-format", "--show-cdup"];
  const args = ["rev-parse", ...questions, ...revisions, "--absolute-git-dir"];
  const { ok, stdout, message } = await attemptGit(place, args);
  const [isInside, hash = "", up = "", ...rest] = lines(stdout);
  if (!ok || isInside !== "true") return message;
  const here = realpathSync.native(place.cwd);
  const cwd = resolve(here, up);
  const pathStart = rest.findIndex((line) => line.startsWith("/"));
  const gitDir = rest.slice(pathStart).join("\n");
  return { cwd, signal: place.signal, subfolder: relative(cwd, here), hash, gitDir, ids: rest.slice(0, pathStart) };
}

export async function findRepository(place: Place): Promise<Repository | undefined> {
  const found = await inspect(place);
  return typeof found === "string" ? undefined : found;
}

/** The repository whose root is `folder`. undefined for a submodule that is not initialised. */
export async function repositoryAt(outer: Place, folder: string): Promise<Repository | undefined> {
  const cwd = resolve(outer.cwd, folder);
  const found = await findRepository({ cwd, signal: outer.signal });
  return found?.cwd === cwd ? found : undefined;
}

export function scopeOf(place: SnapshotPlace, { subfolder }: Repository): string {
  return place.coversRepository ? "" : subfolder;
}

/** Reads the goal's refs into `kept` anew. */
export async function listKept(place: Place, refs: string, kept: Kept): Promise<Repository> {
  const found = await inspect(place, `--glob=${refs}*`);
  kept.clear();
  kept.newestRef = undefined;
  if (typeof found === "string") {
    throw new GoalError(
      "unavailable",
      `Snapshots need a git work tree, and ${place.cwd} is not in one. ${found}`.trim(),
    );
  }
  for (const id of found.ids) kept.add(id);
  return found;
}

export async function openRepository(place: SnapshotPlace): Promise<GoalRepository> {
  const refs = refsOf(place.owner.key);
  const kept = keptByGoal.get(place.owner.folder) ?? new Kept();
  keptByGoal.set(place.owner.folder, kept);
  const intact = kept.newestRef ? await inspect(place, kept.newestRef) : "";
  const found = typeof intact === "string" ? await listKept(place, refs, kept) : intact;
  return { ...found, refs, kept, store: resolve(place.owner.folder, "snapshots"), scope: scopeOf(place, found) };
}

/** Keeps `tree` from `git gc`. */
export async function keep(repository: GoalRepository, tree: string): Promise<void> {
  if (repository.kept.has(tree)) return;
  // No name is used twice, so the lock that a killed git leaves is in nobody's way.
  const ref = `${repository.refs}${tree}-${randomBytes(4).toString("hex")}`;
  await git(repository, ["update-ref", ref, tree]);
  repository.kept.add(tree);
  repository.kept.newestRef = ref;
}

/** The full id of what `revision` names, or undefined. */
export async function objectNamed(place: Place, revision: string): Promise<string | undefined> {
  const { ok, stdout } = await attemptGit(place, ["rev-parse", "--quiet", "--verify", revision]);
  return ok ? lines(stdout)[0] : undefined;
}

/** A path from the root, as the caller names it. */
export function toCaller({ subfolder }: Repository, path: string): string {
  return subfolder ? relative(`/${subfolder}`, `/${path}`) || "." : path;
}

/** The caller's paths from the root. One that leaves the work tree, or enters git's own folder, is refused. */
export function fromCaller({ cwd, subfolder }: Repository, paths: string[]): string[] {
  return paths.map((given) => {
    const path = relative(cwd, resolve(cwd, subfolder, given));
    if (/^\.\.(\/|$)|(^|\/)\.git(\/|$)|\0/i.test(path)) {
      throw new GoalError("unavailable", `${JSON.stringify(given)} is not a path in the work tree ${cwd}.`);
    }
    return path;
  });
}
