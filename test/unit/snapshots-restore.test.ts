import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { folderAt, temporaryFolder } from "../support/repository.ts";
import { addSubmodule, createProject, numbered, withGoal } from "../support/snapshots.ts";

const WAYS = {
  restore: (project, tree, paths) => snapshots.restore(project, tree, paths),
  "the restore command": async (project, tree, paths) =>
    project.sh(await snapshots.restoreCommand(project, tree, paths)),
};

describe.each(Object.entries(WAYS))("%s", (_, restore) => {
  async function rollBack(project, tree) {
    const changes = await snapshots.changes(project, tree, await project.take());
    await restore(
      project,
      tree,
      changes.map(({ path }) => path),
    );
    expect(await project.take()).toBe(tree);
  }

  test("gives back raw bytes, modes and links, and leaves the index alone", async () => {
    const project = createProject({ ".gitattributes": "*.txt text eol=crlf filter=upper\n", "run.sh": "echo\n" });
    project.git("config", "filter.upper.smudge", "tr a-z A-Z");
    project.write({ "mixed.txt": "one\r\ntwo\n", empty: "", binary: Buffer.from([0, 255, 10]) });
    project.sh("chmod +x run.sh; ln -s -- -nowhere link");
    const start = await project.take();
    project.sh("rm link empty binary; echo file > link; chmod -x run.sh; echo other > mixed.txt; echo new > new");
    const index = readFileSync(project.path(".git/index"));
    await rollBack(project, start);
    expect(project.read("mixed.txt")).toBe("one\r\ntwo\n");
    expect(lstatSync(project.path("run.sh")).mode & 0o100).toBe(0o100);
    expect(readlinkSync(project.path("link"))).toBe("-nowhere");
    expect(readdirSync(project.cwd).join(" ")).toBe(".git .gitattributes binary empty link mixed.txt run.sh");
    expect(readFileSync(project.path(".git/index"))).toEqual(index);
  });

  test("takes odd names literally", async () => {
    const names = ["a\nb", "-rf", "*", "[x]/?", ":(top)c", "é目", "it's $(touch hit) `x`", '"q"\\', " "];
    const project = createProject({ other: "committed" });
    project.write(Object.fromEntries(names.map((name) => [name, name])));
    const start = await project.take();
    project.sh("git clean -fdq; echo mine > other");
    await restore(project, start, names);
    expect(names.map(project.read)).toEqual(names);
    expect(project.read("other")).toBe("mine\n");
    expect(existsSync(project.path("hit"))).toBe(false);
  });

  test.runIf(process.platform === "linux")("handles names that are not UTF-8", async () => {
    const project = createProject({});
    project.sh("echo old > \"$(printf 'caf\\351')\"");
    const start = await project.take();
    project.sh("rm caf*; echo new > \"$(printf 'th\\351')\"");
    await rollBack(project, start);
    expect(project.sh("cat -- *")).toBe("old");
  });

  test("swaps files and folders, and removes the folders that it empties", async () => {
    const project = createProject({ file: "1", "folder/inner/a": "2" });
    const start = await project.take();
    project.sh("rm -r file folder");
    project.write({ "file/deep/b": "3", folder: "4", "new/deep/c": "5" });
    await rollBack(project, start);
    expect(readdirSync(project.cwd)).toEqual([".git", "file", "folder"]);
  });

  test("never writes or removes through a link to a folder", async () => {
    const project = createProject({ "tests/a": "mine" });
    const start = await project.take();
    const elsewhere = folderAt(temporaryFolder());
    elsewhere.write({ a: "theirs", b: "theirs" });
    project.sh(`rm -r tests; ln -s ${elsewhere.cwd} tests`);
    await restore(project, start, ["tests/a", "tests/b"]);
    expect([elsewhere.read("a"), elsewhere.read("b"), project.read("tests/a")]).toEqual(["theirs", "theirs", "mine"]);
  });

  test("reaches into submodules", async () => {
    const project = createProject({});
    addSubmodule(project, "lib", { "a.txt": "committed" });
    project.write({ "lib/a.txt": "the user's" });
    const start = await project.take();
    project.sh("cd lib; git checkout -q .; echo new > b.txt");
    await rollBack(project, start);
    expect(project.git("-C", "lib", "status", "--short")).toBe(" M a.txt");
  });

  test("keeps the caller's folder when it empties it", async () => {
    const project = createProject({ a: "1" });
    project.sh("mkdir sub");
    const inner = withGoal(folderAt(project.path("sub")));
    const start = await inner.take();
    inner.write({ "deep/new": "1" });
    await rollBack(inner, start);
    expect(readdirSync(inner.cwd)).toEqual([]);
  });

  test("does not destroy ignored files that are in a file's place", async () => {
    const project = createProject({ ".gitignore": "*.log\n", out: "file" });
    const start = await project.take();
    project.sh("rm out; mkdir out; echo only > out/copy.log");
    await expect(restore(project, start, ["out"])).rejects.toThrow();
    expect(project.read("out/copy.log")).toBe("only\n");
  });

  test.each(["../outside", ".git/config", "/etc/absent"])("refuses the path %s", async (path) => {
    const project = createProject({ a: "1" });
    await expect(restore(project, await project.take(), [path])).rejects.toThrow("is not a path in the work tree");
  });
});

test("a restore that fails puts back what it had changed", async () => {
  const project = createProject({ ".gitignore": "*.log\n", a: "old", "b/c": "old", z: "old" });
  const start = await project.take();
  project.sh("rm -r b z");
  project.write({ a: "new", "extra/file": "new", "z/in-the-way.log": "" });
  const before = await project.take();
  const failure = snapshots.restore(project, start, ["a", "b/c", "extra/file", "z"]);
  await expect(failure).rejects.toMatchObject({ kind: "unavailable", message: expect.stringContaining('"z"') });
  expect(await project.take()).toBe(before);
  expect(readdirSync(project.cwd)).toEqual([".git", ".gitignore", "a", "extra", "z"]);
});

test("a restored file stays as private as it was", async () => {
  const project = createProject({ notes: "old" });
  const start = await project.take();
  project.sh("echo new > notes; chmod 600 notes");
  await snapshots.restore(project, start, ["notes"]);
  expect(lstatSync(project.path("notes")).mode & 0o777).toBe(0o600);
});

test("the restore command is short for any number of paths", async () => {
  const files = numbered(2000);
  const project = createProject(files);
  const command = await snapshots.restoreCommand(project, await project.take(), Object.keys(files));
  expect(command.length).toBeLessThan(project.owner.folder.length + 60);
});
