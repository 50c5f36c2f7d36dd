// Where worktrees lie, what git has registered of them, and what we remember of those that we made.
import { mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { createQueue } from "../../async/queue.ts";
import { replaceFile } from "../../os/atomic-write.ts";
import { digest } from "../../text/strings.ts";
import { ask, at, git, type Repository } from "./git.ts";
import { namesIn, statOf } from "./paths.ts";

/** Written before a tree is begun, so that what a crash leaves can be told from the user's own work. */
export interface TreeRecord {
  /** The branch, or a scratch tree's name. */
  name: string;
  root: string;
  isReady: boolean;
  tag: string;
  /** The commit at which we made the branch, if we did. */
  madeBranchAt?: string | undefined;
  /** The snapshot that was laid over it. */
  tree?: string | undefined;
  copies: string[];
  /** The private folder of the goal that keeps a scratch tree's ignored files, if one does. */
  goalFolder?: string | undefined;
  /** The process that uses a scratch tree. */
  user?: { pid: number; startTime: string | undefined };
}

export interface Registration {
  /** Git's folder for this worktree. */
  gitDir: string;
  root: string;
  branch: string | undefined;
}

/** `git worktree add` fails if it meets another worktree that is half made or half removed. */
const inTurn = createQueue();

const recordFolder = ({ commonDir }: Repository): string => join(commonDir, "goalctl-worktrees");
const recordFile = (repository: Repository, name: string): string =>
  join(recordFolder(repository), `${digest(name)}.json`);

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8").trimEnd();
  } catch {
    // Another process may remove its worktree at any moment.
    return "";
  }
}

export function records(repository: Repository): TreeRecord[] {
  const files = namesIn(recordFolder(repository)).filter((name) => name.endsWith(".json"));
  const texts = files.map((name) => textOf(join(recordFolder(repository), name)));
  return texts.filter(Boolean).map((text) => JSON.parse(text));
}

export function saveRecord(repository: Repository, record: TreeRecord): void {
  mkdirSync(recordFolder(repository), { recursive: true });
  replaceFile(recordFile(repository, record.name), JSON.stringify(record));
}

export function forgetRecord(repository: Repository, name: string): void {
  rmSync(recordFile(repository, name), { force: true });
}

/** Read from the files that gitrepository-layout describes, since git's own list fails on a half-made worktree. */
export function registrations({ commonDir }: Repository): Registration[] {
  return namesIn(join(commonDir, "worktrees")).map((name) => {
    const gitDir = join(commonDir, "worktrees", name);
    return {
      gitDir,
      root: dirname(resolve(gitDir, textOf(join(gitDir, "gitdir")))),
      branch: /^ref: refs\/heads\/(.*)/.exec(textOf(join(gitDir, "HEAD")))?.[1],
    };
  });
}

/** The git folder that the `.git` file in `root` names. */
export function gitDirNamedIn(root: string): string | undefined {
  const named = /^gitdir: (.*)/.exec(textOf(join(root, ".git")))?.[1];
  return named && resolve(root, named);
}

/** Does what `git worktree repair` does, which in git 2.30 gives up when both ends have moved. */
export function link(gitDir: string, root: string): void {
  writeFileSync(join(gitDir, "gitdir"), `${join(root, ".git")}\n`);
  writeFileSync(join(root, ".git"), `gitdir: ${gitDir}\n`);
}

/** The folder for this repository's worktrees. In a submodule it lies beside the top project. */
export async function homeOf(repository: Repository): Promise<{ folder: string; namePrefix: string }> {
  const { gitDir, commonDir } = repository;
  let main = repository.cwd;
  if (gitDir !== commonDir) {
    const configured = await ask(at(repository, commonDir), ["config", "--local", "core.worktree"]);
    main = configured ? resolve(commonDir, configured) : commonDir.replace(/\/\.git$/, "");
  }
  let top = main;
  for (;;) {
    const outer = await ask(at(repository, top), ["rev-parse", "--show-superproject-working-tree"]);
    if (!outer) return { folder: `${top}-worktrees`, namePrefix: top === main ? "" : `${basename(main)}-` };
    top = outer;
  }
}

/** Git takes names like these for its folders, and leaves one with no `gitdir` if it is killed early. */
function isLeftOf({ gitDir }: Registration, root: string): boolean {
  return basename(gitDir) === basename(root) && !textOf(join(gitDir, "gitdir"));
}

/** Makes git forget the worktree at `root`. `git worktree prune` would also forget the user's unmounted ones. */
export async function unregister(repository: Repository, root: string): Promise<void> {
  for (const entry of registrations(repository)) {
    if (entry.root === root || isLeftOf(entry, root))
      await inTurn(() => rm(entry.gitDir, { recursive: true, force: true }));
  }
}

/** Deletes a work tree whatever it holds, and the folder around it if that is then empty. */
export async function destroy(repository: Repository, root: string): Promise<void> {
  if (statOf(root)) await rm(root, { recursive: true, force: true, maxRetries: 3 });
  await unregister(repository, root);
  try {
    if (dirname(root).endsWith("-worktrees")) rmdirSync(dirname(root));
  } catch {
    // Other worktrees are in it.
  }
}

export async function register(repository: Repository, root: string, what: string[]): Promise<void> {
  await inTurn(() => git(repository, ["worktree", "add", "--quiet", "--no-checkout", root, ...what]));
}
