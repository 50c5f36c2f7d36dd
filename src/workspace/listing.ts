// Lists a workspace's files, with git or without.
import { type Dirent, existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, relative } from "node:path";
import { setImmediate as yieldToPi } from "node:timers/promises";
import type { Place } from "../controller/ports/workspace.ts";
import { listed } from "./git/run.ts";
import { statOf } from "./worktrees/paths.ts";

/** Small files are far quicker to read synchronously, so that is done in slices. */
export const FILES_PER_SLICE = 500;

/** Follows links, unlike `statOf`. */
export function statOfTarget(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that cannot be read holds nothing that the work could change.
    return [];
  }
}

const holdsWork = ({ name }: Dirent): boolean =>
  name !== ".git" && name !== "node_modules" && !name.endsWith(".jsonl.goal");

/** Nearer files come first, so that a limit cuts the deepest. */
export async function walk(place: Place, most = Infinity): Promise<string[]> {
  const [folders, found]: [string[], string[]] = [[""], []];
  for (const folder of folders) {
    place.signal.throwIfAborted();
    for (const entry of entriesOf(join(place.cwd, folder)).filter(holdsWork)) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (found.push(join(folder, entry.name)) % FILES_PER_SLICE === 0) await yieldToPi();
      if (found.length >= most) return found;
    }
  }
  return found;
}

async function filesIn(place: Place, folder: string): Promise<string[]> {
  return (await allFiles({ signal: place.signal, cwd: join(place.cwd, folder) })).map((file) => join(folder, file));
}

/** Every file that git does not ignore, those of submodules and nested repositories included. */
export async function allFiles(place: Place): Promise<string[]> {
  const tracked = await listed(place, ["ls-files", "--recurse-submodules"]);
  const untracked = tracked && (await listed(place, ["ls-files", "--others", "--exclude-standard"]));
  // Git lists nothing in a folder that an outer repository ignores.
  if (!tracked || !untracked || tracked.length + untracked.length === 0) return walk(place);
  const nested = untracked.map(async (path) => (path.endsWith("/") ? filesIn(place, path) : [path]));
  return [...tracked, ...(await Promise.all(nested)).flat()];
}

/** A repository is looked for in each untracked or ignored folder, and one level below it. */
export async function filesOfNestedRepositories(place: Place): Promise<string[]> {
  const loose = (await listed(place, ["ls-files", "--others", "--directory"])) ?? [];
  const isRepository = (folder: string): boolean => existsSync(join(place.cwd, folder, ".git"));
  const below = (folder: string): string[] => entriesOf(join(place.cwd, folder)).map(({ name }) => join(folder, name));
  const repositories = loose
    .filter((path) => path.endsWith("/") && !path.endsWith("node_modules/"))
    .flatMap((folder) => (isRepository(folder) ? [folder] : below(folder).filter(isRepository)));
  return (await Promise.all(repositories.map((folder) => filesIn(place, folder)))).flat();
}

/** By the name that it has through a link to a folder, each file's own path. `seen` ends a circle of links. */
export async function filesBehindLink(
  place: Place,
  link: string,
  seen = new Set<string>(),
): Promise<[string, string][]> {
  const path = join(place.cwd, link);
  if (!statOf(path)?.isSymbolicLink() || !statOfTarget(path)?.isDirectory()) return [];
  const target = realpathSync(path);
  if (seen.has(target)) return [];
  seen.add(target);
  const found: [string, string][] = [];
  for (const file of await allFiles({ signal: place.signal, cwd: target })) {
    const name = join(link, file);
    found.push([name, relative(realpathSync(place.cwd), join(target, file))]);
    found.push(...(await filesBehindLink(place, name, seen)));
  }
  return found;
}
