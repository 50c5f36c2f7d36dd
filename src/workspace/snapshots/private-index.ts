// The private index lets git say quickly which of many tracked files have been touched.
// Git would fill an index through the user's filters, so we write it ourselves, as version 2 of gitformat-index(5).
// Git only reads it, and so never locks it.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { replaceFile } from "../../os/atomic-write.ts";
import { parseChanges } from "./changes.ts";
import { NS_PER_SECOND } from "./disk.ts";
import { decodeName, encodeName } from "./names.ts";
import type { Entry } from "./objects.ts";
import { git, type Repository } from "./repository.ts";

/** By path, the bytes of its entry. */
export type IndexRows = Map<string, Buffer>;

const HEADER_BYTES = 12;
const MODE_AT = 24;
const ID_AT = 40;
const LONGEST_STATED_NAME = 0xfff;

const idBytes = ({ hash }: Repository): number => (hash === "sha1" ? 20 : 32);
const nameAt = (repository: Repository): number => ID_AT + idBytes(repository) + 2;
/** A row ends with one to eight zero bytes, which make its length a multiple of eight. */
const padded = (length: number): number => (length + 8) & ~7;

export function rowOf(repository: Repository, path: string, { mode, id }: Entry, stamp: string): Buffer {
  const [ctime = 0n, mtime = 0n, dev = 0n, ino = 0n, uid = 0n, gid = 0n, size = 0n] = stamp.split(" ").map(BigInt);
  const times = [ctime / NS_PER_SECOND, ctime % NS_PER_SECOND, mtime / NS_PER_SECOND, mtime % NS_PER_SECOND];
  const name = encodeName(path);
  const row = Buffer.allocUnsafe(padded(nameAt(repository) + name.length)).fill(0);
  [...times, dev, ino, BigInt(`0o${mode}`), uid, gid, size].forEach((field, index) => {
    row.writeUInt32BE(Number(BigInt.asUintN(32, field)), index * 4);
  });
  row.write(id, ID_AT, "hex");
  row.writeUInt16BE(Math.min(name.length, LONGEST_STATED_NAME), nameAt(repository) - 2);
  name.copy(row, nameAt(repository));
  return row;
}

export function entryOfRow(repository: Repository, row: Buffer): Entry {
  return { mode: row.readUInt32BE(MODE_AT).toString(8), id: row.toString("hex", ID_AT, ID_AT + idBytes(repository)) };
}

export function readIndex(repository: Repository, file: string): IndexRows {
  const bytes = readFileSync(file);
  const rows: IndexRows = new Map();
  for (let at = HEADER_BYTES, left = bytes.readUInt32BE(8); left > 0; left--) {
    const nameEnd = bytes.indexOf(0, at + nameAt(repository));
    const end = at + padded(nameEnd - at);
    rows.set(decodeName(bytes.subarray(at + nameAt(repository), nameEnd)), bytes.subarray(at, end));
    at = end;
  }
  return rows;
}

/** Returns the size of the file. */
export function writeIndex(repository: Repository, file: string, rows: IndexRows): number {
  const header = Buffer.from("DIRC\0\0\0\x02\0\0\0\0");
  header.writeUInt32BE(rows.size, 8);
  const byName = [...rows.values()].map((row) => ({ row, name: row.toString("latin1", nameAt(repository)) }));
  byName.sort((one, other) => (one.name < other.name ? -1 : 1));
  const content = Buffer.concat([header, ...byName.map(({ row }) => row)]);
  replaceFile(file, Buffer.concat([content, createHash(repository.hash).update(content).digest()]));
  return content.length + idBytes(repository);
}

/** The files whose stats are no longer those in the index, with what it holds for them. No file is read. */
export async function touchedFiles(repository: Repository, file: string): Promise<Map<string, Entry | undefined>> {
  const config = [
    "core.trustctime=true",
    "core.checkStat=default",
    "core.preloadIndex=true",
    "core.sparseCheckout=false",
    "index.sparse=false",
  ];
  const output = await git(repository, ["diff-files", "--raw", "-z", "--no-abbrev", "--no-renames"], {
    config,
    env: { GIT_INDEX_FILE: file },
  });
  return new Map(parseChanges(output).map(({ path, before }) => [path, before]));
}
