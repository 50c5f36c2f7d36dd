// The project's extensions and prompts as Pi loaded them, for a child that starts after one was changed or deleted.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { areSameFiles, readFiles } from "./project-files.ts";

export class TrustedCopy {
  readonly #cwd: string;
  #folder: string | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Returns a function that gives, for a path, a file that holds what `files` says. It is the original if it can be. */
  locate(files: Map<string, Buffer>): (path: string) => string {
    const cwd = this.#cwd;
    const originals = [...files.keys()].map((path) => join(cwd, path));
    if (areSameFiles(files, readFiles(cwd, originals))) return (path) => path;
    this.#folder ??= this.#write(files);
    const folder = this.#folder;
    return (path) => (originals.includes(path) ? join(folder, relative(cwd, path)) : path);
  }

  remove(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
    this.#folder = undefined;
  }

  #write(files: Map<string, Buffer>): string {
    const folder = mkdtempSync(join(tmpdir(), "goalctl-trusted-"));
    const folders = new Set(["."]);
    for (const [path, content] of files) {
      mkdirSync(join(folder, dirname(path)), { recursive: true });
      writeFileSync(join(folder, path), content);
      for (let above = dirname(path); above !== "."; above = dirname(above)) folders.add(above);
    }
    // Links to everything beside them, so that an extension still finds what it imports.
    for (const path of folders) {
      const original = join(this.#cwd, path);
      for (const name of existsSync(original) ? readdirSync(original) : []) {
        if (!existsSync(join(folder, path, name))) symlinkSync(join(original, name), join(folder, path, name));
      }
    }
    return folder;
  }
}
