// What is kept out of snapshots and commits when it is new to git.
import { basename } from "node:path";
import { foldersAbove } from "./names.ts";

const MB = 1024 * 1024;
/** How much of a file's start `looksLikeSecret` needs. */
export const SECRET_HEAD_BYTES = 4096;

const ENV_FILE = /^\.env(\.|$)/i;
const TEMPLATE = /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema)([._-]|$)/i;
const KEY_FILE = /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(p12|pfx|ppk|jks|keystore)$/i;
/** At the start of a line, or as a cloud account's key file has it. Code that only mentions the header has neither. */
const KEY_HEADER =
  /(^|"private_key":\s*")-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----(\r?\n|\\n)[\s\S]{0,200}?[\w+/]{40}/m;

const DEPENDENCY_FOLDERS = ["node_modules", "bower_components", "vendor", "venv", ".venv", "site-packages", "Pods"];
const BUILD_FOLDERS = ["dist", "build", "out", "target", "obj", "_build", "coverage", "htmlcov", "__pycache__"];
const TOOL_FOLDERS = [".next", ".nuxt", ".cache", ".gradle", ".tox", ".turbo", ".pytest_cache", ".mypy_cache"];
const GENERATED_FOLDERS = new Set([...DEPENDENCY_FOLDERS, ...BUILD_FOLDERS, ...TOOL_FOLDERS]);

/** By its name, or by `head`, the start of its content. */
export function looksLikeSecret(path: string, head?: Buffer): boolean {
  const name = basename(path);
  if ((ENV_FILE.test(name) && !TEMPLATE.test(name)) || KEY_FILE.test(name)) return true;
  return head !== undefined && KEY_HEADER.test(head.toString("latin1", 0, SECRET_HEAD_BYTES));
}

export function isHugeFile(bytes: number): boolean {
  return bytes > 50 * MB;
}

export function isHugeFolder(files: number, bytes: number): boolean {
  return files > 10_000 || bytes > 200 * MB;
}

/** The outermost folder above `path` that has the name of a dependency, build or cache folder. */
export function generatedFolderOf(path: string): string | undefined {
  return foldersAbove(path).find((folder) => GENERATED_FOLDERS.has(basename(folder)));
}
