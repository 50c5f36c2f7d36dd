// All that another machine needs to go on with a goal: its journal, the record of its baseline, and its snapshots.
// It holds check output and the remote may be public, so it travels encrypted.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Place } from "../../controller/ports/workspace.ts";
import type { RpcError } from "../../protocol/types.ts";
import { memoryFolder } from "../../store/folder.ts";
import { Journal } from "../../store/journal.ts";
import { runGit, runGitBytes } from "../../workspace/git/run.ts";
import type { Kept } from "./stranded.ts";

const FORMAT = 1;
const JOURNAL = "journal.ndjson";
const CIPHER = "aes-256-gcm";
const [KEY_BYTES, IV_BYTES, TAG_BYTES] = [32, 12, 16];

/** Contents in base64, by name. */
export type Files = Record<string, string>;

export interface Parcel {
  /** Who wrote it: the shift, and Temporal's attempt at that shift. A worker never takes over from a later one. */
  writer: [shift: number, attempt: number];
  /** By a command's id, its refusal or null. */
  answers: Record<string, RpcError | null>;
  kept?: Kept[];
  /** The folder that the journal's paths lie in. */
  clone?: string;
  session: Files;
  integrity: Files;
  refs: [name: string, object: string][];
  /** The objects of `refs` that the starting snapshot lacks, as a git pack in base64. */
  pack: string;
}

export const newKey = (): string => randomBytes(KEY_BYTES).toString("base64");

export async function seal(parcel: Parcel, key: string): Promise<Buffer> {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, "base64"), iv);
  const plain = await promisify(gzip)(JSON.stringify({ format: FORMAT, ...parcel }));
  return Buffer.concat([iv, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

export async function unseal(sealed: Buffer, key: string): Promise<Parcel> {
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, "base64"), sealed.subarray(0, IV_BYTES));
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  let plain: Buffer;
  try {
    plain = Buffer.concat([decipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    throw new Error("The goal's state on the remote is damaged, or belongs to another goal with the same id.");
  }
  const { format, ...parcel } = JSON.parse((await promisify(gunzip)(plain)).toString());
  if (format > FORMAT) throw new Error("The goal's state on the remote needs a newer pi-goalctl.");
  return parcel;
}

/** The folder's own files, while Pi may be writing. The journal is read first, so the files that it names are there. */
export function readFiles(folder: string): Files {
  const files: Files = {};
  const read = (name: string): void => {
    files[name] ??= readFileSync(join(folder, name), "base64");
  };
  if (existsSync(join(folder, JOURNAL))) read(JOURNAL);
  for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    if (entry.isFile() && !/^lock\.|\.tmp$/.test(entry.name)) read(entry.name);
  }
  return files;
}

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, basename(name)), content, "base64");
}

/** The journal among a session's files, in memory. */
export function journalIn(session: Files): Journal {
  const folder = memoryFolder();
  folder.replace(JOURNAL, Buffer.from(session[JOURNAL] ?? "", "base64").toString());
  const journal = new Journal(folder);
  journal.load();
  return journal;
}

/** The clone's branches and snapshots, without what the commit `start` has. */
export async function packRefs(clone: Place, start: string): Promise<Pick<Parcel, "refs" | "pack">> {
  const listing = await runGit(clone, [
    "for-each-ref",
    "--format=%(refname) %(objectname)",
    "refs/heads",
    "refs/goalctl",
  ]);
  const refs = listing ? listing.split("\n").map((line) => line.split(" ") as [string, string]) : [];
  const input = [...refs.map(([, object]) => object), `^${start}`, `^${start}^{tree}`, ""].join("\n");
  const pack = await runGitBytes(clone, ["pack-objects", "--revs", "--stdout", "--quiet"], { input });
  return { refs, pack: pack.toString("base64") };
}

export async function unpackObjects(place: Place, { pack }: Parcel): Promise<void> {
  await runGit(place, ["unpack-objects", "-q"], { input: Buffer.from(pack, "base64") });
}
