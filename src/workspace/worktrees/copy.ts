// Copies dependencies into a new work tree, and cuts every tie that they have to the tree that they came from.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import type { Place } from "../../controller/ports/workspace.ts";
import { TAG } from "../../os/processes.ts";
import { GoalError, messageOf } from "../../protocol/errors.ts";
import { foldersAbove } from "../snapshots/names.ts";
import { isEnvironment } from "./dependencies.ts";
import { isWithin, statOf } from "./paths.ts";
import { relocate } from "./relocate.ts";

/** Both clone where the file system can, and copy where it cannot. */
const COPY_OPTIONS = process.platform === "darwin" ? ["-c", "-pRP"] : ["-a", "--reflink=auto"];
const PATHS_PER_COPY = 200;

/** The top of the tree that is copied from. */
export interface Source {
  /** The real path comes first. The others reach the same folder through links. */
  names: [string, ...string[]];
  /** Marks our processes, so that those which outlive a crash can be found. */
  tag: string;
}

async function run({ signal }: Place, { tag }: Source, command: string, args: string[]): Promise<string> {
  const options = { signal, maxBuffer: Infinity, env: { ...process.env, [TAG]: tag } };
  const running = promisify(execFile)(command, args, options);
  // An abort rejects at once, but nothing may be cleaned up while the copy still writes.
  const closed = new Promise((done) => running.child.on("close", done));
  try {
    return (await running).stdout;
  } catch (error) {
    await closed;
    signal.throwIfAborted();
    throw new GoalError("unavailable", `The dependencies could not be copied: ${messageOf(error)}`);
  }
}

async function linksIn(place: Place, source: Source, folder: string): Promise<string[]> {
  return (await run(place, source, "find", [folder, "-type", "l", "-print0"])).split("\0").slice(0, -1);
}

/** Gives each link in the copy the target that stands where the original's does. */
function repoint(links: string[], original: string, copy: string, source: Source, root: string): void {
  const moved = (path: string): string => {
    if (isWithin(path, original)) return copy + path.slice(original.length);
    const name = source.names.find((folder) => isWithin(path, folder));
    return name === undefined ? path : root + path.slice(name.length);
  };
  for (const link of links) {
    const target = readlinkSync(link);
    const wanted = moved(resolve(dirname(original + link.slice(copy.length)), target));
    if (resolve(dirname(link), target) === wanted) continue;
    rmSync(link);
    symlinkSync(wanted, link);
  }
}

async function copyFolder(top: Place, source: Source, path: string): Promise<void> {
  const [original, copy] = [realpathSync(join(source.names[0], path)), join(top.cwd, path)];
  if (!statOf(copy)) await run(top, source, "cp", [...COPY_OPTIONS, original, copy]);
  // Git has put some of its files there already, and those stay.
  else
    await copyPaths(
      top,
      source,
      readdirSync(original).map((name) => join(path, name)),
    );
  repoint(await linksIn(top, source, copy), original, copy, source, top.cwd);
  relocate(copy, source.names, top.cwd);
  if (original !== join(source.names[0], path)) relocate(copy, [original], copy);
}

/** A dependency folder that is itself a link is copied, or an install in the worktree would change the user's. */
function isFolder(path: string): boolean {
  if (!existsSync(path) || !statSync(path).isDirectory()) return false;
  return !statOf(path)?.isSymbolicLink() || ["node_modules", "vendor"].includes(basename(path)) || isEnvironment(path);
}

/** Copies `paths` into the tree at `top`. It overwrites no file, and writes through no link. */
export async function copyPaths(top: Place, source: Source, paths: string[]): Promise<void> {
  const [from] = source.names;
  const filesByFolder = new Map<string, string[]>();
  for (const path of paths) {
    if (!statOf(join(from, path))) continue;
    if (foldersAbove(path).some((folder) => statOf(join(top.cwd, folder))?.isDirectory() === false)) continue;
    const copy = join(top.cwd, path);
    mkdirSync(dirname(copy), { recursive: true });
    if (isFolder(join(from, path))) {
      // A link that git does not ignore has come with the snapshot.
      if (statOf(copy)?.isSymbolicLink()) rmSync(copy);
      if (!statOf(copy)?.isFile()) await copyFolder(top, source, path);
    } else if (!statOf(copy)) {
      const files = filesByFolder.get(dirname(copy)) ?? [];
      filesByFolder.set(dirname(copy), files);
      files.push(path);
    }
  }
  for (const [folder, files] of filesByFolder) {
    for (let start = 0; start < files.length; start += PATHS_PER_COPY) {
      const originals = files.slice(start, start + PATHS_PER_COPY).map((path) => join(from, path));
      await run(top, source, "cp", [...COPY_OPTIONS, ...originals, folder]);
    }
    const links = files.map((path) => join(top.cwd, path)).filter((path) => statOf(path)?.isSymbolicLink());
    repoint(links, from, top.cwd, source, top.cwd);
  }
}

/** After the tree at `top` was moved from the folder `source`, makes its copies lead to the new place. */
export async function followMove(top: Place, source: Source, paths: string[]): Promise<void> {
  for (const copy of paths.map((path) => join(top.cwd, path)).filter(statOf)) {
    const links = await linksIn(top, source, copy);
    const absolute = links.filter((link) => isAbsolute(readlinkSync(link)));
    repoint(absolute, source.names[0], top.cwd, source, top.cwd);
    relocate(copy, source.names, top.cwd);
  }
}
