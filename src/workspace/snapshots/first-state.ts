// The first snapshot starts from HEAD's tree, and reads only the files that the user's index cannot vouch for.
import { join } from "node:path";
import { type Disk, inSlices, NS_PER_SECOND, type Stats, settledStamp, statsOf } from "./disk.ts";
import { records } from "./names.ts";
import { type Edits, type Entry, entriesOf, MODE, sizesOf } from "./objects.ts";
import { attemptGit, git, lines, objectNamed, type Repository } from "./repository.ts";
import type { State, Tracking } from "./state.ts";

/** With fewer files it is quicker to read them all than to ask git. */
const REUSE_FROM_FILES = 200;
const UNFILTERED = ":(attr:!filter !ident !working-tree-encoding)";
const STATS = /^ {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+)\t.*\n/;
const STAGED = /^\d+ (\w+) 0\t(.*)$/s;

export function modeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return MODE.link;
  return stats.mode & 0o100n ? MODE.executable : MODE.file;
}

/** Whether `recorded`, from `ls-files --debug`, is what the file has now. Git itself compares only whole seconds. */
function matches(recorded: string, { ctimeNs, mtimeNs, size }: Stats): boolean {
  const now = [
    ctimeNs / NS_PER_SECOND,
    ctimeNs % NS_PER_SECOND,
    mtimeNs / NS_PER_SECOND,
    mtimeNs % NS_PER_SECOND,
    size,
  ];
  return STATS.exec(recorded)?.slice(1).join() === now.join();
}

/** The files whose bytes are surely those that HEAD has, with their stats. */
async function unchangedFiles(
  repository: Repository,
  disk: Disk,
  head: Map<string, Entry>,
): Promise<[string, Stats][]> {
  const index = statsOf(join(repository.gitDir, "index"));
  if (typeof index === "string") return [];
  const output = await git(repository, ["ls-files", "--stage", "--debug", "-z", "--", UNFILTERED]);
  // A file's stats follow the zero byte that ends its name, and so begin the next record.
  const all = records(Buffer.concat([output, Buffer.of(0)]));
  const found: [string, Stats][] = [];
  const ids: string[] = [];
  await inSlices(repository, all.keys(), (at) => {
    const [, id, path = ""] = STAGED.exec(all[at]?.replace(STATS, "") ?? "") ?? [];
    const stats = id && id === head.get(path)?.id && disk.file(path);
    if (!stats || stats.ctimeNs >= index.mtimeNs || !matches(all[at + 1] ?? "", stats)) return;
    found.push([path, stats]);
    ids.push(id);
  });
  // Whatever rule converted a file's line ends, it also changed its size.
  const sizes = await sizesOf(repository, ids);
  return found.filter(([, stats], at) => Number(stats.size) === sizes[at]);
}

/** A state as if HEAD had been the last snapshot, and the edits that remove what is no tracked file any more. */
export async function firstState(
  repository: Repository,
  disk: Disk,
  { tracking, paths }: { tracking: Tracking; paths: Set<string> },
): Promise<{ state: State; edits: Edits }> {
  const [tree, fileMode] = await Promise.all([
    objectNamed(repository, "HEAD^{tree}"),
    attemptGit(repository, ["config", "--type=bool", "core.fileMode"]),
  ]);
  const trustsModes = lines(fileMode.stdout)[0] !== "false";
  const head = tree ? await entriesOf(repository, tree) : new Map<string, Entry>();
  const state: State = { tree, index: undefined, trustsModes, tracking, hugeFolders: [], watched: new Map() };
  const edits: Edits = new Map();
  for (const [path, entry] of head) {
    if (!paths.has(path)) edits.set(path, undefined);
    else state.watched.set(path, { kind: "work", isTracked: true, isNew: false, entry, stamp: "" });
  }
  for (const [path, stats] of head.size < REUSE_FROM_FILES ? [] : await unchangedFiles(repository, disk, head)) {
    const file = state.watched.get(path);
    if (file?.entry?.mode === modeOf(stats)) file.stamp = settledStamp(stats, disk.startedAt);
  }
  return { state, edits };
}
