// Gives files on disk the bytes and modes that they have in a snapshot.
import * as fs from "node:fs";
import { join } from "node:path";
import { OWNER_ONLY } from "../../os/atomic-write.ts";
import { existingTree } from "./changes.ts";
import { Disk } from "./disk.ts";
import { narrowedTo, within } from "./names.ts";
import { type Entry, entriesOf, idOf, MODE, streamBlobs } from "./objects.ts";
import { replaceFiles } from "./replace-files.ts";
import type { GoalRepository } from "./repository.ts";
import { secretFile, secretsOf } from "./secrets.ts";

export interface RestorePlan {
  removals: string[];
  files: [string, Entry][];
}

/** A path that is a folder in `tree` stands for the files that it has there. */
export async function planRestore(repository: GoalRepository, tree: string, paths: string[]): Promise<RestorePlan> {
  const entries = await entriesOf(repository, await existingTree(repository, tree), narrowedTo(paths));
  const isWanted = within(paths);
  return {
    removals: paths.filter((path) => path !== "" && !entries.has(path)),
    files: [...entries].filter(([path, { mode }]) => isWanted(path) && mode !== MODE.submodule),
  };
}

/** Git knows only whether a file is executable, so the other permissions stay as the file has them now. */
function applyMode(draft: string, mode: string, current: fs.BigIntStats | undefined): void {
  if (mode === MODE.link) {
    const target = fs.readFileSync(draft);
    fs.unlinkSync(draft);
    fs.symlinkSync(target, draft);
    return;
  }
  const permissions = Number((current?.isFile() ? current : fs.statSync(draft)).mode) & 0o777;
  const isExecutable = (permissions & 0o100) !== 0;
  if (mode !== MODE.executable) fs.chmodSync(draft, permissions & 0o666);
  else fs.chmodSync(draft, isExecutable ? permissions : permissions | 0o100 | ((permissions & 0o044) >> 2));
}

export async function restore(repository: GoalRepository, tree: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const { removals, files } = await planRestore(repository, tree, paths);
  await replaceFiles(repository, removals, async (folder) => {
    const draftOf = (index: number): string => join(folder, `new-${index}`);
    const ids = files.map(([, { id }]) => id);
    await streamBlobs(repository, ids, (index, part) => fs.appendFileSync(draftOf(index), part));
    const disk = new Disk(repository.cwd);
    for (const [index, [path, { mode }]] of files.entries()) applyMode(draftOf(index), mode, disk.file(path));
    return new Map(files.map(([path], index) => [path, draftOf(index)]));
  });
}

export async function restoreSecrets(repository: GoalRepository, tree: string, except: string[]): Promise<string[]> {
  const disk = new Disk(repository.cwd);
  const isInScope = within([repository.scope]);
  const differs = (path: string, { id }: Entry): boolean => {
    const content = disk.file(path) && disk.read(path);
    return typeof content !== "object" || idOf(repository, content) !== id;
  };
  const secrets = [...secretsOf(repository, tree)].filter(
    ([path, entry]) => !except.includes(path) && isInScope(path) && differs(path, entry),
  );
  if (secrets.length === 0) return [];
  await replaceFiles(repository, [], async (folder) => {
    const drafts = secrets.map(([path, { id, mode }], index): [string, string] => {
      const draft = join(folder, `new-${index}`);
      fs.writeFileSync(draft, fs.readFileSync(secretFile(repository, id)), { mode: OWNER_ONLY });
      applyMode(draft, mode, disk.file(path));
      return [path, draft];
    });
    return new Map(drafts);
  });
  return secrets.map(([path]) => path);
}
