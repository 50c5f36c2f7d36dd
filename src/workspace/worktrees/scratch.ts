import { randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import type { Scratch } from "../../controller/ports/worktrees.ts";
import { startTimeOf, sweep } from "../../os/processes.ts";
import { copyPaths } from "./copy.ts";
import { at, commitOf, git, type Repository, repositoryOf } from "./git.ts";
import { replacePath, statOf } from "./paths.ts";
import { prepare, sourceOf } from "./prepare.ts";
import { lay, rawGit } from "./raw.ts";
import {
  destroy,
  forgetRecord,
  gitDirNamedIn,
  homeOf,
  records,
  register,
  saveRecord,
  type TreeRecord,
} from "./registry.ts";
import { saveIgnoredFiles } from "./saved-files.ts";

/** Where bundlers and test runners keep compiled code. */
const CACHES_IN_NODE_MODULES = [".cache", ".vite", ".vitest"];
const NOBODY = {
  GIT_AUTHOR_NAME: "goalctl",
  GIT_AUTHOR_EMAIL: "",
  GIT_COMMITTER_NAME: "goalctl",
  GIT_COMMITTER_EMAIL: "",
};

async function discard(repository: Repository, record: TreeRecord): Promise<void> {
  // A tree that cannot be read must still go, or it would stand in the way of every later one.
  await saveIgnoredFiles(record).catch(() => {});
  await destroy(repository, record.root);
  forgetRecord(repository, record.name);
}

/** Removes the scratch trees of processes that have ended. */
export async function discardAbandoned(repository: Repository): Promise<void> {
  for (const record of records(repository)) {
    if (!record.user || startTimeOf(record.user.pid) === record.user.startTime) continue;
    sweep(record.tag);
    await discard(repository, record);
  }
}

/** Beside the project, where files can be cloned, unless the user may not write there. */
async function scratchHome(repository: Repository): Promise<string> {
  const { folder } = await homeOf(repository);
  try {
    accessSync(existsSync(folder) ? folder : dirname(folder), constants.W_OK);
    return existsSync(folder) ? realpathSync(folder) : folder;
  } catch {
    return realpathSync(tmpdir());
  }
}

/** A worktree needs a commit, and a new repository has none. */
async function startingCommit(repository: Repository, tree: string): Promise<string> {
  const head = await commitOf(repository, "HEAD");
  return head ?? git(repository, ["commit-tree", "--no-gpg-sign", "-m", "Scratch", tree], { env: NOBODY });
}

async function fill(
  place: Place,
  repository: Repository,
  record: TreeRecord,
  tree: string,
  copy?: string[],
  goalFolder?: string,
): Promise<Scratch> {
  const { root, tag } = record;
  const top = at(place, root);
  await register(repository, root, ["--detach", await startingCommit(repository, tree)]);
  const raw = await rawGit(repository, join(gitDirNamedIn(root) ?? root, "goalctl-raw"), root);
  const source = sourceOf(place, repository, tag);
  const copies = await prepare(top, { source, copy, writeFiles: () => lay(raw, tree) });
  const filled = { ...record, copies, goalFolder };
  saveRecord(repository, filled);
  const folders = new Set(copies.filter((path) => statOf(join(root, path))?.isDirectory()));
  const spared = [...folders].map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, "\\$&")}`);
  const path = join(root, repository.subfolder);
  mkdirSync(path, { recursive: true });

  return {
    path,
    rewrite: (text) => replacePath(text, source.names, root),
    remove: () => discard(repository, filled),
    async switchTo(next) {
      await lay(raw, next);
      await raw(["clean", "-ffdxq", ...spared]);
      for (const folder of [...folders].filter((name) => basename(name) === "node_modules")) {
        for (const cache of CACHES_IN_NODE_MODULES)
          await rm(join(root, folder, cache), { recursive: true, force: true });
      }
      await copyPaths(
        top,
        source,
        copies.filter((name) => !statOf(join(root, name))),
      );
      mkdirSync(path, { recursive: true });
    },
  };
}

export async function scratch(place: Place, tree: string, copy?: string[], goalFolder?: string): Promise<Scratch> {
  const repository = await repositoryOf(place);
  await discardAbandoned(repository);
  const tag = randomUUID();
  const name = `scratch-${tag.slice(0, 8)}`;
  const user = { pid: process.pid, startTime: startTimeOf(process.pid) };
  const record = { name, root: join(await scratchHome(repository), name), isReady: false, tag, copies: [], user };
  saveRecord(repository, record);
  try {
    return await fill(place, repository, record, tree, copy, goalFolder);
  } catch (error) {
    await discard(repository, record);
    throw error;
  }
}
