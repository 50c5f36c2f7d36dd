import { statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../text/options.ts";

export function folderOf(cwd = "."): string {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${cwd} is not a folder.`);
  return resolve(cwd);
}
