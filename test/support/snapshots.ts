// A repository with a goal that takes snapshots of it.
import { execFileSync } from "node:child_process";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { createRepository, temporaryFolder } from "./repository.ts";

export const ROOMY = { maxFileBytes: 1e7, maxBytes: 1e8 };

/** It is also the goal's `SnapshotPlace`. */
export function withGoal(folder, owner = { key: "goal", folder: temporaryFolder() }) {
  const place = { ...folder, owner, coversRepository: false };
  const output = (...args) => execFileSync("git", args, { cwd: folder.cwd, maxBuffer: Infinity }).toString();
  const names = (tree) => output("ls-tree", "-r", "-z", "--full-tree", "--name-only", tree).split("\0").slice(0, -1);
  return {
    ...place,
    take: async () => (await snapshots.take(place)).tree,
    names,
    /** The text of each file in a tree. */
    contents: (tree) =>
      Object.fromEntries(names(tree).map((name) => [name, output("cat-file", "blob", `${tree}:${name}`)])),
  };
}

export const createProject = (files?, initOptions?) => withGoal(createRepository(files, initOptions));

export const numbered = (count, folder = "many") =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n % 20}/${n}.txt`, `file ${n}\n`]));

/** Adds a committed submodule at `path`. */
export function addSubmodule(project, path, files) {
  project.git("submodule", "--quiet", "add", createRepository(files).cwd, path);
  return project.commit();
}
