// Finds the work that only a goal's snapshots still hold, before they are pruned.
// It goes by lines, so work that was built on counts as kept, and work that was overwritten does not.
import { readFileSync } from "node:fs";
import type { SnapshotPlace } from "../../controller/ports/snapshots.ts";
import { treeChanges } from "./changes.ts";
import { Disk } from "./disk.ts";
import { narrowedTo } from "./names.ts";
import { readBlobs } from "./objects.ts";
import { type GoalRepository, git, lines, objectNamed, openRepository, toCaller } from "./repository.ts";
import { secretFile, secretsOf } from "./secrets.ts";

export interface WorkInSnapshots {
  /** Each piece of work, as the trees before and after it. A null `from` stands for no files. */
  steps: { from: string | null; to: string }[];
  /** No commit up to this one can have the work. */
  startCommit: string | null;
  /** A branch that goes with the snapshots, and so keeps nothing. */
  doomedBranch: string | undefined;
}

interface Work {
  path: string;
  lines: string[];
}

function linesOf(content: Buffer | string | undefined): string[] {
  const all = typeof content === "object" ? content.toString("latin1").split("\n") : [];
  return all.map((line) => line.trim()).filter(Boolean);
}

function without(all: string[], known: Iterable<string>): string[] {
  const set = new Set(known);
  return all.filter((line) => !set.has(line));
}

/** The lines that one step added and the files on disk lack. Trees that git has collected hold nothing. */
async function notOnDisk(repository: GoalRepository, step: WorkInSnapshots["steps"][number]): Promise<Work[]> {
  const to = await objectNamed(repository, `${step.to}^{tree}`);
  if (!to) return [];
  const [noFiles = ""] = lines(await git(repository, ["mktree"], { input: "" }));
  const from = (step.from && (await objectNamed(repository, `${step.from}^{tree}`))) || noFiles;
  const disk = new Disk(repository.cwd);
  const missing = (path: string, added: string[]): Work[] => {
    const rest = without(added, linesOf(disk.file(path) && disk.read(path)));
    return rest.length > 0 ? [{ path, lines: rest }] : [];
  };
  const found = [...secretsOf(repository, to)].flatMap(([path, { id }]) =>
    missing(path, linesOf(readFileSync(secretFile(repository, id)))),
  );
  for (const { path, before, after } of await treeChanges(repository, from, to)) {
    if (!after) continue;
    const [now, earlier] = await readBlobs(repository, before ? [after.id, before.id] : [after.id]);
    found.push(...missing(path, without(linesOf(now), linesOf(earlier))));
  }
  return found;
}

/** The lines that commits since the start, and the latest stash, have added to `paths`. */
async function committedLines(
  repository: GoalRepository,
  work: WorkInSnapshots,
  paths: string[],
): Promise<Set<string>> {
  const { startCommit, doomedBranch } = work;
  const commits = [
    ...["--ignore-missing", "--single-worktree", "--full-history"],
    ...(doomedBranch ? [`--exclude=refs/heads/${doomedBranch}`] : []),
    "--all",
    ...(startCommit ? [`^${startCommit}`] : []),
  ];
  const input = await git(repository, ["rev-list", ...commits, ...narrowedTo(paths)]);
  const args = ["diff-tree", "--stdin", "--root", "-m", "-r", "--patch", "--text", "--unified=0"];
  const patch = linesOf(await git(repository, [...args, ...narrowedTo(paths)], { input }));
  return new Set(patch.filter((line) => line.startsWith("+")).map((line) => line.slice(1).trim()));
}

/** The files with lines of `work` that are neither on disk in the checkout, nor in a commit. */
export async function onlyCopies(place: SnapshotPlace, work: WorkInSnapshots): Promise<string[]> {
  const repository = await openRepository(place);
  const missing: Work[] = [];
  for (const step of work.steps) missing.push(...(await notOnDisk(repository, step)));
  if (missing.length === 0) return [];
  const committed = await committedLines(repository, work, [...new Set(missing.map(({ path }) => path))]);
  const lost = missing.filter((each) => each.lines.some((line) => !committed.has(line)));
  return [...new Set(lost.map(({ path }) => toCaller(repository, path)))];
}
