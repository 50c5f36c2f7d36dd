// Fills a work tree that git has just registered, so that the project's tests run in it.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Place } from "../../controller/ports/workspace.ts";
import { copyPaths, type Source } from "./copy.ts";
import { neededFrom } from "./dependencies.ts";
import { at, type Repository, refreshIndex } from "./git.ts";
import { statOf } from "./paths.ts";
import { checkOut } from "./submodules.ts";

/** Installers record the path as the user's shell had it, which may lead through a link, as /tmp does on macOS. */
export function sourceOf(place: Place, repository: Repository, tag: string): Source {
  const asGiven = resolve(place.cwd, repository.subfolder.replace(/[^/]+/g, ".."));
  const isAlias = asGiven !== repository.cwd && statOf(asGiven) && realpathSync(asGiven) === repository.cwd;
  return { names: isAlias ? [repository.cwd, asGiven] : [repository.cwd], tag };
}

export interface Preparation {
  source: Source;
  copy: string[] | undefined;
  /** Writes the files. Without it they are those of HEAD. */
  writeFiles: (() => Promise<void>) | undefined;
}

/** Returns the paths that were copied. */
export async function prepare(top: Place, { source, copy, writeFiles }: Preparation): Promise<string[]> {
  const [from] = source.names;
  const fill = async (): Promise<void> => {
    await checkOut(top, from, !writeFiles);
    await writeFiles?.();
  };
  const [needed] = await together(neededFrom(at(top, from), copy), fill());
  await together(copyPaths(top, source, needed), refreshIndex(top));
  return needed;
}

/** Waits for both even if one fails, so that nothing still writes during the clean-up. */
async function together<A, B>(first: Promise<A>, second: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}
