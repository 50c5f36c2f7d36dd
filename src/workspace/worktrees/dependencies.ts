// Which of the files that git does not track a project needs in order to run.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import { Disk } from "../snapshots/disk.ts";
import { foldersAbove, within } from "../snapshots/names.ts";
import { looksLikeSecret, SECRET_HEAD_BYTES } from "../snapshots/rules.ts";
import { ask, at, inTemporaryFolder, list } from "./git.ts";
import { isWithin, statOf, stepsTo } from "./paths.ts";
import { submodulesOf } from "./submodules.ts";

const SMALL_FILE_BYTES = 1024 * 1024;
/** Projects commit these on purpose, so they count as dependencies only where they are ignored. */
const DEPENDENCY_IF_IGNORED = /(^|\/)(vendor|\.yarn|\.pnp\.[^/]+|[^/]+\.egg-info|\.husky\/_)(\/|$)/;
const CACHE_NAMES = new Set([
  ...["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".coverage"],
  ...["htmlcov", ".nyc_output", ".eslintcache", ".turbo", ".parcel-cache", ".gradle", ".DS_Store"],
]);

export interface Loose {
  path: string;
  state: "ignored" | "untracked" | "changed";
}

/** What differs from HEAD or is ignored, in submodules too. An ignored folder is one entry. */
export async function looseFiles(top: Place): Promise<Loose[]> {
  const options = ["--ignored=matching", "--untracked-files=all", "--ignore-submodules=dirty", "--no-renames"];
  const [status, submodules] = await Promise.all([list(top, ["status", "--porcelain", ...options]), submodulesOf(top)]);
  const files = status.map(
    (line): Loose => ({
      path: line.slice(3).replace(/\/$/, ""),
      state: line.startsWith("!") ? "ignored" : line.startsWith("?") ? "untracked" : "changed",
    }),
  );
  for (const { path } of submodules) {
    const inner = await looseFiles(at(top, join(top.cwd, path)));
    for (const file of inner) files.push({ ...file, path: `${path}/${file.path}` });
  }
  return files;
}

export function isEnvironment(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** The `node_modules` or virtual environment that `path` is, or lies in. */
export function dependencyFolderOf(path: string, isVirtualEnvironment: (path: string) => boolean): string | undefined {
  return stepsTo(path).find((step) => basename(step) === "node_modules" || isVirtualEnvironment(step));
}

export function installedFolderOf(root: string, { path, state }: Loose): string | undefined {
  const folder = dependencyFolderOf(path, (step) => isEnvironment(join(root, step)));
  return folder ?? (state === "ignored" && DEPENDENCY_IF_IGNORED.test(path) ? path : undefined);
}

/** What tools write as they run, and write again when it is gone. */
export function isCache(root: string, { path, state }: Loose): boolean {
  return (
    // Unless it is ignored, a folder of this name may hold source code.
    (state === "ignored" && basename(path) === "coverage") ||
    /\.(pyc|tsbuildinfo)$/.test(path) ||
    stepsTo(path).some((step) => CACHE_NAMES.has(basename(step)) || existsSync(join(root, step, "CACHEDIR.TAG")))
  );
}

function isSecret(root: string, path: string): boolean {
  const head = new Disk(root).read(path, SECRET_HEAD_BYTES);
  return typeof head === "object" && looksLikeSecret(path, head);
}

/** The ignored paths that `.worktreeinclude` or `patterns` name. */
async function included(top: Place, ignored: string[], patterns: string[]): Promise<string[]> {
  const listFile = join(top.cwd, ".worktreeinclude");
  const lines = [...(existsSync(listFile) ? [readFileSync(listFile, "utf8")] : []), ...patterns];
  if (lines.length === 0) return [];
  const matches = await inTemporaryFolder(async (folder) => {
    const file = join(folder, "patterns");
    writeFileSync(file, `${lines.join("\n")}\n`);
    return list(top, ["ls-files", "--others", "--ignored", `--exclude-from=${file}`]);
  });
  return matches.map((path) => path.replace(/\/$/, "")).filter(within(ignored));
}

/** What a new work tree needs from the one at `top`. No path lies within another. */
export async function neededFrom(top: Place, patterns: string[] = []): Promise<string[]> {
  const [loose, hooksPath] = await Promise.all([looseFiles(top), ask(top, ["config", "core.hooksPath"])]);
  const hooks = hooksPath && join(hooksPath, ".");

  const needs = (file: Loose): string[] => {
    const { path, state } = file;
    const folder = installedFolderOf(top.cwd, file);
    if (folder) return [folder];
    const stat = statOf(join(top.cwd, path));
    if (!stat || isCache(top.cwd, file)) return [];
    if (state === "untracked") return isSecret(top.cwd, path) ? [path] : [];
    if (!stat.isDirectory())
      return stat.isSymbolicLink() || (stat.isFile() && stat.size < SMALL_FILE_BYTES) ? [path] : [];
    if (hooks && isWithin(hooks, path)) return existsSync(join(top.cwd, hooks)) ? [hooks] : [];
    return environmentsIn(top.cwd, path);
  };

  const ignored = loose.filter(({ state }) => state === "ignored").map(({ path }) => path);
  const paths = new Set([
    ...loose.filter(({ state }) => state !== "changed").flatMap(needs),
    ...(await included(top, ignored, patterns)),
  ]);
  return [...paths].filter((path) => !foldersAbove(path).some((folder) => paths.has(folder)));
}

/** Tools such as direnv keep an environment one step down in an ignored folder. */
function environmentsIn(root: string, folder: string): string[] {
  try {
    const children = readdirSync(join(root, folder)).map((name) => join(folder, name));
    return children.filter((path) => isEnvironment(join(root, path)));
  } catch {
    // A container may have left a folder that the user cannot read.
    return [];
  }
}
