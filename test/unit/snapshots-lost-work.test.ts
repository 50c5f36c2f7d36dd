import { describe, expect, test } from "vitest";
import { snapshots } from "../../src/workspace/snapshots/index.ts";
import { addSubmodule, createProject } from "../support/snapshots.ts";

const ALL = ["staged", "unstaged", "untracked"];

async function lossesAfter(project, command, expectedWork = ALL) {
  const commit = project.sh("git rev-parse -q --verify HEAD || true") || null;
  const start = await project.take();
  const paths = await snapshots.uncommitted(project, start);
  expect(paths).toEqual(expectedWork);
  project.sh(command);
  return snapshots.thrownAway(project, { commit, start, now: await project.take(), paths });
}

describe.each([
  ["plain files", "\n", ""],
  ["files whose line ends git converts", "\r\n", "* text eol=crlf\n"],
])("with %s", (_, end, attributes) => {
  const text = (name, count) => Array.from({ length: count }, (_, n) => `${name} line ${n}${end}`).join("");

  test.each([
    ["git reset --hard; git clean -fd", ALL],
    ["git checkout .", ["unstaged"]],
    ["rm staged untracked", ["staged", "untracked"]],
    ["git stash -u; git stash drop", ALL],
    ["git commit -am Work; git reset --hard HEAD~", ["staged", "unstaged"]],
    [
      "git mv unstaged moved; git show HEAD:unstaged | git hash-object -w --stdin; git reset --hard",
      ["staged", "unstaged"],
    ],
    ["true", []],
    ["echo more | tee -a staged unstaged untracked", []],
    ["mkdir to; mv staged unstaged untracked to", []],
    ["mv untracked moved; echo more >> moved", []],
    ["cp unstaged copy; git checkout unstaged", []],
    ["git stash -u", []],
    ["git stash -u; echo other > clean; git stash", []],
    ["echo more | tee -a staged unstaged untracked; git stash -u", []],
    ["git add -A; git commit -m Work; git revert --no-edit HEAD", []],
    ["git switch -c side; git add -A; git commit -m Work; git switch main", []],
  ])("after `%s` the lost work is %j", async (command, lost) => {
    const committed = Object.fromEntries(["clean", "staged", "unstaged"].map((name) => [name, text(name, 3)]));
    const project = createProject({ ...committed, ".gitattributes": attributes });
    project.write(Object.fromEntries(ALL.map((name) => [name, text(name, 9)])));
    project.git("add", "staged");
    expect(await lossesAfter(project, command)).toEqual(lost);
  });
});

test("an older stash of the same file does not hide a loss", async () => {
  const project = createProject({ a: "1\n" });
  project.sh("echo older >> a; git stash; echo newer >> a");
  expect(await lossesAfter(project, "git checkout a", ["a"])).toEqual(["a"]);
});

test("work can be lost before the first commit", async () => {
  const project = createProject();
  project.write({ a: "1", b: "2" });
  expect(await lossesAfter(project, "rm a", ["a", "b"])).toEqual(["a"]);
});

test.each([
  ["git -C lib checkout .", ["lib/a"]],
  ["git -C lib stash", []],
  ["git -C lib commit -am Work", []],
])("in a submodule, after `%s` the lost work is %j", async (command, lost) => {
  const project = createProject({});
  addSubmodule(project, "lib", { a: "1", b: "2" });
  project.write({ "lib/a": "the user's" });
  expect(await lossesAfter(project, command, ["lib/a"])).toEqual(lost);
});
