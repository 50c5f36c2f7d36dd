import { realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

export const OWNER_ONLY = 0o600;

/** Readers see the old content or the new, never a part. */
export function replaceFile(path: string, content: string | Uint8Array, mode = OWNER_ONLY): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** For a file of the user's: it keeps its mode, and a link to it stays a link. */
export function rewriteFile(path: string, text: string): void {
  replaceFile(realpathSync(path), text, statSync(path).mode);
}
