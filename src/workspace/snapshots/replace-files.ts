// Replaces and removes a set of files in a work tree: each in one step, and all of them or none.
import * as fs from "node:fs";
import { join } from "node:path";
import { startTimeOf } from "../../os/processes.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { Disk, inSlices, statsOf } from "./disk.ts";
import { foldersAbove, onDisk } from "./names.ts";
import type { Repository } from "./repository.ts";

/** Drafts are made inside the work tree, since a file can be renamed only within one file system. */
const SCRATCH_PREFIX = ".goalctl-restore-";

/** Changes to the work tree, each of which can be undone. */
class Transaction {
  readonly #repository: Repository;
  readonly #scratch: string;
  readonly #undoSteps: (() => void)[] = [];

  constructor(repository: Repository, scratch: string) {
    this.#repository = repository;
    this.#scratch = scratch;
  }

  /** Also removes the folders that this empties, except the caller's own. */
  remove(path: string): void {
    if (!new Disk(this.#repository.cwd).file(path)) return;
    this.#moveAway(path);
    for (const folder of foldersAbove(path).reverse()) {
      const isCallers = `${this.#repository.subfolder}/`.startsWith(`${folder}/`);
      if (isCallers || fs.readdirSync(this.#at(folder)).length > 0) return;
      this.#moveAway(folder);
    }
  }

  put(path: string, draft: string): void {
    for (const folder of foldersAbove(path)) this.#makeFolder(folder);
    const target = this.#at(path);
    const old = statsOf(target);
    if (typeof old === "object" && !old.isDirectory()) {
      const backup = this.#nextBackup();
      if (old.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(target, "buffer"), backup);
      else if (old.isFile()) backUp(target, backup);
      else throw new Error("it is not an ordinary file");
      fs.renameSync(draft, target);
      this.#undoSteps.push(() => fs.renameSync(backup, target));
      return;
    }
    if (typeof old === "object") {
      if (holdsFiles(Buffer.from(target))) throw new Error("a folder with other files is in its place");
      this.#moveAway(path);
    }
    fs.renameSync(draft, target);
    this.#undoSteps.push(() => fs.unlinkSync(target));
  }

  undo(): void {
    for (const step of this.#undoSteps.reverse()) step();
  }

  #makeFolder(folder: string): void {
    const target = this.#at(folder);
    const stats = statsOf(target);
    if (typeof stats === "object") {
      if (stats.isDirectory()) return;
      if (!stats.isSymbolicLink()) throw new Error(`the file ${JSON.stringify(folder)} is in the place of its folder`);
      this.#moveAway(folder);
    }
    fs.mkdirSync(target);
    this.#undoSteps.push(() => fs.rmdirSync(target));
  }

  #moveAway(path: string): void {
    const backup = this.#nextBackup();
    fs.renameSync(this.#at(path), backup);
    this.#undoSteps.push(() => fs.renameSync(backup, this.#at(path)));
  }

  #nextBackup(): string {
    return join(this.#scratch, `old-${this.#undoSteps.length}`);
  }

  #at(path: string): string | Buffer {
    return onDisk(this.#repository.cwd, path);
  }
}

/** A second name costs a third of a copy, but not every file system has them. */
function backUp(file: string | Buffer, backup: string): void {
  try {
    fs.linkSync(file, backup);
  } catch {
    fs.copyFileSync(file, backup);
  }
}

function holdsFiles(folder: Buffer): boolean {
  return fs.readdirSync(folder, "buffer").some((name) => {
    const path = Buffer.concat([folder, Buffer.from("/"), name]);
    return !fs.lstatSync(path).isDirectory() || holdsFiles(path);
  });
}

/** A folder that git ignores. Those that killed processes left are removed. */
function makeScratch(parent: string): string {
  for (const name of fs.readdirSync(parent).filter((name) => name.startsWith(SCRATCH_PREFIX))) {
    const pid = Number.parseInt(name.slice(SCRATCH_PREFIX.length), 10);
    if (pid > 0 && !startTimeOf(pid)) fs.rmSync(join(parent, name), { recursive: true, force: true });
  }
  const scratch = fs.mkdtempSync(join(parent, `${SCRATCH_PREFIX}${process.pid}-`));
  fs.writeFileSync(join(scratch, ".gitignore"), "*\n");
  return scratch;
}

/** `prepare` writes the new files into a folder, and returns each one's draft by the path that it is for. */
export async function replaceFiles(
  repository: Repository,
  removals: string[],
  prepare: (folder: string) => Promise<Map<string, string>>,
): Promise<void> {
  const scratch = makeScratch(join(repository.cwd, repository.subfolder));
  const transaction = new Transaction(repository, scratch);
  try {
    const drafts = await prepare(scratch);
    await inSlices(repository, [...removals, ...drafts.keys()], (path) => {
      const draft = drafts.get(path);
      try {
        if (draft) transaction.put(path, draft);
        else transaction.remove(path);
      } catch (error) {
        const cause = `${JSON.stringify(path)} could not be restored: ${messageOf(error)}`;
        throw new GoalError("unavailable", `${cause}. No file was changed.`);
      }
    });
  } catch (error) {
    transaction.undo();
    throw error;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
