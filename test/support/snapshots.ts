// A repository with a goal that takes snapshots of it.
import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { createRepository, temporaryFolder } from "./repository.ts";

/** It is also the goal's `SnapshotPlace`. */
export function withGoal(folder, owner = { key: "goal", folder: temporaryFolder() }) {
  const place = { ...folder, owner, coversRepository: false };
  const output = (...args) => execFileSync("git", args, { cwd: folder.cwd, maxBuffer: Infinity }).toString();
  const names = (tree) => output("ls-tree", "-r", "-z", "--full-tree", "--name-only", tree).split("\0").slice(0, -1);
  const textIn = (tree, name) => output("cat-file", "blob", `${tree}:${name}`);
  return {
    ...place,
    take: async () => (await snapshots.take(place)).tree,
    names,
    textIn,
    contents: (tree) => Object.fromEntries(names(tree).map((name) => [name, textIn(tree, name)])),
  };
}

export const createProject = (files?, initOptions?) => withGoal(createRepository(files, initOptions));

export const numbered = (count, folder = "many") =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n % 20}/${n}.txt`, `file ${n}\n`]));

/** A file enters the private index only once the second in which it was written is over. */
export const untilNextSecond = () => setTimeout(1050 - (Date.now() % 1000));

/** Adds a submodule at `path`, and returns the commit that has it. */
export function addSubmodule(project, path, files) {
  project.git("submodule", "--quiet", "add", createRepository(files).cwd, path);
  return project.commit();
}
