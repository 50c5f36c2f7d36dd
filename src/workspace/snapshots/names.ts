// File names between git, the disk and our strings. To git and the disk a name is bytes, which need not be UTF-8.
import { isUtf8 } from "node:buffer";

/** In a name that is not UTF-8, each byte above 127 becomes a private-use character, so that none is lost. */
const STAND_IN_BASE = 0x10fe00;
const STAND_IN = /[\u{10fe80}-\u{10feff}]/u;
const MOST_PATHSPEC_CHARS = 30_000;

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const parts = bytes.toString("latin1").split("/");
  const decodePart = (part: Buffer): string =>
    isUtf8(part) ? part.toString() : String.fromCodePoint(...[...part].map((n) => (n < 128 ? n : STAND_IN_BASE + n)));
  return parts.map((part) => decodePart(Buffer.from(part, "latin1"))).join("/");
}

export function encodeName(name: string): Buffer {
  if (!STAND_IN.test(name)) return Buffer.from(name);
  const encode = (character: string): Buffer =>
    Buffer.from(STAND_IN.test(character) ? [(character.codePointAt(0) ?? 0) - STAND_IN_BASE] : Buffer.from(character));
  return Buffer.concat([...name].map(encode));
}

/** The records of git's `-z` output. */
export function records(output: Buffer): string[] {
  const all = isUtf8(output)
    ? output.toString().split("\0")
    : output
        .toString("latin1")
        .split("\0")
        .map((record) => decodeName(Buffer.from(record, "latin1")));
  return all.slice(0, -1);
}

export function onDisk(root: string, path: string): string | Buffer {
  const whole = `${root}/${path}`;
  return STAND_IN.test(path) ? encodeName(whole) : whole;
}

/** A name in C's quotes, for git commands that read one name on each line. */
export function quoted(name: string): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${encodeName(name)
    .toString("latin1")
    .replace(/[^ -~]|["\\]/g, octal)}"`;
}

/** Arguments that spare git the work outside `paths`. There are none if they would not fit, so filter its output too. */
export function narrowedTo(paths: string[]): string[] {
  const specs = paths.map((path) => `:(literal)${path}`);
  const all = specs.join("");
  return paths.includes("") || all.length > MOST_PATHSPEC_CHARS || STAND_IN.test(all) ? [] : ["--", ...specs];
}

/** "" for a path at the root. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The folders that hold `path`, outermost first, without the root. */
export function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [...foldersAbove(parent), parent] : [];
}

/** A test for being one of `paths`, or inside one. "" is the root. */
export function within(paths: Iterable<string>): (path: string) => boolean {
  const wanted = new Set(paths);
  const isWithin = (path: string): boolean => wanted.has(path) || (path !== "" && isWithin(parentOf(path)));
  return isWithin;
}
