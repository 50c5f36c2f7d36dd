import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { PACKAGE } from "../protocol/package.ts";
import { OWNER_ONLY } from "./atomic-write.ts";
import { goalctlHome } from "./paths.ts";

/** Writes the error with its stack, and returns where. Never throws. */
export function logBug(error: unknown): string {
  const path = join(goalctlHome(), "internal-errors.log");
  const entry = `${new Date().toISOString()} ${PACKAGE.name} ${PACKAGE.version}\n${inspect(error)}\n\n`;
  try {
    mkdirSync(goalctlHome(), { recursive: true, mode: 0o700 });
    appendFileSync(path, entry, { mode: OWNER_ONLY });
    return path;
  } catch {
    process.stderr.write(entry);
    return "Pi's standard error";
  }
}
