// A goal with a worktree, driven as the controller drives it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { worktrees } from "../../src/workspace/worktrees/index.ts";
import { folderAt } from "./repository.ts";
import { createProject, withGoal } from "./snapshots.ts";

export const BRANCH = "goal/one";

/** A project in which the code under test has an identity. */
export function ownedProject(files?, initOptions?) {
  const project = createProject(files, initOptions);
  project.git("config", "user.name", "user");
  project.git("config", "user.email", "user@example.invalid");
  return project;
}

export const has = (folder, name) => existsSync(folder.path(name));

/** Ten numbered lines, some of them replaced. */
export const lines = (changes = {}) => Array.from({ length: 10 }, (_, n) => `${changes[n] ?? n}\n`).join("");

export function script(folder, name, body) {
  folder.write({ [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(folder.path(name), 0o755);
}

export async function startGoal(project, options = {}) {
  const startCommit = project.git("rev-parse", "HEAD");
  const request = { branch: BRANCH, commit: startCommit, tree: await project.take(), ...options };
  const { worktree } = await worktrees.open(project, request);
  const folder = { ...withGoal(folderAt(worktree.path), project.owner), coversRepository: true };
  const startTree = await folder.take();
  const work = async (more = {}) => ({ startCommit, startTree, tree: await folder.take(), ...more });
  const title = { title: "Do the work" };
  return {
    ...folder,
    request,
    worktree,
    work,
    finish: async (more = {}) => worktrees.commit(folder, { branch: request.branch, ...title, ...(await work(more)) }),
    async accept(given?) {
      const plan = await worktrees.planAccept(project, given ?? (await work()));
      return plan.kind === "ready" ? worktrees.applyAccept(project, plan, title) : plan;
    },
  };
}

/** Calls the port in another process, which is killed with all its children when `program` is run with `word`. */
export async function crashAt(project, program, word, method, argument) {
  const real = execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
  const traps = folderAt(`${project.outside}/traps-${method}-${word.replace(/\W/g, "")}`);
  script(traps, program, `case " $* " in *" ${word} "*) kill -9 0;; esac\nexec ${real} "$@"`);
  const caller = fileURLToPath(new URL("../fixtures/worktree-call.ts", import.meta.url));
  const call = JSON.stringify({ cwd: project.cwd, owner: project.owner, method, argument });
  const child = spawn(process.execPath, ["--import=tsx", caller, call], {
    env: { ...process.env, PATH: `${traps.cwd}:${process.env.PATH}` },
    detached: true,
    stdio: "inherit",
  });
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
}
