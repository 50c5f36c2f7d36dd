// Reads and writes git's blobs and trees directly, so that no filter, index or identity has a part in it.
import { createHash } from "node:crypto";
import type { Place } from "../../controller/ports/workspace.ts";
import { GoalError } from "../../protocol/errors.ts";
import { quoted, records } from "./names.ts";
import { git, lines, type Repository } from "./repository.ts";

export const MODE = { file: "100644", executable: "100755", link: "120000", submodule: "160000" } as const;

/** What a tree holds at a path. */
export interface Entry {
  mode: string;
  id: string;
}

/** By path, the new entry. undefined removes the path. */
export type Edits = Map<string, Entry | undefined>;

/** The most content that is held in memory before it goes to git. */
export const BATCH_BYTES = 32 * 1024 * 1024;
/** fast-import builds trees only inside a commit. The branch is reset before it would be written. */
const SCRATCH_BRANCH = "refs/goalctl/scratch";

export function isSame(one: Entry | undefined, other: Entry | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}

export function idOf({ hash }: Repository, content: Buffer, type = "blob"): string {
  return createHash(hash).update(`${type} ${content.length}\0`).update(content).digest("hex");
}

/** Stores blobs and a tree made of them, in one run of git unless there is much to store. */
export class ObjectWriter {
  readonly #repository: Repository;
  #pending: Buffer[] = [];
  #pendingBytes = 0;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  async addBlob(content: Buffer): Promise<void> {
    this.#pending.push(Buffer.from(`blob\ndata ${content.length}\n`), content);
    this.#pendingBytes += content.length;
    if (this.#pendingBytes > BATCH_BYTES) await this.#send("");
  }

  /** `base` with `edits` made. Without a base it starts from nothing. */
  async writeTree(base: string | undefined, edits: Edits): Promise<string> {
    if (base && edits.size === 0) return base;
    const removals: string[] = [];
    const additions: string[] = [];
    for (const [path, entry] of edits) {
      if (entry) additions.push(`M ${entry.mode} ${entry.id} ${quoted(path)}\n`);
      else removals.push(`D ${quoted(path)}\n`);
    }
    const answer = await this.#send(
      [
        `commit ${SCRATCH_BRANCH}\ncommitter pi-goalctl <> 0 +0000\ndata 0\n`,
        base ? `M 040000 ${base} ""\n` : "",
        // Removals go first, since a folder may take the place of a file.
        removals.join(""),
        additions.join(""),
        `ls ""\n\nreset ${SCRATCH_BRANCH}\n`,
      ].join(""),
    );
    const tree = /^040000 tree (\w+)/.exec(answer)?.[1];
    if (!tree) throw new Error(`git fast-import named no tree: ${answer}`);
    return tree;
  }

  async #send(commands: string): Promise<string> {
    const input = Buffer.concat([...this.#pending, Buffer.from(`${commands}done\n`)]);
    this.#pending = [];
    this.#pendingBytes = 0;
    const config = ["core.ignoreCase=false", "pack.compression=1"];
    return (await git(this.#repository, ["fast-import", "--quiet", "--done"], { input, config })).toString();
  }
}

/** Every file and submodule of a tree or a commit. `narrowing` comes from `narrowedTo`. */
export async function entriesOf(place: Place, tree: string, narrowing: string[] = []): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const record of records(await git(place, ["ls-tree", "-r", "-z", checkedId(tree), ...narrowing]))) {
    const tab = record.indexOf("\t");
    entries.set(record.slice(tab + 1), { mode: record.slice(0, 6), id: record.slice(record.indexOf(" ", 7) + 1, tab) });
  }
  return entries;
}

/** An id that is safe among git's arguments. */
export function checkedId(id: string): string {
  if (!/^\w\S*$/.test(id)) throw new GoalError("unavailable", `${JSON.stringify(id)} does not name a snapshot.`);
  return id;
}

/** The size of each object, or NaN for one that is missing. */
export async function sizesOf(place: Place, ids: string[]): Promise<number[]> {
  if (ids.length === 0) return [];
  const args = ["cat-file", "--buffer", "--batch-check=%(objectsize)"];
  return lines(await git(place, args, { input: `${ids.join("\n")}\n` })).map(Number);
}

/** Hands over each blob in parts, at least one, with its place in `ids`. */
export async function streamBlobs(
  place: Place,
  ids: string[],
  onPart: (index: number, part: Buffer) => void,
): Promise<void> {
  if (ids.length === 0) return;
  let index = -1;
  let header = "";
  /** What is still to come of the current blob, and the line break after it. */
  let left = 0;
  const onOutput = (chunk: Buffer): void => {
    for (let at = 0; at < chunk.length; ) {
      if (left > 0) {
        const length = Math.min(left, chunk.length - at);
        onPart(index, chunk.subarray(at, at + Math.min(length, left - 1)));
        left -= length;
        at += length;
        continue;
      }
      const character = String.fromCharCode(chunk.readUInt8(at++));
      header += character;
      if (character !== "\n") continue;
      index++;
      left = Number(header) + 1;
      header = "";
      if (Number.isNaN(left)) throw new GoalError("unavailable", `The repository has lost the object ${ids[index]}.`);
    }
  };
  await git(place, ["cat-file", "--buffer", "--batch=%(objectsize)"], { input: `${ids.join("\n")}\n`, onOutput });
}

export async function readBlobs(place: Place, ids: string[]): Promise<Buffer[]> {
  const parts = ids.map((): Buffer[] => []);
  await streamBlobs(place, ids, (index, part) => parts[index]?.push(part));
  return parts.map((ofOne) => Buffer.concat(ofOne));
}
