import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { folderAt } from "../support/repository.ts";
import { createProject, numbered, withGoal } from "../support/snapshots.ts";

const ROOMY = { maxFileBytes: 1e7, maxBytes: 1e8 };
const linesOf = (count) => "a line of ordinary length, 目标\n".repeat(count);

async function diffAfter(project, files, options) {
  const start = await project.take();
  project.write(files);
  return snapshots.diff(project, start, await project.take(), { ...ROOMY, ...options });
}

test("the patch applies, whatever the user's diff settings are", async () => {
  const project = createProject({ edited: "1\n\n2\n", moved: linesOf(9), link: "file", run: "", "bin\nary": "\0a" });
  project.write({ ".git/info/attributes": "edited diff=loud\n", ".gitattributes": "* -diff\n" });
  const settings = ["diff.external=false", "diff.loud.textconv=false", "diff.noprefix=true", "color.ui=always"];
  for (const setting of [...settings, "diff.renames=copies", "diff.context=0", "diff.orderFile=absent"]) {
    project.git("config", ...setting.split("="));
  }
  const start = await project.take();
  project.sh("mv moved 'é \"moved'; rm link; ln -s edited link; chmod +x run; touch empty");
  project.write({ edited: "1\n\ndiff --git a/x b/x\nno end", "bin\nary": "\0b" });
  const end = await project.take();
  const files = await snapshots.diff(project, start, end, ROOMY);
  expect(files.map(({ path, status, added, removed, isCut }) => [path, status, added, removed, isCut])).toEqual([
    ["bin\nary", "modified", 0, 0, false],
    ["edited", "modified", 2, 1, false],
    ["empty", "added", 0, 0, false],
    ["link", "modified", 1, 1, false],
    ["moved", "deleted", 0, 9, false],
    ["run", "modified", 0, 0, false],
    ['é "moved', "added", 9, 0, false],
  ]);
  expect(files[4].patch).toMatch(/^diff --git a\/moved b\/moved\n/);
  await snapshots.restore(
    project,
    start,
    files.map(({ path }) => path),
  );
  execFileSync("git", ["apply"], { cwd: project.cwd, input: files.map(({ patch }) => patch).join(""), stdio: "pipe" });
  expect(await project.take()).toBe(end);
});

test("small files stay whole, and big ones share the rest", async () => {
  const files = { a: linesOf(50_000), b: linesOf(2), c: linesOf(900), d: linesOf(3) };
  const diff = await diffAfter(createProject({}), files, { maxBytes: 5000 });
  const sizes = diff.map(({ patch }) => Buffer.byteLength(patch));
  expect(diff.map(({ isCut, added }) => `${isCut} ${added}`)).toEqual(["true 50000", "false 2", "true 900", "false 3"]);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(5000);
  expect(Math.min(sizes[0], sizes[2])).toBeGreaterThan(2200);
  expect(diff.every(({ patch }) => patch.endsWith("目标\n"))).toBe(true);
});

test("one file has its own bound, and a cut binary file keeps only its header", async () => {
  const binary = Buffer.from(Array.from({ length: 9000 }, (_, n) => (n * n) % 251));
  const [first, second] = await diffAfter(createProject({}), { binary, text: linesOf(99) }, { maxFileBytes: 300 });
  expect(first).toMatchObject({ isCut: true, patch: expect.stringMatching(/\nindex \S+\n$/) });
  expect(Buffer.byteLength(second.patch)).toBeLessThanOrEqual(300);
});

test("each of thousands of files gets its own patch, and is listed even without room", async () => {
  const project = createProject({});
  const start = await project.take();
  const files = numbered(2000);
  const diff = await diffAfter(project, files, { paths: Object.keys(files).slice(1) });
  expect(
    diff.filter(({ path, patch }) => patch.endsWith(`+++ b/${path}\n@@ -0,0 +1 @@\n+${files[path]}`)),
  ).toHaveLength(1999);
  const cut = await snapshots.diff(project, start, await project.take(), { maxBytes: 0, maxFileBytes: 0 });
  expect(cut.filter(({ patch, isCut }) => patch === "" && isCut)).toHaveLength(2000);
});

test("paths are files or folders, taken literally", async () => {
  const files = { "*": "1", ab: "1", "a/b": "1", ":c": "1" };
  const diff = await diffAfter(createProject({}), files, { paths: ["*", "./a/", ":c"] });
  expect(diff.map(({ path }) => path)).toEqual(["*", ":c", "a/b"]);
});

test("in a subfolder, changes outside count only if the goal covers the repository", async () => {
  const inner = withGoal(folderAt(createProject({ "sub/a": "1", b: "1" }).path("sub")));
  const start = await inner.take();
  inner.write({ a: "2", "../b": "2", "../.env": "1" });
  const end = await inner.take();
  const answers = async (place) => [
    (await snapshots.changes(place, start, end)).map(({ path }) => path),
    (await snapshots.diff(place, start, end, ROOMY)).map(({ path }) => path),
    ...(await snapshots.changesOfEach(place, [[start, end]])),
    await snapshots.uncommitted(place, end),
  ];
  const whole = { ...inner, coversRepository: true };
  expect(await answers(inner)).toEqual(Array(4).fill(["a"]));
  expect(await answers(whole)).toEqual(Array(4).fill(["../b", "a"]));
  expect((await snapshots.take(inner)).leftOut).toEqual([]);
  expect((await snapshots.take(whole)).leftOut).toEqual([{ path: "../.env", why: "secret" }]);
});

test("each pair of trees gets its own changes", async () => {
  const project = createProject({});
  const trees = [await project.take()];
  for (const name of ["a\nb", "c"]) {
    project.write({ [name]: "1" });
    trees.push(await project.take());
  }
  const pairs = ["00", "01", "11", "11", "20", "22"].map(([from, to]) => [trees[from], trees[to]]);
  expect(await snapshots.changesOfEach(project, pairs)).toEqual([[], ["a\nb"], [], [], ["a\nb", "c"], []]);
  await expect(snapshots.changesOfEach(project, [[trees[0], "1".repeat(40)]])).rejects.toThrow(
    "not in this repository",
  );
});

test("an overlay takes the named paths from its source, and is kept", async () => {
  const project = createProject({ kept: "old", changed: "old", swapped: "old" });
  const start = await project.take();
  project.sh("rm swapped");
  project.write({ kept: "new", changed: "new", added: "new", "swapped/a": "new" });
  const tree = await snapshots.overlay(project, await project.take(), start, ["changed", "added", "swapped"]);
  project.git("gc", "--quiet", "--prune=now");
  expect(project.contents(tree)).toEqual({ kept: "new", changed: "old", swapped: "old" });
});
