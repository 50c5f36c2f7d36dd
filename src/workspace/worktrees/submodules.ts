import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import { MODE } from "../snapshots/objects.ts";
import { ask, at, commitOf, git, list } from "./git.ts";

export interface Submodule {
  path: string;
  commit: string;
}

/** The submodules in the index that are checked out. */
export async function submodulesOf(top: Place): Promise<Submodule[]> {
  if (!existsSync(join(top.cwd, ".gitmodules"))) return [];
  return (await gitlinksOf(top)).filter(({ path }) => existsSync(join(top.cwd, path, ".git")));
}

async function gitlinksOf(top: Place): Promise<Submodule[]> {
  return (await list(top, ["ls-files", "--stage"]))
    .filter((line) => line.startsWith(MODE.submodule))
    .map((line) => ({ commit: line.split(" ")[1] ?? "", path: line.slice(line.indexOf("\t") + 1) }));
}

/** The paths that the `.gitmodules` of a tree names. */
export async function declaredSubmodules(top: Place, tree: string): Promise<string[]> {
  const pattern = String.raw`^submodule\..*\.path$`;
  const output = await ask(top, ["config", "-z", "--blob", `${tree}:.gitmodules`, "--get-regexp", pattern]);
  return (output?.split("\0").slice(0, -1) ?? []).map((entry) => entry.slice(entry.indexOf("\n") + 1));
}

/** Gives a new work tree the index of its HEAD, and clones the submodules that `source` has, with no network. */
export async function checkOut(top: Place, source: string, withFiles: boolean): Promise<void> {
  await git(top, ["read-tree", "--reset", "--no-recurse-submodules", ...(withFiles ? ["-u"] : []), "HEAD"]);
  if (!existsSync(join(source, ".gitmodules"))) return;
  for (const { path, commit } of await gitlinksOf(top)) {
    const [from, to] = [at(top, join(source, path)), at(top, join(top.cwd, path))];
    if (!existsSync(join(from.cwd, ".git"))) continue;
    const clone = ["clone", "--quiet", "--no-checkout", "--origin=origin", "--", from.cwd, to.cwd];
    await git(top, clone, { env: { GIT_ALLOW_PROTOCOL: "file" } });
    // The checkout may never have fetched the commit that this branch names.
    await git(to, ["update-ref", "--no-deref", "HEAD", (await commitOf(to, commit)) ?? "HEAD"]);
    // A push from the clone must not reach the user's checkout.
    const url = await ask(from, ["config", "remote.origin.url"]);
    await ask(to, url ? ["config", "remote.origin.url", url] : ["remote", "remove", "origin"]);
    await checkOut(to, from.cwd, withFiles);
  }
}
