// Sends the user's checkout to the remote, as the snapshot that a goal starts from.
import { closeSync, copyFileSync, existsSync, lstatSync, openSync, readSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import { UsageError } from "../../text/options.ts";
import { listed, runGit, tryGit } from "../../workspace/git/run.ts";
import { looksLikeSecret, SECRET_HEAD_BYTES } from "../../workspace/snapshots/index.ts";
import { inTemporaryFolder } from "../../workspace/worktrees/git.ts";
import type { GoalOrder } from "./contract.ts";
import { carrierOf } from "./remote.ts";

async function ask(place: Place, ...args: string[]): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(place, args);
  return ok ? stdout.replace(/\n$/, "") : undefined;
}

/** The URL to push to, and the same for the workers: without a password or token, which would enter the history. */
export async function urlsOf(place: Place, name: string): Promise<{ own: string; shared: string } | undefined> {
  const url = await ask(place, "remote", "get-url", "--push", "--", name);
  if (url === undefined) return undefined;
  const isPath = !/^[^/]+:/.test(url);
  const own = isPath ? resolve((await ask(place, "rev-parse", "--show-toplevel")) ?? place.cwd, url) : url;
  return { own, shared: own.replace(/^(https?:\/\/)[^/]*@/i, "$1") };
}

export async function placeInRepository(place: Place): Promise<Pick<GoalOrder, "folder" | "author">> {
  const [name, email] = [await ask(place, "config", "user.name"), await ask(place, "config", "user.email")];
  return {
    folder: await ask(place, "rev-parse", "--show-prefix"),
    author: name && email ? { name, email } : undefined,
  };
}

function isSecret(file: string): boolean {
  if (!lstatSync(file).isFile()) return looksLikeSecret(file);
  const [descriptor, head] = [openSync(file, "r"), Buffer.alloc(SECRET_HEAD_BYTES)];
  try {
    return looksLikeSecret(file, head.subarray(0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

/** A secret travels only if it is named in full, and never because it lies in a folder or fits a pattern. */
async function sortUntracked(place: Place, include: string[]): Promise<{ sent: string[]; leftOut: string[] }> {
  const untracked = async (pattern: string): Promise<string[]> =>
    (await listed(place, ["ls-files", "--others", "--exclude-standard", "--", pattern])) ?? [];
  const sent = new Set<string>();
  for (const pattern of include) {
    const paths = await untracked(pattern);
    if (paths.length === 0) {
      throw new UsageError(
        `--include ${JSON.stringify(pattern)} names no untracked file. Tracked files always travel, and ignored ones never do.`,
      );
    }
    for (const path of paths) {
      const file = resolve(place.cwd, path);
      const isNestedRepository = path.endsWith("/");
      if (!isNestedRepository && (file === resolve(place.cwd, pattern) || !isSecret(file))) sent.add(path);
    }
  }
  return { sent: [...sent], leftOut: (await untracked(":/")).filter((path) => !sent.has(path)) };
}

/** A worker clones a submodule from its own remote, so only its commit travels. */
async function editedSubmodules(place: Place): Promise<string[]> {
  const status = await listed(place, ["status", "--porcelain=v2", "--untracked-files=normal", "--no-renames"]);
  return (status ?? []).flatMap((line) => /^1 .. S.(?:M.|.U)(?: \S+){5} (.*)$/s.exec(line)?.[1] ?? []);
}

/** The tracked files as they are on disk, and `untracked`. The user's index stays as it is. */
function treeWith(place: Place, untracked: string[]): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    const index = resolve(place.cwd, await runGit(place, ["rev-parse", "--git-path", "index"]));
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    if (existsSync(index)) copyFileSync(index, env.GIT_INDEX_FILE);
    // Git tells a file that changed just after it was staged by the index's own time.
    if (existsSync(index)) utimesSync(env.GIT_INDEX_FILE, new Date(), lstatSync(index).mtime);
    await runGit(place, ["add", "--update"], { env });
    await runGit(place, ["update-index", "--add", "-z", "--stdin"], {
      env,
      input: untracked.map((path) => `${path}\0`).join(""),
    });
    return runGit(place, ["write-tree"], { env });
  });
}

/** A commit on top of HEAD with the uncommitted work, or on top of `base` with none. */
export async function startingSnapshot(
  place: Place,
  { include, base }: { include: string[]; base: string | undefined },
): Promise<{ commit: string; leftOut: string[]; submodules: string[] }> {
  if (base !== undefined && include.length > 0) throw new UsageError("--include does not go with --base.");
  const head = await ask(place, "rev-parse", "--quiet", "--verify", "--end-of-options", `${base ?? "HEAD"}^{commit}`);
  if (!head)
    throw new UsageError(base ? `${JSON.stringify(base)} is not a revision.` : "The repository has no commit.");
  const { sent, leftOut } = base === undefined ? await sortUntracked(place, include) : { sent: [], leftOut: [] };
  const tree = base === undefined ? await treeWith(place, sent) : `${head}^{tree}`;
  const submodules = base === undefined ? await editedSubmodules(place) : [];
  return { commit: await carrierOf(place, tree, "A goal's start", head), leftOut, submodules };
}
