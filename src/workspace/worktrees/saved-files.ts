// The ignored files that were made in a task's tree. No commit or snapshot holds them, so they are saved when it goes.
import { existsSync } from "node:fs";
import { cp, mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { uncancellable } from "../../controller/ports/workspace.ts";
import { within } from "../snapshots/names.ts";
import { installedFolderOf, isCache, looseFiles } from "./dependencies.ts";
import { ask } from "./git.ts";
import type { TreeRecord } from "./registry.ts";

const SAVED = "ignored-files";

/** Where the goal with this private folder has saved files, if it has any. */
export async function savedFiles(goalFolder: string): Promise<string | undefined> {
  const folder = join(goalFolder, SAVED);
  return existsSync(folder) ? folder : undefined;
}

async function move(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  // A rename fails from one disk to another.
  await rename(from, to).catch(() => cp(from, to, { recursive: true, verbatimSymlinks: true }));
}

/** Leaves out what can be had again: copies of the user's files, dependencies and caches. */
export async function saveIgnoredFiles({ name, root, copies, goalFolder }: TreeRecord): Promise<void> {
  const top = uncancellable(root);
  // A worker may have deleted the tree or its link to git, and then nothing says what is ignored.
  if (!goalFolder || !existsSync(join(root, ".git")) || !(await ask(top, ["rev-parse", "--git-dir"]))) return;
  const isCopy = within(copies);
  for (const file of await looseFiles(top)) {
    if (file.state !== "ignored" || isCopy(file.path) || installedFolderOf(root, file) || isCache(root, file)) continue;
    await move(join(root, file.path), join(goalFolder, SAVED, name, file.path));
  }
}
