import { existsSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { foldersAbove } from "../snapshots/names.ts";

/** What lies at `path` itself, even a link to nothing. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    // It is missing, or a file stands where one of its folders would.
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** For `a/b/c`: `a`, `a/b` and `a/b/c`. */
export function stepsTo(path: string): string[] {
  return [...foldersAbove(path), path];
}

/** Replaces the folder `from` wherever `text` names it or something in it. `/a/app` is not in `/a/app-2`. */
export function replacePath(text: string, from: string[], to: string): string {
  const choices = from.map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const inName = String.raw`[\p{L}\p{N}_.\-]`;
  // A short option may stand right before a path, as in `-I/a/app`.
  const start = String.raw`(?:(?<!${inName})|(?<=(?:^|\s)-[A-Za-z]))`;
  return text.replace(new RegExp(`${start}(?:${choices})(?!${inName})`, "gu"), () => to);
}
