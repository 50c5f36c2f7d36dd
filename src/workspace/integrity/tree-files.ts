import { entriesOf, readBlobs } from "../snapshots/objects.ts";
import { type Repository, toCaller } from "../snapshots/repository.ts";

/** The files of a snapshot, by the caller's paths. */
export interface TreeFiles {
  readonly paths: string[];
  has(path: string): boolean;
  modeOf(path: string): string | undefined;
  /** "" for a file that is not there. */
  read(path: string): Promise<string>;
  /** The same for many, in one run of git. */
  readAll(paths: string[]): Promise<string[]>;
}

export async function filesOf(repository: Repository, tree: string): Promise<TreeFiles> {
  const blobs = [...(await entriesOf(repository, tree))].filter(([, { mode }]) => mode !== "160000");
  const entries = new Map(blobs.map(([path, entry]) => [toCaller(repository, path), entry]));
  const texts = new Map<string, string>();
  const readAll = async (paths: string[]): Promise<string[]> => {
    const unread = paths.filter((path) => entries.has(path) && !texts.has(path));
    const contents = await readBlobs(
      repository,
      unread.map((path) => entries.get(path)?.id ?? ""),
    );
    for (const [index, path] of unread.entries()) texts.set(path, String(contents[index]));
    return paths.map((path) => texts.get(path) ?? "");
  };
  return {
    paths: [...entries.keys()],
    has: (path) => entries.has(path),
    modeOf: (path) => entries.get(path)?.mode,
    read: async (path) => (await readAll([path])).join(""),
    readAll,
  };
}
