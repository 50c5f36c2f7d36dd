// Which files differ between trees.
import type { Change } from "../../controller/ports/snapshots.ts";
import { GoalError } from "../../protocol/errors.ts";
import type { GitOptions } from "../git/run.ts";
import { records, within } from "./names.ts";
import { checkedId, type Entry, ObjectWriter } from "./objects.ts";
import { type GoalRepository, git, keep, objectNamed, type Repository } from "./repository.ts";

export interface TreeChange {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

export const DIFF_TREE = ["diff-tree", "-r", "--no-renames", "--ignore-submodules=none"];
export const RAW = ["--raw", "-z", "--no-abbrev"];

/** Trees are compared without the user's index, which is slow to read when it is big. */
export function withoutIndex({ gitDir }: Repository): GitOptions {
  return { env: { GIT_INDEX_FILE: `${gitDir}/goalctl-no-index` } };
}

/** `summary` is git's ":mode mode id id status". */
function changeOf(summary: string, path: string): TreeChange {
  const [oldMode = "", newMode = "", oldId = "", newId = ""] = summary.slice(1).split(" ");
  const entry = (mode: string, id: string): Entry | undefined => (Number(mode) ? { mode, id } : undefined);
  return { path, before: entry(oldMode, oldId), after: entry(newMode, newId) };
}

/** Reads output in the `RAW` format, up to the first record that is of another kind. */
export function parseChanges(output: Buffer): TreeChange[] {
  const all = records(output);
  const changes: TreeChange[] = [];
  for (let at = 0; all[at]?.startsWith(":"); at += 2) changes.push(changeOf(all[at] ?? "", all[at + 1] ?? ""));
  return changes;
}

export function statusOf({ before, after }: TreeChange): Change["status"] {
  if (!before) return "added";
  return after ? "modified" : "deleted";
}

export function lostSnapshot(tree: string): GoalError {
  const causes = "It was pruned, or the repository was replaced.";
  return new GoalError("unavailable", `The snapshot ${tree} is not in this repository. ${causes}`);
}

/** The full id of a tree, or of a commit's tree. Throws if it is gone. */
export async function existingTree(repository: GoalRepository, name: string): Promise<string> {
  const tree = repository.kept.has(name) ? name : await objectNamed(repository, `${checkedId(name)}^{tree}`);
  if (!tree) throw lostSnapshot(name);
  return tree;
}

export async function treeChanges(repository: GoalRepository, from: string, to: string): Promise<TreeChange[]> {
  const trees = [await existingTree(repository, from), await existingTree(repository, to)];
  if (trees[0] === trees[1]) return [];
  return parseChanges(await git(repository, [...DIFF_TREE, ...RAW, ...trees, "--"], withoutIndex(repository)));
}

export async function changedPathsOfEach(repository: GoalRepository, pairs: [string, string][]): Promise<string[][]> {
  const questions: string[] = [];
  for (const [from, to] of pairs) {
    questions.push(`${await existingTree(repository, from)} ${await existingTree(repository, to)}\n`);
  }
  const options = { ...withoutIndex(repository), input: questions.join("") };
  const all = records(await git(repository, [...DIFF_TREE, ...RAW, "--stdin"], options));
  const answers = pairs.map((): string[] => []);
  // Git repeats each question as a line, which so stands before the summary of the next change.
  for (let at = 0, pair = -1; at < all.length; at += 2) {
    pair += (all[at] ?? "").split("\n").length - 1;
    answers[pair]?.push(all[at + 1] ?? "");
  }
  return answers;
}

export async function overlay(
  repository: GoalRepository,
  tree: string,
  source: string,
  paths: string[],
): Promise<string> {
  const base = await existingTree(repository, tree);
  const isWanted = within(paths);
  const changes = (await treeChanges(repository, base, source)).filter(({ path }) => isWanted(path));
  const edits = new Map(changes.map(({ path, after }) => [path, after]));
  const result = await new ObjectWriter(repository).writeTree(base, edits);
  await keep(repository, result);
  return result;
}
