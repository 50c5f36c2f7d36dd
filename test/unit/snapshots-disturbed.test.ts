import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, watch } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { createProject, numbered, untilNextSecond } from "../support/snapshots.ts";

const LOOP = fileURLToPath(new URL("../fixtures/snapshot-loop.ts", import.meta.url));
const NOBODY = 65534;

function startLoop({ cwd, owner }, options) {
  const args = ["--import", "tsx", LOOP, JSON.stringify({ cwd, owner, ...options })];
  return spawn(process.execPath, args, { detached: true, stdio: ["ignore", "pipe", "inherit"] });
}

test("SIGKILL leaves each file old or new, and blocks no later snapshot or restore", async () => {
  const files = numbered(300);
  const paths = Object.keys(files);
  const project = createProject(files);
  const trees = [await project.take()];
  project.write(Object.fromEntries(paths.map((path) => [path, "new"])));
  trees.push(await project.take());

  for (const folder of ["many/7", ".git/objects/pack", ".git/refs/goalctl/goal"]) {
    // Each round has a tree of its own, which needs new objects and a new ref.
    project.write({ round: folder });
    const watcher = watch(project.path(folder));
    const child = startLoop(project, { trees, paths });
    await once(watcher, "change");
    process.kill(-child.pid, "SIGKILL");
    watcher.close();
    await once(child, "exit");
    expect(paths.filter((path) => ![files[path], "new"].includes(project.read(path)))).toEqual([]);
    expect(await project.take()).toBe(project.sh("git add -A; git write-tree"));
  }
  await snapshots.restore(project, trees[0], [...paths, "round"]);
  expect(await project.take()).toBe(trees[0]);
  expect(readdirSync(project.cwd)).toEqual([".git", "many"]);
});

test("several processes and calls may take snapshots at once", async () => {
  const project = createProject(numbered(520));
  project.write({ "many/1/1.txt": "changed" });
  const expected = project.sh("git add -A; git write-tree");
  await untilNextSecond();
  const outputs = [1, 2].map(() => text(startLoop(project, { rounds: 5 }).stdout));
  expect(await Promise.all([project.take(), project.take()])).toEqual([expected, expected]);
  expect(await Promise.all(outputs)).toEqual(Array(2).fill(`${expected}\n`.repeat(5)));
});

test("files may come and go while it is taken", async () => {
  const project = createProject({ steady: "1" });
  const script = "echo; while :; do mkdir -p d/e; echo 1 > d/e/a; echo 2 > d/b; rm -r d; echo 3 > d; rm d; done";
  const churn = spawn("sh", ["-c", script], { cwd: project.cwd, detached: true });
  onTestFinished(() => void process.kill(-churn.pid, "SIGKILL"));
  await once(churn.stdout, "data");
  for (let round = 0; round < 30; round++) expect(project.names(await project.take())).toContain("steady");
});

test("a file that cannot be read stays as it was last seen, and a pipe is no file", async () => {
  const project = createProject({ locked: "1", "shut/a": "2", pipe: "3" });
  await project.take();
  project.sh("rm pipe; mkfifo pipe; echo 4 > never; chmod 000 locked never shut");
  // Nothing is unreadable to root, so the snapshot is then taken by the owner of these throwaway folders.
  const uid = process.getuid() === 0 ? NOBODY : undefined;
  const giveTo = (user) => uid && project.sh(`chown -R ${user} ${project.outside} ${project.owner.folder}`);
  giveTo(uid);
  const tree = (await text(startLoop(project, { rounds: 1, uid }).stdout)).trim();
  giveTo(0);
  project.sh("chmod 700 shut");
  expect(project.contents(tree)).toEqual({ locked: "1", "shut/a": "2" });
});

test("a damaged record is made anew", async () => {
  const project = createProject(numbered(520));
  await untilNextSecond();
  const tree = await project.take();
  for (const pattern of ["*.index", "*.json"]) {
    project.sh(`for file in ${project.owner.folder}/snapshots/*/${pattern}; do : > "$file"; done`);
    expect(await project.take()).toBe(tree);
  }
});

test("an abort rejects with its reason", async () => {
  const project = createProject({ a: "1" });
  const controller = new AbortController();
  const taking = snapshots.take({ ...project, signal: controller.signal });
  setImmediate(() => controller.abort(new Error("Paused")));
  await expect(taking).rejects.toThrow("Paused");
});
