// Which project a folder belongs to. Git's own files are read, since running git would slow `goalctl list`.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** A repository with its worktrees and subfolders, or a folder outside git. */
export interface Project {
  /** The main checkout, or the folder. */
  path: string;
  /** What the file system knows that folder by, which a move does not change. null where it keeps no birth times. */
  mark: string | null;
}

export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** The top of the work tree that `cwd` lies in. undefined outside git. */
export function workTreeOf(cwd: string): string | undefined {
  for (let folder = realPathOf(cwd); ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** A linked worktree's `.git` is a file that names its git folder, where `commondir` names the repository's. */
function mainCheckoutOf(top: string): string {
  try {
    const gitDir = resolve(top, /^gitdir: (.*)/.exec(readFileSync(join(top, ".git"), "utf8"))?.[1] ?? "");
    return realPathOf(resolve(gitDir, readFileSync(join(gitDir, "commondir"), "utf8").trim())).replace(/\/\.git$/, "");
  } catch {
    // It is a main checkout or a submodule.
    return top;
  }
}

export function projectOf(cwd: string): Project {
  const top = workTreeOf(cwd);
  const path = top ? mainCheckoutOf(top) : realPathOf(cwd);
  const stats = statSync(path, { throwIfNoEntry: false });
  return { path, mark: stats?.birthtimeMs ? `${stats.ino}-${stats.birthtimeMs}` : null };
}

export function isSameProject(one: Project, other: Project): boolean {
  return one.path === other.path || (one.mark !== null && one.mark === other.mark);
}

export function isWithin(path: string, folder: string): boolean {
  return join(path, "/").startsWith(join(folder, "/"));
}

/** Where `path` is now that the project has moved from `before`. A path outside the project has not moved. */
export function afterMove(path: string, before: Project, now: Project): string {
  return isWithin(path, before.path) ? now.path + path.slice(before.path.length) : path;
}
